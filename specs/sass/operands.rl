// NVIDIA's machine code from Ampere on: its registers, and the operands that instructions share.
dialect sass;

guest architectures [sm_80 = 80, sm_86 = 86, sm_87 = 87, sm_89 = 89, sm_90 = 90] wave 32 size 16 opcode inst[0..12];

registers R: u32[255];
registers P: bool[7];
// Uniform registers hold one value in all lanes that can read it, so each lane may as well have its own.
registers UR: u32[63];
registers UP: bool[7];
/// The lanes that the last warp synchronisation named. Collective instructions see no others.
registers MEMBERS: u32[1] = 0xffffffff;

fn hopper() = kernel.architecture >= 90;

// Every source has `read(t)` and every destination `write(value)`. A wide type takes consecutive registers.

/// The hardware faults unless a group of registers is aligned to its size, up to eight.
fn aligned(index, words) =
    if index & words - 1 & 7 == 0 { index } else { fail("{words} registers cannot start at {index}") };

operand reg(index) {
    fn text() = if index == 255 { "RZ" } else { "R{index}" };
    fn read(t = u32) {
        let words = word_count(t);
        from_words(for i in 0..words { if index == 255 { u32(0) } else { R[aligned(index, words) + i] } }, t)
    }
    fn write_words(words) {
        if index != 255 { for i in 0..count(words) { R[aligned(index, count(words)) + i] = words[i]; } }
    }
    fn write(value) = reg(index).write_words(to_words(value));
}

operand ureg(index) {
    fn text() = if index == 63 { "URZ" } else { "UR{index}" };
    fn read(t = u32) {
        let words = word_count(t);
        from_words(for i in 0..words { if index == 63 { u32(0) } else { UR[aligned(index, words) + i] } }, t)
    }
    fn write_words(words) {
        if index != 63 { for i in 0..count(words) { UR[aligned(index, count(words)) + i] = words[i]; } }
    }
    fn write(value) = ureg(index).write_words(to_words(value));
}

operand pred(index, uniform, negated) {
    fn text() = "{negated:!}{uniform:U}P" ++ if index == 7 { "T" } else { "{index}" };
    fn is_true() = index == 7 && !negated;
    /// For the places where the vendor's syntax leaves out a `PT`.
    fn with_comma() = if index == 7 && !negated { "" } else { "{pred(index, uniform, negated)}, " };
    fn read() {
        let value = if index == 7 { true } else if uniform { UP[index] } else { P[index] };
        if negated { !value } else { value }
    }
    fn write(value) { if index != 7 { if uniform { UP[index] = value; } else { P[index] = value; } } }
}

operand immediate(word) {
    fn text() = hex(word);
    fn signed_text() = hex(signed(word, 32));
    fn read(t = u32) = from_words([relocated(word), u32(0)], t);
}

fn signed_text(source) = "{source}";

/// An instruction that asks for its address shares its expansion with no other, so this asks only if it must.
fn is_among(addresses) = addresses != [] && address() in addresses;

fn relocated(word) =
    if is_among(kernel.data_lows) { low(data_address() + word) }
    else if is_among(kernel.data_highs) { high(data_address() + word) }
    else { u32(word) };

operand banked(bank, offset) {
    fn text() = "c[{hex(bank)}][{hex(offset)}]";
    fn read(t = u32) = from_words(for i in 0..word_count(t) { constant_word(bank, offset + 4 * i) }, t);
}

/// A register that the hardware is told to keep at hand for the next instruction. Only its text differs.
operand reused(source) {
    fn text() = "{source}.reuse";
    fn bare() = source;
    fn hint() = ".reuse";
    fn read(t = u32) = source.read(t);
}

/// A source's text in two parts, for syntax that goes between them, as in `|R4|.reuse`.
fn bare(source) = source;
fn hint(source) = "";
/// `position` counts the instruction's sources from 0. The hint is void unless the next instruction is this warp's.
fn reusable(source, position) = if inst[122 + position] && inst[109] { reused(source) } else { source };

fn reg_at(at) = reg(inst[at..at + 8]);
fn ureg_at(at) = ureg(inst[at..at + 6]);
/// A predicate that is read has a bit after it that negates it.
fn pred_at(at, uniform = false) = pred(inst[at..at + 3], uniform, inst[at + 3]);
fn pred_dest_at(at, uniform = false) = pred(inst[at..at + 3], uniform, false);
fn dest() = reg_at(16);

