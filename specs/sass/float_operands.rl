// The operands and modifiers that float instructions share.
dialect sass;

enum Round { nearest "", down ".RM", up ".RP", toward_zero ".RZ" }
/// `FMZ` flushes too, and makes zero times anything +0.
enum Denormals { kept "", ftz ".FTZ", fmz ".FMZ" }

fn round_field() = Round(inst[78..80]);
fn denormals_field() = Denormals(inst[80..81] | inst[76..77] << 1);

fn float_text(x) {
    let (size, sign) = (number(magnitude(x)), if number(sign_of(x)) != 0 { "-" } else { "+" });
    if size > infinity_bits(x) { sign ++ if size & quiet_bit(x) != 0 { "QNAN " } else { "SNAN " } }
    else if size == infinity_bits(x) { "{sign}INF " }
    else if size == 0 && sign == "-" { "-0.0 " }
    else if number(magnitude(convert(x, f64))) >= number(bits(f64(1000000000.0))) { scientific(x, 20) }
    else { decimal(x, 20) }
}

/// An immediate holds the high word of a double.
operand float_immediate(word, t) {
    fn text() = float_text(float_immediate(word, t).read(t));
    fn read(wanted) = if width(wanted) == 64 { (word << 32) as wanted } else { from_words([u32(word)], wanted) };
}

operand pair_immediate(word, t) {
    fn text() = float_text((word >> 16) as t) ++ ", " ++ float_text((word & 0xffff) as t);
    fn read(wanted) = wanted(word);
}

/// A constant that a selector may follow is written with a space.
operand spaced_bank(bank, offset) {
    fn text() = "c[{hex(bank)}] [{hex(offset)}]";
    fn read(t) = banked(bank, offset).read(t);
}

fn selectable_source(position = 1) =
    if form() in [3, 5] { spaced_bank(inst[54..59], signed(inst[38..54], 16)) }
    else { reusable(wide_source(), position) };

/// `-|source|`. A selector stands inside the bars, except after a register that holds a pair.
operand signs(absolute, negated, closes_early) {
    fn around(source, selector = "") =
        if closes_early { "{negated:-}{absolute:|}{source.bare()}{absolute:|}{source.hint()}{selector}" }
        else { "{negated:-}{absolute:|}{source}{selector}{absolute:|}" };
    fn apply(x) {
        let size = if absolute { fabs(x) } else { x };
        if negated { fneg(size) } else { size }
    }
    fn apply_to_word(word) {
        let size = if absolute { word & 0x7fffffff } else { word };
        if negated { size ^ 0x80000000 } else { size }
    }
}

fn no_signs() = signs(false, false, false);
fn first_signs() = signs(inst[73], inst[72], true);
fn wide_signs() = signs(inst[62], inst[63], form() == 1);

/// Which 16-bit part of a word an instruction reads.
enum Part { h0 "", h1 ".H1" }

operand float_source(source, t, modifiers, part) {
    fn text() = modifiers.around(source, "{part}");
    /// Without its modifiers.
    fn raw() = if width(t) == 16 { unpack_pair(source.read(u32), t)[number(part)] } else { source.read(t) };
    fn read() = modifiers.apply(float_source(source, t, modifiers, part).raw());
    /// For an instruction that moves bits, which need not be a float's.
    fn word() = modifiers.apply_to_word(source.read(u32));
}

fn float_a(t) = float_source(source_a(), t, first_signs(), Part(0));
/// The source at bit 32, which is the second (1) or the third (2).
fn float_wide(t, position = 1) =
    if wide_is_immediate() { float_source(float_immediate(inst[32..64], t), t, no_signs(), Part(0)) }
    else if width(t) == 16 {
        float_source(selectable_source(), t, signs(inst[62], inst[63], false), Part(inst[60..62]))
    } else { float_source(reusable(wide_source(), position), t, wide_signs(), Part(0)) };
/// The source at bit 64.
fn float_narrow(t, position) =
    float_source(reusable(reg_at(64), position), t, signs(inst[74], inst[75], true), Part(0));
fn float_b(t) = if wide_is_third() { float_narrow(t, 1) } else { float_wide(t, 1) };
fn float_c(t) = if wide_is_third() { float_wide(t, 2) } else { float_narrow(t, 2) };
/// The forms of an instruction that has an addend but no second factor.
const WIDE_ADDEND = [1, 2, 3, 7];

// Arithmetic. Every unit but that for doubles gives one NaN, with all bits set but the sign.

fn canonical(x) = with_nan(x, (sign_bit(x) - 1) as type_of(x));
fn flush_if(ftz, x) = if ftz { flush(x) } else { x };
fn finished(x, saturated) = if saturated { saturate(x) } else { canonical(x) };

fn float_sum(a, b, ftz, round = .nearest) = flush_if(ftz, fadd(flush_if(ftz, a), flush_if(ftz, b), round));

fn factors(a, b, denormals) {
    let nought = zero(type_of(a));
    let vanishes = denormals == .fmz && (feq(flush(a), nought) || feq(flush(b), nought));
    for x in [a, b] { if vanishes { nought } else { x } }
}

fn float_product(a, b, denormals, round = .nearest) {
    let (x, y) = factors(a, b, denormals);
    if denormals == .kept { fmul(x, y, round) } else { flushed_mul(x, y, round) }
}

fn float_fma(a, b, c, denormals, round = .nearest) {
    let (x, y) = factors(a, b, denormals);
    if denormals == .kept { fma(x, y, c, round) } else { flushed_fma(x, y, c, round) }
}

/// A minimum or maximum. With `xor_sign` it takes the sign of `raw_a * raw_b`.
fn float_extreme(a, b, minimum, keeps_nan, xor_sign, raw_a, raw_b) {
    let chosen = if minimum { fmin(a, b) } else { fmax(a, b) };
    let result = if xor_sign { (magnitude(chosen) | sign_of(raw_a) ^ sign_of(raw_b)) as type_of(a) } else { chosen };
    canonical(if keeps_nan && (is_nan(a) || is_nan(b)) { some_nan(a) } else { result })
}

/// Whether the minimum or maximum is `a`. Equal operands give the minimum to `a` and the maximum to `b`.
fn picks_first(a, b, minimum) = !is_nan(a) && (is_nan(b) || slt(rank(b), rank(a)) != minimum);

// Comparisons. One that ends in U also holds if the operands are unordered.

enum FloatTest {
    never ".F", lt ".LT", eq ".EQ", le ".LE", gt ".GT", ne ".NE", ge ".GE", num ".NUM",
    nan ".NAN", ltu ".LTU", equ ".EQU", leu ".LEU", gtu ".GTU", neu ".NEU", geu ".GEU", always ".T",
}

fn float_test(test, a, b) = match test {
    .never => false,
    .lt => flt(a, b),
    .eq => feq(a, b),
    .le => fle(a, b),
    .gt => flt(b, a),
    .ne => flt(a, b) || flt(b, a),
    .ge => fle(b, a),
    .num => !(is_nan(a) || is_nan(b)),
    _ => !float_test(FloatTest(15 - number(test)), a, b),
};
