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

/// `vop3` is the form of what has no other. The last three add a word to `e32`: see vector_extensions.rl.
enum Form { e32, e64, vop3, sdwa, dpp, dpp8 }

fn form_suffix(form) = match form { .e32 => "_e32", .e64 => "_e64", .vop3 => "", .sdwa => "_sdwa", _ => "_dpp" };

const ONE_FORM = "one form";

fn vector_form() =
    if inst[31] { if rdna() { long_form(inst[16..26]) } else { long_form(inst[17..26]) } }
    else if inst[5..9] != 7 { .e32 }
    else if !rdna() { .e32 }
    else { match inst[0..9] { 249 => .sdwa, 250 => .dpp, 233 | 234 => .dpp8, _ => .e32 } };

fn long_form(code) = if code >= 0x140 && (code < 0x180 || code >= 0x200) { .vop3 } else { .e64 };
fn is_long(form) = form == .e64 || form == .vop3;

// Sources. The kinds that are not types have their own `source_in`.

fn source_in(t, form, i) = match form {
    .e32 => if i == 0 { source(inst[0..9], t) } else { vgpr(inst[9..17], t) },
    .vop3 | .e64 => long_source(t, i, is_float(t), form == .vop3),
    _ => extended_source(t, form, i, is_float(t)),
};

fn long_code(i) {
    let code = inst[32 + 9 * i..41 + 9 * i];
    if code == LITERAL && !rdna() { fail("VOP3 has no literal on gfx700") } else { code }
}

fn long_source(t, i, has_signs, has_op_sel) {
    let code = long_code(i);
    let mut inner = source(code, t, 64);
    if width(t) == 16 && has_op_sel && rdna() && inst[11 + i] { inner = high_half(inner, t); }
    // Beside a mask result, its register takes the place of `abs`.
    let absolute = has_signs && inst[8 + i] && !has_mask_result();
    let negated = has_signs && inst[61 + i];
    if absolute || negated { modified(inner, negated, absolute, is_constant_code(code)) } else { inner }
}

/// The only such instructions with float sources are the two `v_div_scale`.
fn has_mask_result() = opcode() - VOP3 in [0x16d, 0x16e];

operand high_half(inner, t) {
    fn text() = inner;
    fn read() = half_of(inner.words()[0], 1, t);
}

operand modified(inner, negated, absolute, is_constant) {
    fn text() =
        if negated && is_constant && !absolute { "neg({inner})" } else { "{negated:-}{absolute:|}{inner}{absolute:|}" };
    fn read() = with_signs(inner.read(), negated, absolute);
}

/// A word need not hold a float, so no relaxation may touch it.
fn with_signs(x, negated, absolute) =
    if type_of(x) == u32 { (if absolute { magnitude(x) } else { x }) ^ (if negated { sign_bit(x) } else { 0 }) }
    else if absolute { if negated { fneg(fabs(x)) } else { fabs(x) } }
    else if negated { fneg(x) }
    else { x };

operand mask_kind() {
    fn source_in(form, i) = lane_mask(if is_long(form) { mask_source(inst[32 + 9 * i..41 + 9 * i]) } else { vcc() });
}

fn mask_source(code) = if code < 256 { source(code, mask_type(), 64) } else { fail("a mask cannot be a VGPR") };

operand lane_mask(register) {
    fn text() = register;
    fn read() = register.bit();
}

operand signed_kind() {
    fn source_in(form, i) = match form {
        .e32 => if i == 0 { signed_source(inst[0..9]) } else { vgpr(inst[9..17], u64) },
        .vop3 | .e64 => signed_source(long_code(i), 64),
        _ => source_in(u64, form, i),
    };
}

operand signable_kind() {
    fn source_in(form, i) = match form {
        .e32 => source_in(u32, form, i),
        .vop3 | .e64 => long_source(u32, i, true, false),
        _ => extended_source(u32, form, i, true),
    };
}

const MASK = mask_kind();
const I64 = signed_kind();
const SIGNABLE = signable_kind();

operand accumulator(t) {
    fn source_in(form, _i) =
        if form == .sdwa { fail("an accumulator has no SDWA form") }
        else { unprinted(vgpr(destination_index(form), t)) };
}

operand unprinted(inner) {
    fn listed() = "";
    fn read() = inner.read();
}

operand literal(t) {
    fn source_in(form, _i) =
        if form == .e32 { trailing(inst[32..64], t) } else { fail("an instruction with a constant has only one form") };
}

operand trailing(word, t) {
    fn text() = hex(word);
    fn read() = uint(width(t))(word) as t;
    fn is_trailing() = true;
}

fn is_trailing(_source) = false;
fn listed(operand) = ", {operand}";
fn list_text(operands) = for operand in operands { operand.listed() };

// Results. `deliver` writes one in the lanes that are `enabled`.

fn destination_index(form) = if is_long(form) { inst[0..8] } else { inst[17..25] };

