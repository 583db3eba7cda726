// Arithmetic, shifts and masks; and 64-bit numbers, which guests handle as two words.
dialect gpu;

fn is_power_of_two(c) = c != 0 && c & c - 1 == 0;
fn exponent_of(power) = width(power) - 1 - leading_zeros(power);
/// The bits of `x` that may be set.
fn maybe_ones(x) = !known_zeros(x);

simplify sub_self: x - x => 0;
simplify sub_constant: x - const c => x + -c;
simplify add_constants: (x + const a) + const b => x + (a + b);
simplify add_negated: a + -b => a - b;
simplify sub_negated: a - -b => a + b;
simplify sub_added: (a + b) - b => a;
/// The lanes below this one in the low word of a full mask, and in the high word.
simplify add_extremes: (umax(x, c) + const d) + umin(x, c) => x + (c + d);
simplify add_subtracted: (a - b) + b => a;
/// A guest subtracts by adding the complement and one.
simplify add_complement: (a + !b) + 1 => a - b;
simplify complement_plus_one: !b + 1 => -b;

simplify mul_power: x * const c when is_power_of_two(c) => x << exponent_of(c);
simplify mul_minus_one: x * -1 => -x;
simplify udiv_power: x / const c when is_power_of_two(c) => x >> exponent_of(c);
simplify urem_power: x % const c when is_power_of_two(c) => x & c - 1;
simplify urem_smaller: x % y when at_most(x) < at_least(y) => x;

simplify and_idle: (x: int) & y when maybe_ones(x) & !known_ones(y) == 0 => x;
simplify or_idle: (x: int) | y when maybe_ones(y) & !known_ones(x) == 0 => x;
simplify and_constants: ((x: int) & const a) & const b => x & (a & b);
simplify or_constants: ((x: int) | const a) | const b => x | (a | b);
// Lanes that are folded into one invocation differ in a few constant bits. These let their copies share work.
simplify and_drops_or: ((x: int) | y) & const mask when maybe_ones(y) & mask == 0 => x & mask;
simplify and_through_or: ((x: int) | const bits) & const mask => x & mask | bits & mask;
simplify shr_through_or: (x | const bits) >> const n => x >> n | bits >> n;

simplify shl_out: x << n when at_least(n) >= width(x) => 0;
simplify shl_twice: (x << const a) << const b when a < 64 && b < 64 => x << a + b;
simplify shr_twice: (x >> const a) >> const b when a < 64 && b < 64 => x >> a + b;
simplify shr_then_shl: (x >> const n) << n => x & !zero(type_of(x)) << n;
simplify shl_then_shr: (x << const n) >> n => x & !zero(type_of(x)) >> n;
simplify shl_drops_and: (x & const mask) << const n when !mask << n == 0 => x << n;
/// Reading back the high half of a word that was just put together.
simplify shr_drops_or: ((x: int) | y) >> const n when maybe_ones(y) >> n == 0 => x >> n;
simplify field_in_place: ((x >> const n) & const mask) << n => x & mask << n;
simplify sar_zero: sar(x, 0) => x;
simplify sar_positive: sar(x, n) when at_most(x) & min_sign(x) == 0 => x >> n;
/// An address with an offset, as an array's index: the offset can then go into the host's instruction.
simplify shr_offset: (x + const c) >> const n
    when n < width(x) && maybe_ones(x) & low_mask(number(n)) == 0 && at_most(x) <= !c => (x >> n) + (c >> n);

simplify low_of_join: trunc(join(low, _), t) => t(low);
simplify high_of_join: high(join(_, high)) => high;
simplify rejoin: join(trunc(x: u64, u32), high(x)) => x;
simplify join_zero: join(low, 0) => u64(low);
simplify join_sign: join(low, sar(low, 31)) => sext(low, u64);
simplify high_by_shift: trunc((x: u64) >> 32, u32) => high(x);

// A funnel shift by a constant, with one word zero or unused, is a plain shift.
simplify low_of_shl: trunc((x: u64) << const n, u32) => low(x) << n;
simplify low_of_shr: trunc(zext(x: u32, u64) >> n, u32) => x >> n;
simplify high_of_shr: high((x: u64) >> n) => high(x) >> n;
simplify high_of_sar: high(sar(x: u64, n)) => sar(high(x), n);
simplify low_of_shl_by_anything: trunc(zext(x: u32, u64) << n, u32) => x << n;

simplify carry_none: carry(a, b, _) when u64(at_most(a)) + u64(at_most(b)) < 0xffffffff => false;
simplify carry_zero: carry(_, 0, false) => false;

// A carry chain is one wide sum.
/// A sum of three says whether it carried at all, and whether twice.
simplify carries_apart: (h + select((p: bool) | q, 1, 0)) + select(p & q, 1, 0) => h + type_of(h)(p) + type_of(h)(q);
simplify only_carries_apart: select((p: bool) | q, const one, 0) + select(p & q, one, 0)
    => select(p, one, 0) + select(q, one, 0);
simplify wide_add: join(a + b, (c + d) + select(carry(a, b, false), 1, 0)) => join(a, c) + join(b, d);
simplify wide_add_small: join(a + b, c + select(carry(a, b, false), 1, 0)) => join(a, c) + u64(b);
simplify wide_add_words: join(a + b, select(carry(a, b, false), 1, 0)) => u64(a) + u64(b);
simplify wide_sub: join(a - b, (c - d) - select(a < b, 1, 0)) => join(a, c) - join(b, d);
simplify wide_sub_small: join(a - b, c - select(a < b, 1, 0)) => join(a, c) - u64(b);
simplify wide_shl: join(x << const n, high(zext(x, u64) << n)) => u64(x) << n;
simplify wide_shl_joined: join(x << const n, high(join(x, y) << n)) => join(x, y) << n;
simplify wide_shl_of_sum: join(x << const n, shifted_high(x, y, n)) => join(x, y) << n;
// A 64-bit shift that was split into its words, which the rules for funnel shifts then rewrote.
simplify whole_shl: join(trunc(x: u64, u32) << const n, high(x << n)) => x << n;
simplify whole_shl_signed: join(x << const n, high(sext(x, u64) << n)) => sext(x, u64) << n;
simplify whole_shr: join(trunc((x: u64) >> n, u32), high(x) >> n) => x >> n;
simplify whole_shr_joined: join(trunc(join(x, y) >> n, u32), y >> n) => join(x, y) >> n;
simplify whole_sar: join(trunc(sar(x: u64, n), u32), sar(high(x), n)) => sar(x, n);
simplify whole_sar_joined: join(trunc(sar(join(x, y), n), u32), sar(y, n)) => sar(join(x, y), n);
simplify whole_product: join(a * b, high_product(a, b, signed))
    => if signed { sext(a, u64) * sext(b, u64) } else { u64(a) * u64(b) };
