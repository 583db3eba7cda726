// The formats of VOP1, VOP2, VOPC and VOP3, each in all of its forms.
//
// `vector(result, types)` gives `means` the value of each source, after its modifiers, and takes the result's.
// A source is one of:
//   a type            A float has `neg` and `abs`. A 16-bit type is the half that `op_sel` names.
//   MASK              This lane's bit of VCC, or of the register that VOP3 names.
//   I64               A `u64` whose literal is signed.
//   SIGNABLE          A `u32` that has `neg` and `abs` all the same.
//   accumulator(t)    The destination's old value.
//   literal(t)        The word after the instruction.
// The result is one of:
//   a type            A float goes through `float_output`. A 16-bit type leaves the other half alone, except on gfx700.
//   with_mask(t)      `means` gives `(value, bit)`. The bits go to VCC, or to the register that VOP3 names.
// `means` also sees `clamp` and `omod`, which it must apply itself unless the result is a float.
// An instruction without a VOP3 form, which LLVM prints without `_e32`, has a `literal` or says `syntax ONE_FORM`.
//
// `compare(types)` is VOPC. `means` gives a boolean, `syntax` what follows `v_cmp_`, and both see the opcode, `code`.
dialect amd;

/// VOP3 is `plain` without modifiers, which most instructions are. The last three add a word to `e32`.
enum Form { e32, plain, modified, sdwa, dpp, dpp8 }

const ONE_FORM = "one form";

fn vector_form() =
    if inst[31] { if inst[8..16] | inst[59..64] == 0 { .plain } else { .modified } }
    else if inst[5..9] != 7 || !rdna() { .e32 }
    else { match inst[0..9] { 249 => .sdwa, 250 => .dpp, 233 | 234 => .dpp8, _ => .e32 } };

fn is_long(form) = form == .plain || form == .modified;
fn form_suffix(form) = match form { .e32 => "_e32", .plain | .modified => "_e64", .sdwa => "_sdwa", _ => "_dpp" };

/// Whether an instruction has no form but VOP3, by its bits 16 to 25.
fn is_only_long(opcode_bits) {
    let code = if rdna() { opcode_bits } else { opcode_bits >> 1 };
    code >= 0x140 && (code < 0x180 || code >= 0x200)
}

// The modifiers of the result, and the text of all that follows the operands.

fn element_type(t) = t;
fn has_floats(result, types) = is_float(result.element_type()) || types[0] in [f32, f16, f64];

/// gfx700 clamps only floats.
fn clamp_in(form, result, types) =
    if form != .modified { form == .sdwa && inst[45] }
    else if rdna() { inst[15] }
    else { inst[11] && !has_mask_result() && has_floats(result, types) };

fn omod_in(form, result, types) {
    let omod = if is_long(form) { inst[59..61] } else if form == .sdwa { inst[46..48] } else { 0 };
    if omod != 0 && !has_floats(result, types) { fail("an integer instruction has no output modifier") } else { omod }
}

fn output_text(clamp, omod) = "{clamp: clamp}" ++ ["", " mul:2", " mul:4", " div:2"][omod];

fn flag_list(name, flags, number) =
    " {name}:[" ++ fold(for i in 0..number { "{flags >> i & 1}" }, comma_joined) ++ "]";
fn comma_joined(left, right) = "{left},{right}";

/// VOP3's `op_sel`, with the result's bit moved next to those of the sources.
fn op_sel_text(types) {
    let (field, number) = (if rdna() { inst[11..15] } else { inst[12..15] }, count(types));
    if field != 0 && !has_mask_result() {
        let has_halves = rdna() && is_only_long(inst[16..26]) && (f16 in types || u16 in types);
        if !has_halves || number == 2 && field[2] { fail("`op_sel` has nothing to select from") }
        flag_list("op_sel", field & 7 | field >> 3 << number, number + 1)
    }
}

/// The hardware ignores the fields of absent sources, and compilers differ in what they put there.
fn absent_sources() = if inst[31] { inst[41..59] };

format vector(
    result, types,
    form = vector_form(),
    d = result.result_in(form),
    sources = for i in 0..count(types) { types[i].source_in(form, i) },
    _absent = absent_sources(),
    clamp = match form { .e32 | .plain => false, _ => clamp_in(form, result, types) },
    omod = match form { .e32 | .plain => 0, _ => omod_in(form, result, types) },
    controls = match form {
        .e32 | .plain => (),
        .modified => op_sel_text(types),
        _ => extension_text(form, count(types), true),
    },
    opcode_bits = inst[16..26],
)
    syntax {
        let only_short = body == ONE_FORM || true in for operand in sources { operand.is_trailing() };
        let one_form = if is_long(form) { is_only_long(opcode_bits) } else { only_short && form == .e32 };
        let suffix = if one_form { "" } else { form_suffix(form) };
        let output = output_text(clamp, omod);
        let modifiers = if is_long(form) { [controls, output] } else { [output, controls] };
        "{mnemonic()}{suffix} {d}{list_text(sources)}{modifiers}"
    }
    means d.deliver(body(for operand in sources { operand.read() }), omod, clamp, EXEC[0]);

/// Lanes that are not active write 0. `v_cmpx` writes EXEC: on gfx700 as well as the destination, later in its place.
format compare(
    types,
    code = if inst[31] { opcode() - VOPC } else { inst[17..25] },
    form = vector_form(),
    d = compare_destination(form, code[4] && rdna()),
    sources = for i in 0..count(types) { types[i].source_in(form, i) },
    _absent = absent_sources(),
    clamp = form == .modified && compare_clamp(),
    controls = match form { .e32 | .plain | .modified => (), _ => extension_text(form, 2, false) },
    lanes = if form == .dpp { dpp_lanes() },
)
    syntax {
        let name = "v_cmp{code in 0x40..0x80:s}{code[4]:x}_{body}{form_suffix(form)}";
        let destination = if code[4] && rdna() { "" } else { "{d}, " };
        "{name} {destination}{sources[0]}, {sources[1]}{clamp: clamp}{controls}"
    }
    means {
        let holds = body(for operand in sources { operand.read() });
        let bit = (if form == .dpp { lanes.written(EXEC[0]) } else { EXEC[0] }) & holds;
        d.write_bit(bit);
        if code[4] { EXEC[0] = bit; }
    };

/// It asks for a signal from a NaN, which changes no result.
fn compare_clamp() =
    if inst[59..61] != 0 || inst[12..15] != 0 || rdna() && inst[11] { fail("a comparison has no such modifier") }
    else { inst[if rdna() { 15 } else { 11 }] };

fn compare_destination(form, only_exec) {
    let code = if is_long(form) { inst[0..8] } else if form == .sdwa && inst[47] { inst[40..47] } else { VCC };
    if only_exec { null(mask_type()) }
    else if code == VCC { vcc() }
    else if code < 128 { scalar_register(code, mask_type()) }
    else { fail("{code} is not a scalar register") }
}
