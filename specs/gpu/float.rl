// IEEE 754 arithmetic with denormals. A NaN result is some NaN: a guest says which through `with_nan`.
dialect gpu;

enum Rounding { nearest, down, up, toward_zero }

op fadd<T: float>(a: T, b: T, const round: Rounding = .nearest) -> T primitive commutative;
op fmul<T: float>(a: T, b: T, const round: Rounding = .nearest) -> T primitive commutative;
op fma<T: float>(a: T, b: T, c: T, const round: Rounding = .nearest) -> T primitive commutative;
op fdiv<T: float>(a: T, b: T, const round: Rounding = .nearest) -> T primitive;

// False if either operand is a NaN.
op feq<T: float>(a: T, b: T) -> bool primitive commutative;
op flt<T: float>(a: T, b: T) -> bool primitive;
op fle<T: float>(a: T, b: T) -> bool primitive;

op convert(x: float, const t: type, const round: Rounding = .nearest) -> t primitive;
op from_int(x: int, const t: type, const signed: bool, const round: Rounding = .nearest) -> t primitive;
/// Rounds toward zero and saturates. A NaN gives 0.
op to_int(x: float, const t: type, const signed: bool) -> t primitive;
op round_to_integer<T: float>(x: T, const round: Rounding) -> T primitive;

// Approximate functions. Each denotes the results within the guest's error bound; the interpreter and constant
// folding give the `f64` result, rounded to nearest.
op reciprocal<T: float>(x: T) -> T primitive cost 4;
op sqrt<T: float>(x: T) -> T primitive cost 4;
op rsqrt<T: float>(x: T) -> T primitive cost 4;
op exp2<T: float>(x: T) -> T primitive cost 4;
op log2<T: float>(x: T) -> T primitive cost 4;
op tanh<T: float>(x: T) -> T primitive cost 4;
/// The sine of `x` whole turns.
op sin_turns<T: float>(x: T) -> T primitive cost 4;
op cos_turns<T: float>(x: T) -> T primitive cost 4;

// Formats. Each of these takes a type, or a value of it.

fn fraction_bits(t) = match element(t) { f16 => 10, bf16 => 7, f32 => 23, f64 => 52 };
fn exponent_bits(t) = width(t) - 1 - fraction_bits(t);
fn exponent_bias(t) = low_mask(exponent_bits(t) - 1);
fn sign_bit(t) = 1 << (width(t) - 1);
fn infinity_bits(t) = sign_bit(t) - 1 ^ low_mask(fraction_bits(t));
fn quiet_bit(t) = 1 << (fraction_bits(t) - 1);
fn power_of_two(t, n) = ((n + exponent_bias(t)) << fraction_bits(t)) as element(t);
fn least_normal(t) = power_of_two(t, 1 - exponent_bias(t));
fn infinity(t) = infinity_bits(t) as element(t);
fn largest(t) = (infinity_bits(t) - 1) as element(t);
fn some_nan(t) = (infinity_bits(t) | quiet_bit(t)) as element(t);

// What the bits of a float say. None of these depends on the host's arithmetic.

fn bits(x) = x as uint(width(x));
fn magnitude(x) = bits(x) & sign_bit(x) - 1;
fn sign_of(x) = bits(x) & sign_bit(x);
fn is_negative(x) = bits(x)[width(x) - 1];
fn is_zero(x) = magnitude(x) == 0;
fn is_finite(x) = magnitude(x) < infinity_bits(x);
fn is_infinite(x) = magnitude(x) == infinity_bits(x);
fn signed_zero(x) = sign_of(x) as type_of(x);
fn copy_sign(x, from) = (magnitude(x) | sign_of(from)) as type_of(x);
/// An integer whose signed order is that of the floats, with -0 before +0.
fn rank(x) = bits(x) ^ sar(bits(x), width(x) - 1) >> 1;

op fneg<T: float>(x: T) -> T cost 0 means (bits(x) ^ sign_bit(x)) as T;
op fabs<T: float>(x: T) -> T cost 0 means magnitude(x) as T;
op is_nan(x: float) -> bool means magnitude(x) > infinity_bits(x);

