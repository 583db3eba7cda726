// Correctly rounded quotients and square roots, from a host's approximate ones. Each works on significands, where
// nothing can overflow or underflow. It comes within a unit of the true value, and an exact residual then decides.
dialect spv, msl;

fn one_bits(t) = bits(power_of_two(t, 0));
fn units_from(x, units) = (bits(x) + units) as type_of(x);
fn refines(t) = sound(f32) && sound(t) && fuses(t);

// Numbers from 1 to 2: with the fraction of a normal `x`, and with the digits of a significand in a long word.
fn fraction_of(x) = (bits(x) & low_mask(fraction_bits(x)) | one_bits(x)) as type_of(x);
fn as_fraction(significand) = (significand[0] >> 11 & low_mask(52) | one_bits(f64)) as f64;

fn doubled_if(condition, x) = units_from(x, uint(width(x))(condition) << fraction_bits(x));

/// `x / y`, from 1 to 2; the residual; and the residual of half a unit, which no quotient has.
fn close_quotient(x, y, inverse) {
    let rough = fmul(x, inverse);
    let quotient = fma(fma(fneg(y), rough, x), inverse, rough);
    (quotient, fma(fneg(y), quotient, x), fmul(y, power_of_two(y, 0 - precision(y))))
}

/// A denormal counts as zero.
fn flushed_quotient(a, b) {
    let (x, y) = (fraction_of(a), fraction_of(b));
    let (above, below) = (bits(a) & infinity_bits(a), bits(b) & infinity_bits(b));
    let is_less = flt(x, y);
    let (quotient, residual, half) = close_quotient(select(is_less, fadd(x, x), x), y, reciprocal(y));
    let nearest = bits(quotient) + u32(flt(half, residual)) - u32(flt(residual, fneg(half)));
    let size = nearest + (above - below) - (u32(is_less) << 23);
    let (is_small, is_large) = (above == 0 || below == infinity_bits(b), below == 0 || above == infinity_bits(a));
    let is_normal = size - bits(least_normal(a)) < infinity_bits(a) - bits(least_normal(a)) && !is_small && !is_large;
    let limit = select(is_large || !is_small && below < above, u32(infinity_bits(a)), 0);
    if is_small && is_large || is_nan(a) || is_nan(b) { some_nan(f32) }
    else { (select(is_normal, size, limit) | sign_of(a) ^ sign_of(b)) as f32 }
}

lower flushing_quotient: fdiv(a: f32, b) when refines(a) relaxes nan_payloads, f32_denormals
    => flushed_quotient(a, b);

/// As `number_quotient`. Two more bits say on which side of the nearest tie the true value lies.
fn double_quotient(a, b) {
    let (top, bottom) = (to_number(a, u64), to_number(b, u64));
    let (x, y) = (as_fraction(top[2]), as_fraction(bottom[2]));
    let (is_less, seed) = (flt(x, y), convert(reciprocal(convert(y, f32)), f64));
    let inverse = fma(fma(fneg(y), seed, f64(1.0)), seed, seed);
    let (quotient, residual, half) = close_quotient(doubled_if(is_less, x), y, inverse);
    let quarters = if is_zero(residual) { u64(0) } else { select(flt(half, fabs(residual)), u64(3), 1) };
    let digits = (bits(quotient) - one_bits(f64) + (1 << 52) << 2) + select(is_negative(residual), -quarters, quarters);
    (top[0] != bottom[0], top[1] - bottom[1] - u32(is_less) + 9, [select(is_zero(a), u64(0), digits)])
}

lower refined_quotient: fdiv(a: f64, b, round) when refines(a) => soft_div(a, b, round, double_quotient);

// Square roots.

/// The nearest root of `x`, given one that is less than a unit away (Tuckerman's test).
fn nearest_of_neighbours(x, root) {
    let (below, above) = (units_from(root, -1), units_from(root, 1));
    let nought = zero(type_of(x));
    if flt(nought, fma(fneg(above), root, x)) { above }
    else if fle(fma(fneg(below), root, x), nought) { below }
    else { root }
}

/// A denormal counts as zero.
fn flushed_root(x) {
    let exponent = (bits(x) >> 23) - exponent_bias(x);
    let radicand = doubled_if(exponent[0], fraction_of(x));
    let root = units_from(nearest_of_neighbours(radicand, sqrt(radicand)), sar(exponent, 1) << 23);
    if magnitude(x) < bits(least_normal(x)) { signed_zero(x) }
    else if bits(x) < infinity_bits(x) { root }
    else { select(is_negative(x), some_nan(x), x) }
}

lower flushing_nearest_root: nearest_root(x: f32) when refines(x) relaxes f32_denormals => flushed_root(x);

/// For a positive number: a radicand from 1 to 4, its root and half the inverse of that, and the exponent of the root.
fn double_root(x) {
    let (_, exponent, significand) = to_number(x, u64);
    let radicand = doubled_if(exponent[0], as_fraction(significand));
    let seed = convert(rsqrt(convert(radicand, f32)), f64);
    let (rough, half) = (fmul(radicand, seed), fmul(seed, f64(0.5)));
    let error = fma(fneg(half), rough, f64(0.5));
    let (root, half) = (fma(rough, error, rough), fma(half, error, half));
    (radicand, fma(fma(fneg(root), root, radicand), half, root), half, sext(sar(exponent, 1), u64) << 52)
}

lower refined_nearest_root: nearest_root(x: f64) when refines(x) => {
    let (radicand, root, _, exponent) = double_root(x);
    root_unless_special(x, units_from(nearest_of_neighbours(radicand, root), exponent))
};
lower refined_sqrt: sqrt(x: f64) when refines(x) => {
    let (_, root, _, exponent) = double_root(x);
    root_unless_special(x, units_from(root, exponent))
};
lower refined_rsqrt: rsqrt(x: f64) when refines(x) => {
    let (_, root, half, exponent) = double_root(x);
    let rough = fadd(half, half);
    let inverse = units_from(fma(rough, fma(fneg(rough), root, f64(1.0)), rough), -exponent);
    if is_zero(x) { copy_sign(infinity(x), x) }
    else if is_negative(x) || is_nan(x) { some_nan(x) }
    else { select(is_finite(x), inverse, zero(f64)) }
};
