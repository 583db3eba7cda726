// Drivers fold some float expressions although the module forbids it. These rules keep such expressions from them.
dialect spv;

/// NVIDIA's takes a conversion down and back up for nothing at all.
simplify hide_rounding: float_resize(float_resize(x, narrow), t)
    when width(narrow) < width(t) && width(narrow) < width(x)
    => float_resize(opaque(float_resize(x, narrow)), t);

/// NVIDIA's loses the upper `f16` of a uniform word whose bits were reversed.
lower reverse_bits: reverse_bits(x) => bit_xor(bit_reverse(x), isub(0, unknown_zero()));

/// NVIDIA's may give zero for this upper word if the value is uniform.
lower high_of_signed_shift: high(sext(x: u32, u64) << const n) when n - 1 < 32 => shift_signed(x, 32 - n);

/// NVIDIA's loses a loop's result if this guards a branch in the loop, and its opposite ends the loop.
simplify spread_negation: negated(both(a, negated(b))) => either(negated(a), b);

/// NVIDIA's loses a NaN's payload here, as a negation of floats would.
simplify hide_sign_flip: bit_xor(cast(x: f32, u32), 0x80000000) => bit_xor(cast(x, u32), opaque(u32(0x80000000)));

// lavapipe 22.3 drops a zero from a sum, and takes a product with one for zero.
simplify hide_added_zero: float_add(x, const c) when number(bits(c)) == 0 => float_add(x, opaque(c));
simplify hide_zero_factor: float_mul(x, const c) when !is_number(c) => float_mul(x, opaque(c));
simplify hide_zero_addend: float_fma(a, b, const c) when number(bits(c)) == 0 => float_fma(a, b, opaque(c));
simplify hide_fused_zero: float_fma(a, const b, c) when !is_number(b) => float_fma(a, opaque(b), c);
fn operand_pair(word) = pair(if is_const(word) && !has_no_zero(word) { opaque(word) } else { word });

/// It holds two joined words as a double, and without AVX-512 may crash on an atomic that is given one.
fn for_atomic(x) = if type_of(x) == u64 && host.lockstep { isub(x, resize(unknown_zero(), u64)) } else { x };

// lavapipe 26.2 takes a constant -0 in a minimum or maximum for +0.
simplify hide_least_zero: float_min(x, const c) when is_exactly(c, minus_zero(c)) => float_min(x, opaque(c));
simplify hide_greatest_zero: float_max(x, const c) when is_exactly(c, minus_zero(c)) => float_max(x, opaque(c));

// lavapipe 26.2 at 16 lanes overruns its stack wherever it joins two words. It also makes such joins by itself, from
// 64-bit logic, sums and shifts with a constant.

fn cannot_join() = host.lockstep && host.subgroup_size > 8;
/// By a subtraction, which no rule here hides again.
fn wide_opaque(c) = isub(c, resize(opaque(u32(0)), u64));

simplify join_by_shifting: join(low, high) when cannot_join()
    => bit_or(u64(low), shift_left(resize(high, u64), 32));
simplify hide_wide_shift: shift_left(x: u64, const n) when cannot_join() && n >= 32 => shift_left(x, opaque(n));
simplify hide_wide_and: bit_and(x: u64, const c) when cannot_join() => bit_and(x, wide_opaque(c));
simplify hide_wide_or: bit_or(x: u64, const c) when cannot_join() => bit_or(x, wide_opaque(c));
simplify hide_wide_xor: bit_xor(x: u64, const c) when cannot_join() => bit_xor(x, wide_opaque(c));
simplify hide_wide_sum: iadd(x: u64, const c) when cannot_join() => iadd(x, wide_opaque(c));
