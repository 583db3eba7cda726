// The formats of VOP3P. In each, `means` sees `clamp`, and a float result goes through `float_output`.
//
// `halves(t, number)`: `means` runs for each half of the result, on `number` sources of the 16-bit type `t`.
// `mixed(t, in_high_half)`: three sources, each an `f32` or an `f16` as `op_sel_hi` says. `means` gives a `t`.
// `dot(t, sum)`: two factors and an addend of type `sum`. A factor is a list of two if `t` has 16 bits, else a word.
dialect amd;

/// Each field has a bit for each source.
operand selectors(number, op_sel, op_sel_hi, neg_lo, neg_hi) {
    fn text() = [
        self.selection_text(low_mask(number)),
        if neg_lo != 0 { flag_list("neg_lo", neg_lo, number) },
        if neg_hi != 0 { flag_list("neg_hi", neg_hi, number) },
    ];
    fn selection_text(usual_hi) = [
        if op_sel != 0 { flag_list("op_sel", op_sel, number) },
        if op_sel_hi != usual_hi { flag_list("op_sel_hi", op_sel_hi, number) },
    ];
    /// What source `i` gives to a half of the result.
    fn half_for(word, i, which, t) =
        if which == 0 { negated_if(neg_lo[i], half_of(word, op_sel >> i & 1, t)) }
        else { negated_if(neg_hi[i], half_of(word, op_sel_hi >> i & 1, t)) };
    fn addend(value) =
        if op_sel[2] { fail("the addend of a dot product has no halves") } else { negated_if(neg_lo[2], value) };
    fn is_plain() = op_sel == 0 && op_sel_hi == low_mask(number) && neg_lo | neg_hi == 0;
}

fn negated_if(negated, x) =
    if !negated { x } else if is_float(x) { fneg(x) } else { fail("a packed integer cannot be negated") };

fn packed_selectors(number) = selectors(
    number, inst[11..11 + number], (inst[59..61] | inst[14..15] << 2) & low_mask(number),
    inst[61..61 + number], inst[8..8 + number]);

fn packed_source(i, t) = source(long_code(i), t, 64);

format halves(
    t, number,
    d = vgpr_result(inst[0..8], u32, false),
    sources = for i in 0..number { packed_source(i, t) },
    _absent = absent_sources(),
    selected = packed_selectors(number),
    clamp = inst[15],
)
    syntax "{mnemonic()} {d}{list_text(sources)}{selected}{clamp: clamp}"
    means {
        let words = for operand in sources { operand.words()[0] };
        let pair = for which in 0..2 {
            output_of(body(for i in 0..number { selected.half_for(words[i], i, which, t) }), t, 0, clamp)
        };
        d.deliver(pack_pair(pair), 0, false, EXEC[0])
    };

/// Here `neg_hi` is `abs`.
fn mixed_source(i) {
    let is_half = inst[[59, 60, 14][i]];
    let plain = packed_source(i, if is_half { f16 } else { f32 });
    let inner = if inst[11 + i] && is_half { high_half(plain, f16) } else { plain };
    modified(inner, inst[61 + i], inst[8 + i], is_constant_code(long_code(i)))
}

format mixed(
    t, in_high_half,
    d = vgpr_result(inst[0..8], t, in_high_half),
    sources = for i in 0..3 { mixed_source(i) },
    selected = packed_selectors(3),
    clamp = inst[15],
)
    syntax "{mnemonic()} {d}{list_text(sources)}{selected.selection_text(0)}{clamp: clamp}"
    means d.deliver(body(for operand in sources { operand.read() }), 0, clamp, EXEC[0]);

format dot(
    t, sum,
    d = vgpr_result(inst[0..8], sum, false),
    sources = [packed_source(0, t), packed_source(1, t), packed_source(2, sum)],
    selected = packed_selectors(3),
    clamp = inst[15],
)
    syntax "{mnemonic()} {d}{list_text(sources)}{selected}{clamp: clamp}"
    means {
        if width(t) != 16 && !selected.is_plain() { fail("a dot product of bytes or nibbles has no modifiers") }
        let factors = for i in 0..2 {
            let word = sources[i].words()[0];
            if width(t) == 16 { for which in 0..2 { selected.half_for(word, i, which, t) } } else { word }
        };
        // The float dot product ignores `clamp`.
        d.deliver(body(factors ++ [selected.addend(sources[2].read())]), 0, false, EXEC[0])
    };