/// The smaller number, with -0 before +0. The result is a NaN only if both operands are.
op fmin<T: float>(a: T, b: T) -> T commutative
    means if is_nan(a) || !is_nan(b) && slt(rank(b), rank(a)) { b } else { a };
op fmax<T: float>(a: T, b: T) -> T commutative
    means if is_nan(a) || !is_nan(b) && slt(rank(a), rank(b)) { b } else { a };
/// The nearest number from +0 to 1. A NaN gives +0.
fn saturate(x) = fmin(fmax(x, zero(type_of(x))), power_of_two(x, 0));

/// `x`, or `nan` in place of any NaN. `nan` must be one.
op with_nan<T: float>(x: T, nan: T) -> T means if is_nan(x) { nan } else { x } undefined is_nan(x) && !is_nan(nan);
/// The NaN of type `t` with the sign of `x` and as much of its payload as fits, made quiet.
fn converted_nan(x, t) {
    let (word, gained) = (uint(width(t)), fraction_bits(t) - fraction_bits(x));
    let payload = if gained < 0 { word(magnitude(x) >> (0 - gained)) } else { word(magnitude(x)) << gained };
    (payload & sign_bit(t) - 1 | bits(some_nan(t)) | word(is_negative(x)) << (width(t) - 1)) as t
}

/// A zero of the same sign in place of a denormal.
op flush<T: float>(x: T) -> T means if bits(x) & infinity_bits(x) == 0 { signed_zero(x) } else { x };

// Products on a machine that has no denormals. It rounds to full precision and then flushes, so a result just below
// the least normal number is lost where `flush(fmul(a, b))` would round it up. The result at twice the scale tells.
op flushed_mul<T: float>(a: T, b: T, const round: Rounding = .nearest) -> T commutative
    means flush_if_tiny(fmul(flush(a), flush(b), round), fmul(doubled(flush(a)), flush(b), round));
op flushed_fma<T: float>(a: T, b: T, c: T, const round: Rounding = .nearest) -> T commutative
    means flush_if_tiny(
        fma(flush(a), flush(b), flush(c), round),
        fma(doubled(flush(a)), flush(b), doubled(flush(c)), round));

fn doubled(x) = fadd(x, x);
fn flush_if_tiny(x, twice) = if magnitude(twice) < 2 << fraction_bits(x) { signed_zero(x) } else { flush(x) };

/// The low (0) or high (1) half of a word.
op half(word: u32, const index: u8) -> f16 cost 0 means u16(word >> 16 * index) as f16 samples [(u32, 0..2)];
op pack_halves(low: f16, high: f16) -> u32 means u32(bits(low)) | u32(bits(high)) << 16;

/// The two floats of a 16-bit type `t` in a word, low one first, and back.
fn unpack_pair(word, t) = for i in 0..2 { if t == f16 { half(word, i) } else { u16(word >> 16 * i) as t } };
fn pack_pair(pair) =
    if type_of(pair[0]) == f16 { pack_halves(pair[0], pair[1]) }
    else { u32(bits(pair[0])) | u32(bits(pair[1])) << 16 };

// Both halves of words at once, for hosts that can.
op add_halves(a: u32, b: u32) -> u32 commutative means on_halves(fadd, a, b);
op mul_halves(a: u32, b: u32) -> u32 commutative means on_halves(fmul, a, b);
op min_halves(a: u32, b: u32) -> u32 commutative means on_halves(fmin, a, b);
op max_halves(a: u32, b: u32) -> u32 commutative means on_halves(fmax, a, b);
op fma_halves(a: u32, b: u32, c: u32) -> u32 commutative
    means pack_pair(for i in 0..2 { fma(half(a, i), half(b, i), half(c, i)) });
op negate_halves(a: u32) -> u32 means a ^ 0x80008000;

fn on_halves(function, a, b) = pack_pair(for i in 0..2 { function(half(a, i), half(b, i)) });
