// The format of vector ALU instructions.
dialect amd;

enum Kind { mask }

fn comma_separated(left, right) = "{left}, {right}";

/// A mask that is read as this lane's bit, and written from the bits of the active lanes.
operand lane_mask(register) {
    fn text() = register.text();
    fn read() = register.bit();
}

operand modified(inner, negated, absolute) {
    fn text() = "{negated:-}{absolute:|}{inner}{absolute:|}";
    fn read() {
        let size = if absolute { fabs(inner.read()) } else { inner.read() };
        if negated { fneg(size) } else { size }
    }
}

fn long_form() = inst[31];

fn vector_source(i, t) =
    if t == .mask { lane_mask(source(if long_form() { inst[32 + 9 * i..41 + 9 * i] } else { VCC }, mask_type())) }
    else if !long_form() { if i == 0 { source(inst[0..9], t) } else { vgpr(inst[9..17], t) } }
    else {
        let plain = source(inst[32 + 9 * i..41 + 9 * i], t, 64);
        if is_float(t) && (inst[61 + i] || inst[8 + i]) { modified(plain, inst[61 + i], inst[8 + i]) } else { plain }
    };

/// `result` is a type and `types` has one for each source. `means` takes the sources' values and gives the result's.
format vector(
    result, types,
    d = vgpr(if long_form() { inst[0..8] } else { inst[17..25] }, result),
    sources = for i in 0..count(types) { vector_source(i, types[i]) },
    clamp = long_form() && inst[if rdna() { 15 } else { 11 }],
    omod = if long_form() && is_float(result) { inst[59..61] } else { 0 },
)
    syntax "{mnemonic()} {fold([d] ++ sources, comma_separated)}{clamp: clamp}"
    means {
        let value = body(for operand in sources { operand.read() });
        if active() { d.write(if is_float(result) { float_output(value, omod, clamp) } else { value }); }
    };

instruction v_mov_b32: vector(u32, [u32]) encoding VOP1 + 0x01 means |a| a;
instruction v_lshlrev_b32: vector(u32, [u32, u32]) encoding VOP2 + 0x1a means |n, a| a << (n & 31);
