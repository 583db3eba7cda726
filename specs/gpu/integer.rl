// Integers and booleans. Every op is total.
dialect gpu;

op add<T: int>(a: T, b: T) -> T primitive commutative;
op sub<T: int>(a: T, b: T) -> T primitive;
op mul<T: int>(a: T, b: T) -> T primitive commutative cost 2;
/// All ones for a divisor of zero.
op udiv<T: int>(a: T, b: T) -> T primitive cost 20;
/// The dividend for a divisor of zero.
op urem<T: int>(a: T, b: T) -> T primitive cost 20;

op and<T: bits>(a: T, b: T) -> T primitive commutative;
op or<T: bits>(a: T, b: T) -> T primitive commutative;
op xor<T: bits>(a: T, b: T) -> T primitive commutative;
op not<T: bits>(a: T) -> T primitive;

// A count of the width or more shifts every bit out.
op shl<T: int>(a: T, count: u32) -> T primitive;
op shr<T: int>(a: T, count: u32) -> T primitive;
op sar<T: int>(a: T, count: u32) -> T primitive;

op eq<T: bits>(a: T, b: T) -> bool primitive commutative;
op ult<T: int>(a: T, b: T) -> bool primitive;
op slt<T: int>(a: T, b: T) -> bool primitive;

op zext(x: int, const t: type) -> t primitive;
op sext(x: int, const t: type) -> t primitive;
op trunc(x: int, const t: type) -> t primitive cost 0;

op count_ones(x: u32) -> u32 primitive below 33;
/// The width for zero.
op leading_zeros(x: int) -> u32 primitive below 65;
op reverse_bits(x: u32) -> u32 primitive;

op umin<T: int>(a: T, b: T) -> T commutative means if a < b { a } else { b }
    below umin(at_most(a), at_most(b)) + 1;
op umax<T: int>(a: T, b: T) -> T commutative means if a < b { b } else { a };
op smin<T: int>(a: T, b: T) -> T commutative means if slt(a, b) { a } else { b };
op smax<T: int>(a: T, b: T) -> T commutative means if slt(a, b) { b } else { a };

/// Two words as one number.
op join(low: u32, high: u32) -> u64 cost 0 means u64(low) | u64(high) << 32;
op high(x: u64) -> u32 cost 0 means u32(x >> 32);
fn low(x) = u32(x);

/// The high word of two that are shifted up together. Rules can still see both, once they have been joined to a sum.
op shifted_high(low: u32, high: u32, n: u32) -> u32 early means gpu::high(join(low, high) << n);

/// Whether `a + b + carry_in` overflows. Rules turn chains of these into wide sums.
op carry(a: u32, b: u32, carry_in: bool) -> bool commutative cost 2
    means if carry_in { !b <= a } else { a + b < a };

/// The high word of a product.
op high_product(a: u32, b: u32, const signed: bool) -> u32 commutative cost 4
    means high(if signed { sext(a, u64) * sext(b, u64) } else { u64(a) * u64(b) });

/// The low `bits` of `x` as a signed number, in the type of `x`.
fn sign_extend(x, bits) = sar(x << (width(x) - bits), width(x) - bits);
fn low_mask(bits) = (1 << bits) - 1;
/// A static field of `bits` bits as a signed number.
fn signed(field, bits) = (field ^ 1 << (bits - 1)) - (1 << (bits - 1));
fn round_up(x, multiple) = (x + (multiple - 1)) / multiple * multiple;

/// Any boolean function of three operands. Bit `4a + 2b + c` of the table is the result.
fn truth_table(table, a, b, c) {
    let (without, with) = (table & 15, table >> 4);
    if without == with { truth_table2(with, b, c) }
    else if without == with ^ 15 { a ^ truth_table2(without, b, c) }
    else if without == 0 { a & truth_table2(with, b, c) }
    else if with == 0 { !a & truth_table2(without, b, c) }
    else if with == 15 { a | truth_table2(without, b, c) }
    else if without == 15 { !a | truth_table2(with, b, c) }
    else { truth_table2(without, b, c) ^ a & truth_table2(with ^ without, b, c) }
}

fn truth_table2(table, a, b) = match table {
    0 => zero(type_of(a)),
    2 => !a & b,
    4 => a & !b,
    6 => a ^ b,
    8 => a & b,
    10 => b,
    12 => a,
    14 => a | b,
    _ => !truth_table2(table ^ 15, a, b),
};

/// A value of type `t` from its 32-bit words, and back. A narrow value lies in the low bits of one word.
fn from_words(words, t) =
    if count(t) > 1 { pack(words) }
    else if width(t) == 64 { join(words[0], words[1]) as t }
    else { uint(width(t))(words[0]) as t };
fn to_words(value) =
    if count(value) > 1 { parts(value) }
    else if width(value) == 64 { [low(bits(value)), high(bits(value))] }
    else { [u32(bits(value))] };
fn word_count(t) = (width(t) + 31) / 32;
