// The end of a division that a guest does in steps. It stays whole until a target's rules, so that patterns can see it.
dialect gpu;

/// `a * b + c`, rounded once. If `scaled` holds, it first undoes the scaling of the division's operands.
op last_quotient_step<T: float>(a: T, b: T, c: T, scaled: bool, const round: Rounding, const flushes: bool) -> T means {
    let n = if !scaled { u32(0) } else if scales_up(c) { u32(division_shift(c)) } else { 0 - u32(division_shift(c)) };
    scaled_sum(a, b, c, n, T, round, flushes)
};

fn scaled_sum(a, b, c, n, t, round, flushes) {
    let result = scaled_fma(a, b, c, n, t, round);
    if flushes { flush_if_tiny(result, scaled_fma(a, b, c, n + 1, t, round)) } else { result }
}

fn exponent_field(x) = u32(magnitude(x) >> fraction_bits(x));
fn division_shift(x) = width(x) * 2;
/// The addend is nearly the quotient, so its size tells which way that was scaled.
fn scales_up(addend) = exponent_field(addend) > exponent_bias(addend);

/// Scaling afterwards is exact but for denormals, which go, and for a product that would overflow first. That one is
/// scaled beforehand, and still dwarfs the addend.
lower scale_afterwards: last_quotient_step(a: f32, b, c, scaled, round, _) relaxes nan_payloads, f32_denormals => {
    let (up, down) = (scaled && scales_up(c), scaled && !scales_up(c));
    let is_huge = down && flt(power_of_two(f32, 126), fabs(fmul(a, b))) && is_finite(b);
    let result = fma(fmul(a, select(is_huge, power_of_two(f32, -64), f32(1.0))), b, c, round);
    let shrink = select(flt(fabs(result), power_of_two(f32, -62)), f32(0.0), power_of_two(f32, -64));
    let factor = if up { power_of_two(f32, 64) } else if down && !is_huge { shrink } else { f32(1.0) };
    fmul(result, factor, round)
};
