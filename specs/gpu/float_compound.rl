// Operations of several steps that round only once, and the packing of halves toward zero.
dialect gpu;

/// The square root, rounded to nearest.
op nearest_root<T: float>(x: T) -> T cost 8 means soft_sqrt(x);

/// A number times 2^`n`. Every format overflows or underflows well within the limits here.
fn number_scaled(number, n) = (number[0], number[1] + clamp_to(n, 13, true), number[2]);

/// `x` times 2^`n`, for a signed `n`.
op scale<T: float>(x: T, n: u32, const round: Rounding = .nearest) -> T early
    means if is_finite(x) { from_number(number_scaled(to_number(x, word_for(precision(x))), n), T, round) }
        else { convert(x, T) };

fn normal_factor(t, n) = (uint(width(t))(n + exponent_bias(t)) << fraction_bits(t)) as element(t);

/// Three normal factors reach any result. The furthest from 1 comes last, so only that product can be inexact,
/// unless the result lies far below the least denormal.
fn scale_in_steps(x, n) {
    let mut rest = n;
    let mut factors = [];
    for _ in 0..3 {
        let step = smin(smax(rest, 1 - exponent_bias(x)), exponent_bias(x));
        factors = [normal_factor(x, step)] ++ factors;
        rest = rest - step;
    }
    fold([x] ++ factors, fmul)
}

lower scale_by_product: scale(x, n) when ieee(x) && at_most(n) <= exponent_bias(x) => fmul(x, normal_factor(x, n));
lower scale_by_products: scale(x, n) when ieee(x) => scale_in_steps(x, n);
lower scale_by_flushing_products: scale(x: f32, n) when sound(x) relaxes f32_denormals => scale_in_steps(x, n);

/// `a * b + c`, times 2^`n`, in the type `t`.
op scaled_fma<T: float>(a: T, b: T, c: T, n: u32, const t: type, const round: Rounding = .nearest) -> t
    commutative early means {
        let special = if is_finite(a) && is_finite(b) { c } else { non_finite_sum(non_finite_product(a, b), c) };
        if is_finite(special) { from_number(number_scaled(number_fma(a, b, c, round), n), t, round) }
        else { convert(special, t) }
    };

// The errors of two steps, added and rounded to odd, correct the result as their exact sum would (Boldo and Melquiond).

fn corrected_once(sum, errors, plus, finish) {
    let rest = odd_sum(errors[0], errors[1], .nearest, plus);
    if is_zero(rest) || !is_finite(sum) { sum } else { finish(sum, rest) }
}

fn nearest_odd_sum(a, b) = odd_sum(a, b, .nearest);

/// A product that underflows can still break a tie, so it leaves an error of its sign.
fn product_error(a, b, product) {
    let least = bits(least_normal(product));
    let is_lost = if keeps_denormals(product) { is_zero(product) } else { magnitude(product) < least };
    if is_lost && umin(magnitude(a), magnitude(b)) >= least { copy_sign(least_normal(a), product) }
    else { fma(a, b, fneg(product)) }
}

lower half_fma_from_errors: scaled_fma(a: f32, b, c, 0, f16) when sound(a) && fuses(a) relaxes f32_denormals => {
    let product = fmul(a, b);
    let (sum, error) = sum_and_error(product, c, .nearest);
    let odd = corrected_once(sum, [error, product_error(a, b, product)], host_add, nearest_odd_sum);
    convert(if is_finite(product) && !is_zero(odd) { odd } else { fma(a, b, c) }, f16)
};

/// A product of halves is exact in `f32`, and so large that no step here can give a denormal.
fn dot_of_halves(a, b, c, plus, times) {
    let products = for i in 0..2 { times(convert(half(a, i), f32), convert(half(b, i), f32)) };
    let (part, first_error) = sum_and_error(products[1], c, .nearest, plus);
    let (sum, second_error) = sum_and_error(products[0], part, .nearest, plus);
    corrected_once(sum, [first_error, second_error], plus, plus)
}

/// The products of the words' low and high halves, plus `c` without its denormals.
op dot_halves(a: u32, b: u32, c: f32) -> f32 commutative means dot_of_halves(a, b, flush(c), fadd, fmul);

lower dot_by_host: dot_halves(a, b, c) when sound(c) => dot_of_halves(a, b, flush(c), host_add, host_mul);

/// Two numbers as the halves of a word, rounded toward zero.
op truncated_halves(low: f32, high: f32) -> u32
    means pack_halves(convert(low, f16, .toward_zero), convert(high, f16, .toward_zero));

fn truncated_half_bits(x) {
    let size = magnitude(x);
    let fields = if size < bits(power_of_two(f32, -14)) { (size & 0x7fffff | 0x800000) >> (126 - (size >> 23)) }
        else if size < infinity_bits(f32) { umin((size >> 13) - (112 << 10), 0x7bff) }
        else if size == infinity_bits(f32) { u32(0x7c00) }
        else { u32(0x7e00) };
    bits(x) >> 16 & 0x8000 | fields
}

fallback integer_truncation: truncated_halves(low, high) => truncated_half_bits(low) | truncated_half_bits(high) << 16;