fn result_in(t, form) = match form {
    .e32 => vgpr_result(inst[17..25], t, false),
    .vop3 | .e64 => vgpr_result(inst[0..8], t, width(t) == 16 && form == .vop3 && inst[14]),
    _ => extended_result(t, form),
};

operand vgpr_result(index, t, in_high_half) {
    fn text() = vgpr(index, t);
    fn deliver(value, omod, clamp, enabled) = match t {
        u32 => if enabled { V[index] = value; },
        f32 => {
            let word = float_output(value, omod, clamp) as u32;
            if enabled { V[index] = word; }
        }
        _ => {
            let output = output_of(value, t, omod, clamp);
            let words = if width(t) == 16 { [with_half(index, output, in_high_half)] } else { to_words(output) };
            if enabled { vgpr(index, t).write_words(words); }
        }
    };
}

fn output_of(value, t, omod, clamp) = if is_float(t) { float_output(value, omod, clamp) } else { value };

/// A register's word with one half replaced. gfx700 clears the other.
fn with_half(index, value, in_high_half) =
    if !rdna() { u32(bits(value)) }
    else if in_high_half { pack_pair([half_of(V[index], 0, type_of(value)), value]) }
    else { pack_pair([value, half_of(V[index], 1, type_of(value))]) };

operand with_mask(t) {
    fn result_in(form) =
        both_results(result_in(t, form), if is_long(form) { scalar_register(inst[8..15], mask_type()) } else { vcc() });
    fn element_type() = t;
}

operand both_results(first, mask) {
    fn text() = "{first}, {mask}";
    fn deliver(pair, omod, clamp, enabled) {
        first.deliver(pair[0], omod, clamp, enabled);
        mask.write_bit(first.lanes_written(enabled) & pair[1]);
    }
}

fn lanes_written(_result, enabled) = enabled;

// The modifiers of the result, and the text of all that follows the operands.

fn element_type(t) = t;
fn has_floats(result, types) = is_float(result.element_type()) || types[0] in [f32, f16, f64];

/// gfx700 clamps only floats, and has no `clamp` beside a mask result.
fn clamp_in(form, result, types) =
    if !is_long(form) { form == .sdwa && inst[45] }
    else if rdna() { inst[15] }
    else { inst[11] && result == result.element_type() && has_floats(result, types) };

fn omod_in(form, result, types) {
    let omod = if is_long(form) { inst[59..61] } else if form == .sdwa { inst[46..48] } else { 0 };
    if omod != 0 && !has_floats(result, types) { fail("an integer instruction has no output modifier") } else { omod }
}

fn output_text(clamp, omod) = "{clamp: clamp}" ++ ["", " mul:2", " mul:4", " div:2"][omod];

fn flag_list(name, flags, number) =
    " {name}:[" ++ fold(for i in 0..number { "{flags >> i & 1}" }, comma_joined) ++ "]";
fn comma_joined(left, right) = "{left},{right}";

/// VOP3's `op_sel`, with the result's bit moved next to those of the sources.
fn op_sel_text(form, types) =
    if form == .vop3 && rdna() && (f16 in types || u16 in types) && inst[11..15] != 0 {
        let number = count(types);
        if number == 2 && inst[13] { fail("there is no third source to select from") }
        flag_list("op_sel", inst[11..11 + number] | inst[14..15] << number, number + 1)
    } else { "" };

/// The hardware ignores the fields of absent sources, and compilers differ in what they put there.
fn skip_absent_sources(form, number) = if number < 3 && is_long(form) { inst[32 + 9 * number..59] };

format vector(
    result, types,
    form = vector_form(),
    d = result.result_in(form),
    sources = for i in 0..count(types) { types[i].source_in(form, i) },
    clamp = form != .e32 && clamp_in(form, result, types),
    omod = if form == .e32 { 0 } else { omod_in(form, result, types) },
    controls = if form != .e32 {
        skip_absent_sources(form, count(types));
        if is_long(form) { op_sel_text(form, types) } else { extension_text(form, count(types), true) }
    },
)
    syntax {
        let one_form = body == ONE_FORM || true in for operand in sources { operand.is_trailing() };
        let suffix = if one_form && form == .e32 { "" } else { form_suffix(form) };
        let output = output_text(clamp, omod);
        let modifiers = if form == .vop3 { [controls, output] } else { [output, controls] };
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
    clamp = form == .e64 && types[0] in [f32, f16, f64] && inst[if rdna() { 15 } else { 11 }],
    controls = match form { .e32 => (), .e64 => { skip_absent_sources(form, 2); } _ => extension_text(form, 2, false) },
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

fn compare_destination(form, only_exec) {
    let code = match form { .e64 => inst[0..8], .sdwa => if inst[47] { inst[40..47] } else { VCC }, _ => VCC };
    if only_exec { null(mask_type()) }
    else if code == VCC { vcc() }
    else if code < 128 { scalar_register(code, mask_type()) }
    else { fail("{code} is not a scalar register") }
}
