// Simplifications of float ops.
dialect gpu;

fn is_exactly(x, value) = is_const(x) && number(bits(x)) == number(bits(value));
fn minus_zero(t) = sign_bit(t) as element(t);

// What a relaxation lets go.

simplify any_nan: with_nan(x, _) relaxes nan_payloads => x;
simplify any_denormal: flush(x: f32) relaxes f32_denormals => x;
simplify any_denormal_product: flushed_mul(a: f32, b, round) relaxes f32_denormals => fmul(a, b, round);
simplify any_denormal_fma: flushed_fma(a: f32, b, c, round) relaxes f32_denormals => fma(a, b, c, round);
simplify add_any_zero: fadd(x, const c, _) when number(bits(c)) == 0 relaxes signed_zeros => x;
simplify fma_any_zero: fma(a, b, const c, round) when number(bits(c)) == 0 relaxes signed_zeros => fmul(a, b, round);
rule contract: fadd(fmul(a, b), c) when fuses(a) relaxes contraction => fma(a, b, c);

// Identities. Guests spell moves, negations and the narrower operations this way.

simplify add_minus_zero: fadd(x, const c) when is_exactly(c, minus_zero(c)) => x;
simplify times_one: fmul(x, const c, _) when is_exactly(c, power_of_two(c, 0)) => x;
simplify fma_one: fma(a, const b, c, round) when is_exactly(b, power_of_two(b, 0)) => fadd(a, c, round);
simplify fma_minus_zero: fma(a, b, const c) when is_exactly(c, minus_zero(c)) => fmul(a, b);
simplify fma_of_zeros: fma(const a, const b, c, round) when number(magnitude(a)) == 0 => fadd(fmul(a, b), c, round);
simplify negate_twice: fneg(fneg(x)) => x;
simplify abs_of_negated: fabs(fneg(x)) => fabs(x);
simplify abs_twice: fabs(fabs(x)) => fabs(x);
simplify least_of_one: fmin(x, x) => x;
simplify greatest_of_one: fmax(x, x) => x;
simplify same_format: convert(x, t, _) when type_of(x) == t => x;
simplify exact_widening: convert(x, t, round) when round != .nearest && width(t) > width(x) => convert(x, t);
simplify exact_from_int: from_int(x, t, signed, round) when round != .nearest && width(x) <= precision(t)
    => from_int(x, t, signed);
simplify there_and_back: convert(convert(x, wide), t, _) when type_of(x) == t && width(wide) > width(t) => x;
simplify truncate_twice: to_int(round_to_integer(x, .toward_zero), t, signed) => to_int(x, t, signed);

// Idle guards. Arithmetic does not care which NaN it is given, and nothing need be flushed twice.

simplify nan_into_sum: fadd(with_nan(a, _), b, round) => fadd(a, b, round);
simplify nan_into_product: fmul(with_nan(a, _), b, round) => fmul(a, b, round);
simplify nan_into_factor: fma(with_nan(a, _), b, c, round) => fma(a, b, c, round);
simplify nan_into_addend: fma(a, b, with_nan(c, _), round) => fma(a, b, c, round);
simplify nan_into_conversion: convert(with_nan(x, _), t, round) => convert(x, t, round);
simplify nan_into_test: is_nan(with_nan(x, _)) => is_nan(x);
simplify nan_twice: with_nan(with_nan(x, _), nan) => with_nan(x, nan);
simplify flush_under_nan: flush(with_nan(x, nan)) => with_nan(flush(x), nan);
simplify flush_twice: flush(flush(x)) => flush(x);
simplify flush_product: flush(flushed_mul(a, b, round)) => flushed_mul(a, b, round);
simplify flush_fma: flush(flushed_fma(a, b, c, round)) => flushed_fma(a, b, c, round);
simplify flush_widened_half: flush(convert(x: f16, t)) when t != f16 => convert(x, t);
simplify flush_integer: flush(from_int(x, t, signed, round)) => from_int(x, t, signed, round);
simplify flush_whole_number: flush(round_to_integer(x, round)) => round_to_integer(x, round);
simplify flush_minimum: flush(fmin(flush(a), flush(b))) => fmin(flush(a), flush(b));
simplify flush_maximum: flush(fmax(flush(a), flush(b))) => fmax(flush(a), flush(b));

// Compilers test the size of a double by comparing its high word with a denormal. A host's `fabs` may flush that word.

fn is_positive_denormal(c) = number(bits(c)) != 0 && number(bits(c)) >> fraction_bits(c) == 0;
fn size_from(least, x) = magnitude(x) - least <= infinity_bits(x) - least;

simplify size_under_denormal: flt(fabs(x: f32), const c) when is_positive_denormal(c) => magnitude(x) < bits(c);
simplify size_up_to_denormal: fle(fabs(x: f32), const c) when is_positive_denormal(c) => magnitude(x) <= bits(c);
simplify size_over_denormal: flt(const c, fabs(x: f32)) when is_positive_denormal(c) => size_from(bits(c) + 1, x);
simplify size_from_denormal: fle(const c, fabs(x: f32)) when is_positive_denormal(c) => size_from(bits(c), x);

// Halves and their words.

simplify low_half: half(pack_halves(x, _), 0) => x;
simplify high_half: half(pack_halves(_, x), 1) => x;
simplify both_halves: pack_halves(half(word, 0), half(word, 1)) => word;

fn is_number(x) = is_const(x) && number(magnitude(x)) != 0;
fn is_plus_zero(x) = is_const(x) && number(bits(x)) == 0;

simplify paired_negation: pack_halves(fneg(a0), fneg(a1)) => negate_halves(pack_halves(a0, a1));
simplify paired_abs: pack_halves(fabs(a0), fabs(a1)) => pack_halves(a0, a1) & 0x7fff7fff;
simplify paired_sum: pack_halves(fadd(a0, b0), fadd(a1, b1)) when ieee(f16)
    => add_halves(pack_halves(a0, a1), pack_halves(b0, b1));
simplify paired_product: pack_halves(fmul(a0, b0), fmul(a1, b1)) when ieee(f16)
    => mul_halves(pack_halves(a0, a1), pack_halves(b0, b1));
simplify paired_fma: pack_halves(fma(a0, b0, c0), fma(a1, b1, c1)) when ieee(f16) && fuses(f16)
    => fma_halves(pack_halves(a0, a1), pack_halves(b0, b1), pack_halves(c0, c1));
// A host may not order zeros, so these take only the limits that let it off.
simplify paired_minimum: pack_halves(fmin(a0, b0), fmin(a1, b1)) when ieee(f16) && is_number(b0) && is_number(b1)
    => min_halves(pack_halves(a0, a1), pack_halves(b0, b1));
simplify paired_maximum: pack_halves(fmax(a0, b0), fmax(a1, b1))
    when ieee(f16) && (is_number(b0) && is_number(b1) || is_plus_zero(b0) && is_plus_zero(b1))
    => max_halves(pack_halves(a0, a1), pack_halves(b0, b1));
