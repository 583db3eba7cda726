// The approximate functions on a host whose own are not accurate enough. Special cases come out exactly.
dialect gpu;

fn multiply_add(a, b, c) = if fuses(a) { fma(a, b, c) } else { fadd(fmul(a, b), c) };

/// The coefficients start with that of the highest power.
fn polynomial(x, coefficients) {
    let mut sum = f32(coefficients[0]);
    for coefficient in coefficients[1..count(coefficients)] { sum = multiply_add(sum, x, f32(coefficient)); }
    sum
}

// Minimax polynomials. The errors are those of evaluating them in `f32` without fusing.

/// `(2^x - 1) / x` within ±1/2. It gives 2^x to 1.2 ULP.
const EXP2 = [0.000153533605, 0.0013398875, 0.00961843692, 0.0555033237, 0.240226477, 0.693147182];
/// `log2(1 + x) / x` for `1 + x` from √½ to √2. It gives the logarithm to 2^-23 on [1/2, 2], and 1.6 ULP elsewhere.
const LOG2 = [
    0.129262641, -0.208933055, 0.215212524, -0.238675803, 0.287939072, -0.360716254, 0.480910271, -0.721347213,
    1.44269502,
];
/// `sin(2πx) / x` by powers of x², within a quarter turn. It gives the sine to 2^-22.
const SINE = [39.536705, -76.5497818, 81.6010056, -41.3416557, 6.28318501];

/// 2^`n` for a signed `n` that is known only at run time.
fn scale_factor(n) = ((n + exponent_bias(f32)) << fraction_bits(f32)) as f32;
fn is_tiny(x) = magnitude(x) < bits(power_of_two(f32, -64));

fn polynomial_exp2(x) {
    let bounded = fmin(fmax(x, f32(-160.0)), f32(130.0));
    let whole = round_to_integer(bounded, .nearest);
    let (rest, n) = (fadd(bounded, fneg(whole)), to_int(whole, u32, true));
    let power = multiply_add(polynomial(rest, EXP2), rest, f32(1.0));
    // Two factors, since one cannot reach the denormals or infinity.
    if is_nan(x) { x } else { fmul(fmul(power, scale_factor(sar(n, 1))), scale_factor(n - sar(n, 1))) }
}

fn polynomial_log2(x) {
    let (_, exponent, s) = to_number(x, u32);
    let halved = u32(s[0] > 0xb504f333);
    let rest = fadd(((s[0] >> 8) + (126 - halved << 23)) as f32, f32(-1.0));
    if is_zero(x) { fneg(infinity(f32)) }
    else if is_negative(x) { some_nan(f32) }
    else if is_finite(x) { multiply_add(polynomial(rest, LOG2), rest, from_int(exponent + halved, f32, true)) }
    else { x }
}

fn polynomial_sine(turns) = fmul(polynomial(fmul(turns, turns), SINE), turns);

// `near` gives the sine within a quarter turn of zero. The reduction to there is exact.

fn part_turn(x) = fadd(x, fneg(round_to_integer(x, .nearest)));

fn quarter_sine(turns, near) =
    if is_zero(turns) { turns }
    else if magnitude(turns) == bits(f32(0.25)) { copy_sign(f32(1.0), turns) }
    else { near(turns) };

fn reduced_sine(x, near) {
    let part = if is_zero(x) { x } else { part_turn(x) };
    let mirrored = fadd(copy_sign(f32(0.5), part), fneg(part));
    quarter_sine(if magnitude(part) > bits(f32(0.25)) { mirrored } else { part }, near)
}

fn reduced_cosine(x, near) = quarter_sine(fadd(f32(0.25), fneg(fabs(part_turn(x)))), near);

/// Within 2^-13 of the true value, relatively.
fn tanh_by_exp2(x) {
    let falling = reciprocal(fadd(exp2(fmul(fabs(x), f32(2.88539008))), f32(1.0)));
    if magnitude(x) < bits(power_of_two(f32, -6)) { x }
    else { copy_sign(multiply_add(falling, f32(-2.0), f32(1.0)), x) }
}

fn in_single(function, x) = convert(function(convert(x, f32)), type_of(x));

fallback narrow_reciprocal: reciprocal(x) when width(x) == 16 => in_single(reciprocal, x);
fallback narrow_sqrt: sqrt(x) when width(x) == 16 => in_single(sqrt, x);
fallback narrow_rsqrt: rsqrt(x) when width(x) == 16 => in_single(rsqrt, x);
fallback narrow_exp2: exp2(x) when width(x) == 16 => in_single(exp2, x);
fallback narrow_log2: log2(x) when width(x) == 16 => in_single(log2, x);
fallback narrow_tanh: tanh(x) when width(x) == 16 => in_single(tanh, x);
fallback narrow_sine: sin_turns(x) when width(x) == 16 => in_single(sin_turns, x);
fallback narrow_cosine: cos_turns(x) when width(x) == 16 => in_single(cos_turns, x);

fallback divided_reciprocal: reciprocal(x) => fdiv(power_of_two(x, 0), x);
fallback soft_root: sqrt(x) => soft_sqrt(x);
fallback reciprocal_of_root: rsqrt(x) when width(x) > 16 => reciprocal(sqrt(x));
fallback computed_exp2: exp2(x: f32) => polynomial_exp2(x);
fallback computed_log2: log2(x: f32) => polynomial_log2(x);
fallback computed_tanh: tanh(x: f32) => tanh_by_exp2(x);
fallback computed_sine: sin_turns(x: f32) => reduced_sine(x, polynomial_sine);
fallback computed_cosine: cos_turns(x: f32) => reduced_cosine(x, polynomial_sine);
