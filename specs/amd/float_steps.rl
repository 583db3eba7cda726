// Steps of longer computations: division, and the reduction of large angles.
dialect amd;

// A division scales its operands away from the ends of the range, refines a reciprocal, undoes the scaling in its last
// fused step, and then settles the special cases.

/// Whether the quotient is near the top of the range, and near the bottom.
fn extreme_quotient(denominator, numerator) {
    let (below, above) = (exponent_field(denominator), exponent_field(numerator));
    let far = if type_of(numerator) == f32 { 96 } else { 768 };
    (above >= below + far, below >= above + far)
}

op scaling_changes_quotient<T: float>(denominator: T, numerator: T) -> bool early
    means fold(extreme_quotient(denominator, numerator), or);

/// `x` is one of the other two.
op scaled_for_division<T: float>(x: T, denominator: T, numerator: T, const modes: u32) -> T early means {
    let (below, above) = (exponent_field(denominator), exponent_field(numerator));
    let (huge_quotient, tiny_quotient) = extreme_quotient(denominator, numerator);
    let is_denominator = bits(x) == bits(denominator);
    let (up, down, same) = for power in [1, -1, 0] { power_of_two(T, power * division_shift(T)) };
    let factor = if huge_quotient { select(is_denominator, up, same) }
        else if below == 0 { up }
        else if below >= 2 * exponent_bias(T) - 1 { select(tiny_quotient && !is_denominator, same, down) }
        else if tiny_quotient { select(is_denominator, same, up) }
        else { select(above <= precision(T), up, same) };
    if is_zero(denominator) || is_zero(numerator) { default_nan(T) } else { product(x, factor, modes) }
};

fn scaled_operand(x, denominator, numerator) {
    let (below, above) = (float_input(denominator), float_input(numerator));
    (scaled_for_division(float_input(x), below, above, mode()), scaling_changes_quotient(below, above))
}

instruction v_div_scale_f32: vector(with_mask(f32), [f32, f32, f32]) encoding VOP3 + 0x16d
    means |x, denominator, numerator| scaled_operand(x, denominator, numerator);
instruction v_div_scale_f64: vector(with_mask(f64), [f64, f64, f64]) encoding VOP3 + 0x16e
    means |x, denominator, numerator| scaled_operand(x, denominator, numerator);

fn scaled_output(a, b, c, n, t, modes) =
    scaled_sum(a, b, c, n, t, rounding(t, modes), !keeps_output_denormals(t, modes));

/// It flushes no source.
fn last_division_step(a, b, c) {
    let t = type_of(a);
    with_fused_nan(last_quotient_step(a, b, c, vcc().bit(), rounding(t), !keeps_output_denormals(t)), a, b, c, mode())
}

instruction v_div_fmas_f32: vector(f32, [f32, f32, f32]) encoding VOP3 + 0x16f
    means |a, b, c| last_division_step(a, b, c);
instruction v_div_fmas_f64: vector(f64, [f64, f64, f64]) encoding VOP3 + 0x170
    means |a, b, c| last_division_step(a, b, c);

op settled_quotient<T: float>(quotient: T, below: T, above: T, const modes: u32) -> T early means {
    let (word, negative, round) = (uint(width(T)), is_negative(below) != is_negative(above), rounding(T, modes));
    let away = round != .nearest && rounds_away(negative, round);
    let overflows = (round == .nearest || away) && !(T == f16 && fp16_overflow(modes));
    let underflows = T != f16 && exponent_field(below) > exponent_field(above) + (exponent_bias(T) + fraction_bits(T));
    let size = if is_zero(below) || is_infinite(above) { bits(infinity(T)) }
        else if is_zero(above) || is_infinite(below) { word(0) }
        else if underflows { word(away) }
        else if is_finite(quotient) { magnitude(quotient) }
        else { bits(largest(T)) + word(overflows) };
    let invalid = is_nan(above) || is_nan(below) || is_zero(above) && is_zero(below)
        || is_infinite(above) && is_infinite(below);
    let result = if invalid { some_nan(T) } else { exact_output(with_sign(size, negative, T), modes) };
    with_nan_of(result, above, below, modes)
};

fn division_fixup(quotient, denominator, numerator) =
    settled_quotient(quotient, float_input(denominator), float_input(numerator), mode());

instruction v_div_fixup_f32: vector(f32, [f32, f32, f32]) encoding VOP3 + 0x15f
    means |quotient, denominator, numerator| division_fixup(quotient, denominator, numerator);
instruction v_div_fixup_f64: vector(f64, [f64, f64, f64]) encoding VOP3 + 0x160
    means |quotient, denominator, numerator| division_fixup(quotient, denominator, numerator);
instruction v_div_fixup_f16: vector(f16, [f16, f16, f16]) encoding on_rdna(VOP3 + 0x35f)
    means |quotient, denominator, numerator| division_fixup(quotient, denominator, numerator);

// Large angles.

/// The first 1,201 bits of 2/π.
const TWO_OVER_PI = [
    0xa2f9836e4e441529, 0xfc2757d1f534ddc0, 0xdb6295993c439041, 0xfe5163abdebbc561, 0xb7246e3a424dd2e0,
    0x06492eea09d1921c, 0xfe1deb1cb129a73e, 0xe88235f52ebb4484, 0xe99c7026b45f7e41, 0x3991d639835339f4,
    0x9c845f8bbdf9283b, 0x1ff897ffde05980f, 0xef2f118b5a0a6d1f, 0x6d367ecf27cb09b7, 0x4f463f669e5fea2d,
    0x7527bac7ebe5f17b, 0x3d0739f78a5292ea, 0x6bfb5fb11f8d5d08, 0x56033046fc7b0000,
];

fn two_over_pi_word(index) {
    let mut word = u64(0);
    for i in 0..count(TWO_OVER_PI) { if index == i { word = u64(TWO_OVER_PI[i]); } }
    word
}

/// A run of 53 bits of 2/π, past those whose product with `x` is whole turns. For the largest `x` it is scaled by
/// 2^128, to stay clear of the denormals.
instruction v_trig_preop_f64: vector(f64, [f64, u32]) encoding VOP3 + 0x174 means |x, segment| {
    let first = (segment & 31) * 53 + umax(exponent_field(x), 1077) - 1077;
    let (index, shift) = (first >> 6, first & 63);
    let digits = (two_over_pi_word(index) << shift | two_over_pi_word(index + 1) >> (64 - shift)) >> 11;
    let power = select(exponent_field(x) >= 1968, u32(128), 0) - 53 - first;
    exact_output(scale(from_int(digits, f64, false), power, .toward_zero))
};