// An arithmetic instruction has up to three sources. The first is a register. Bits 9 to 11 give the form: what
// the wide slot at bit 32 holds, and whether it is the second source or the third. The other lies at bit 64.

fn form() = inst[9..12];
/// The opcodes of an instruction in these forms.
fn forms(opcode, list) = for form in list { form << 9 | opcode };
const WIDE_SECOND = [1, 4, 5, 6];
const ALL_FORMS = [1, 2, 3, 4, 5, 6, 7];

fn wide_is_third() = form() in [2, 3, 7];
fn wide_is_immediate() = form() in [2, 4];
fn wide_source() = match form() {
    1 => reg_at(32),
    2 | 4 => immediate(inst[32..64]),
    3 | 5 => banked(inst[54..59], 4 * signed(inst[40..54], 14)),
    6 | 7 => if inst[91] { ureg_at(32) } else { fail("a uniform source lacks its flag") },
};
fn source_a() = reusable(reg_at(24), 0);
fn source_b() = reusable(if wide_is_third() { reg_at(64) } else { wide_source() }, 1);
fn source_c() = reusable(if wide_is_third() { wide_source() } else { reg_at(64) }, 2);

/// For the fields that an instruction does not use. The hardware faults unless they name no register.
fn unused(register) = if !(register.bare() in [reg(255), ureg(63)]) { fail("{register} stands in an unused field") };
fn no_predicate_at(at) = if inst[at..at + 3] != 7 { fail("a predicate stands in an unused field") };

/// Where two results go to one predicate, the first wins.
fn write_both(first, x, second, y) {
    if !second.is_true() { second.write(y); }
    first.write(x);
}

fn guard_text(guard) = if guard.is_true() { "" } else { "@{guard} " };

/// The top bits only tell the hardware when it may issue the instruction.
format guarded(guard = pred_at(12), _schedule = inst[105..128])
    syntax "{guard_text(guard)}{body}"
    means if guard.read() { body };

/// For an instruction that concerns the lanes as a group. Its `means` runs in all of them, and reads the guard itself.
format collective(guard = pred_at(12), _schedule = inst[105..128])
    syntax "{guard_text(guard)}{body}"
    means body;

format uniform(guard = pred_at(12, true), _schedule = inst[105..128])
    syntax "{guard_text(guard)}{body}"
    means if guard.read() { body };

// Most integer instructions have a twin that works on uniform registers. Its opcode has bit 7 set and its name starts
// with U, and the rest of its encoding is the same.

fn is_twin() = inst[7];
/// The opcodes of an instruction in these forms, and of its twin in those that have no constant or uniform source.
fn twin_forms(opcode, twin, list) =
    forms(opcode, list) ++ flatten(for form in list { if form in [1, 2, 4] { forms(twin, [form]) } else { [] } });

fn twin_dest() = if is_twin() { ureg_at(16) } else { dest() };
fn twin_pred_at(at) = pred_at(at, is_twin());
fn twin_pred_dest_at(at) = pred_dest_at(at, is_twin());

fn uniform_wide_source() =
    if !inst[91] { fail("a uniform instruction lacks its flag") }
    else if wide_is_immediate() { wide_source() }
    else { ureg_at(32) };
/// The only source of an instruction that takes no `.reuse`.
fn twin_sole() = if is_twin() { uniform_wide_source() } else { wide_source() };
fn twin_a() = if is_twin() { ureg_at(24) } else { source_a() };
fn twin_b() = if !is_twin() { source_b() } else if wide_is_third() { ureg_at(64) } else { uniform_wide_source() };
fn twin_c() = if !is_twin() { source_c() } else if wide_is_third() { uniform_wide_source() } else { ureg_at(64) };

format twinned(twin = is_twin(), guard = twin_pred_at(12), _schedule = inst[105..128])
    syntax "{guard_text(guard)}{twin:U}{body}"
    means if guard.read() { body };

/// Whether a value is known to be zero or false, so that a `means` can leave out the ops that would use it.
fn is_nothing(x) = is_const(x) && number(x) == 0;
