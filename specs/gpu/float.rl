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

fn bits(x) = x as uint(width(x));
fn fraction_bits(t) = match element(t) { f16 => 10, bf16 => 7, f32 => 23, f64 => 52 };
fn sign_bit(t) = 1 << (width(t) - 1);
fn infinity_bits(t) = sign_bit(t) - 1 ^ low_mask(fraction_bits(t));

op fneg<T: float>(x: T) -> T cost 0 means (bits(x) ^ sign_bit(x)) as T;
op fabs<T: float>(x: T) -> T cost 0 means (bits(x) & sign_bit(x) - 1) as T;
op is_nan(x: float) -> bool means bits(x) & sign_bit(x) - 1 > infinity_bits(x);
/// `x`, or `nan` in place of any NaN.
op with_nan<T: float>(x: T, nan: T) -> T means if is_nan(x) { nan } else { x };
/// A zero of the same sign in place of a denormal.
op flush<T: float>(x: T) -> T
    means if bits(x) & infinity_bits(x) == 0 { (bits(x) & sign_bit(x)) as T } else { x };

/// The low (0) or high (1) half of a word.
op half(word: u32, const index: u8) -> f16 cost 0 means u16(word >> 16 * index) as f16;
op pack_halves(low: f16, high: f16) -> u32 means u32(bits(low)) | u32(bits(high)) << 16;
