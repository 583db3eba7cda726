// Functions of one float: whole and fractional parts, exponents, and the approximate functions.
dialect amd;

fn whole_part(x, round) = unary_result(round_to_integer(float_input(x), round), x);

instruction v_trunc_f32: vector(f32, [f32]) encoding VOP1 + 0x21 means |x| whole_part(x, .toward_zero);
instruction v_trunc_f64: vector(f64, [f64]) encoding VOP1 + 0x17 means |x| whole_part(x, .toward_zero);
instruction v_trunc_f16: vector(f16, [f16]) encoding on_rdna(VOP1 + 0x5d) means |x| whole_part(x, .toward_zero);
instruction v_ceil_f32: vector(f32, [f32]) encoding VOP1 + 0x22 means |x| whole_part(x, .up);
instruction v_ceil_f64: vector(f64, [f64]) encoding VOP1 + 0x18 means |x| whole_part(x, .up);
instruction v_ceil_f16: vector(f16, [f16]) encoding on_rdna(VOP1 + 0x5c) means |x| whole_part(x, .up);
instruction v_rndne_f32: vector(f32, [f32]) encoding VOP1 + 0x23 means |x| whole_part(x, .nearest);
instruction v_rndne_f64: vector(f64, [f64]) encoding VOP1 + 0x19 means |x| whole_part(x, .nearest);
instruction v_rndne_f16: vector(f16, [f16]) encoding on_rdna(VOP1 + 0x5e) means |x| whole_part(x, .nearest);
instruction v_floor_f32: vector(f32, [f32]) encoding VOP1 + 0x24 means |x| whole_part(x, .down);
instruction v_floor_f64: vector(f64, [f64]) encoding VOP1 + 0x1a means |x| whole_part(x, .down);
instruction v_floor_f16: vector(f16, [f16]) encoding on_rdna(VOP1 + 0x5b) means |x| whole_part(x, .down);

/// From +0 up to the number before 1, however the difference rounds.
fn fractional_part(x) {
    let (source, round, one) = (float_input(x), rounding(type_of(x)), power_of_two(x, 0));
    let difference = fadd(source, fneg(round_to_integer(source, .down)), round);
    let part = if round == .down { fabs(difference) } else { difference };
    unary_result(exact_output(if feq(part, one) { (bits(one) - 1) as type_of(x) } else { part }), x)
}

instruction v_fract_f32: vector(f32, [f32]) encoding VOP1 + 0x20 means |x| fractional_part(x);
instruction v_fract_f64: vector(f64, [f64]) encoding VOP1 + 0x3e means |x| fractional_part(x);
instruction v_fract_f16: vector(f16, [f16]) encoding on_rdna(VOP1 + 0x5f) means |x| fractional_part(x);

// Exponents. A significand here is from 1/2 to 1.

fn is_ordinary(x) = magnitude(x) - 1 < infinity_bits(x) - 1;

fn frexp_exponent(x) {
    let source = float_input(x);
    if is_ordinary(source) { to_number(source, word_for(precision(x)))[1] + 1 } else { u32(0) }
}

fn frexp_significand(x) {
    let (source, word) = (float_input(x), word_for(precision(x)));
    let digits = uint(width(x))(to_number(source, word)[2][0] >> (width(word) - precision(x)));
    let significand = (sign_of(source) | digits + bits(power_of_two(x, -2))) as type_of(x);
    unary_result(if is_ordinary(source) { significand } else { source }, x)
}

instruction v_frexp_mant_f32: vector(f32, [f32]) encoding VOP1 + 0x40 means |x| frexp_significand(x);
instruction v_frexp_mant_f64: vector(f64, [f64]) encoding VOP1 + 0x3d means |x| frexp_significand(x);
instruction v_frexp_mant_f16: vector(f16, [f16]) encoding on_rdna(VOP1 + 0x59) means |x| frexp_significand(x);
instruction v_frexp_exp_i32_f32: vector(u32, [f32]) encoding VOP1 + 0x3f means |x| frexp_exponent(x);
instruction v_frexp_exp_i32_f64: vector(u32, [f64]) encoding VOP1 + 0x3c means |x| frexp_exponent(x);
instruction v_frexp_exp_i16_f16: vector(u16, [f16]) encoding on_rdna(VOP1 + 0x5a) means |x| u16(frexp_exponent(x));

op load_exponent<T: float>(x: T, n: u32, const modes: u32) -> T early means {
    let source = float_input(x, modes);
    let exponent = number_scaled(to_number(source, word_for(precision(x))), n)[1];
    let is_lost = !keeps_output_denormals(T, modes) && is_finite(x) && slt(exponent, 1 - exponent_bias(x));
    let result = if is_lost { signed_zero(x) } else { scale(source, n, rounding(T, modes)) };
    with_nan_of(limited(result, [x], modes), x, x, modes)
};

simplify plain_load_exponent: load_exponent(x: f32, n, modes) relaxes nan_payloads, f32_denormals
    => scale(x, n, rounding(f32, modes));

instruction v_ldexp_f32: vector(f32, [f32, u32]) encoding [on_gcn(VOP2 + 0x2b), on_rdna(VOP3 + 0x362)]
    means |x, n| load_exponent(x, n, mode());
instruction v_ldexp_f64: vector(f64, [f64, u32]) encoding VOP3 + 0x168 means |x, n| load_exponent(x, n, mode());
instruction v_ldexp_f16: vector(f16, [f16, u16]) encoding on_rdna(VOP2 + 0x3b)
    means |x, n| load_exponent(x, sext(n, u32), mode());

// Approximate functions. In single precision only the sine and cosine follow the mode's denormals.

fn approximate(function, x) =
    if type_of(x) == f32 { unary_result(flush(function(flush(x))), x) } else { following_mode(function, x) };

/// The infinity at a pole is no overflow.
fn following_mode(function, x) {
    let result = exact_output(function(float_input(x)));
    unary_result(largest_if(type_of(x) == f16 && fp16_overflow() && is_ordinary(float_input(x)), result), x)
}

instruction v_rcp_f32: vector(f32, [f32]) encoding VOP1 + 0x2a means |x| approximate(reciprocal, x);
instruction v_rcp_f64: vector(f64, [f64]) encoding VOP1 + 0x2f means |x| approximate(reciprocal, x);
instruction v_rcp_f16: vector(f16, [f16]) encoding on_rdna(VOP1 + 0x54) means |x| approximate(reciprocal, x);
instruction v_rcp_iflag_f32: vector(f32, [f32]) encoding VOP1 + 0x2b means |x| approximate(reciprocal, x);
instruction v_rsq_f32: vector(f32, [f32]) encoding VOP1 + 0x2e means |x| approximate(rsqrt, x);
instruction v_rsq_f64: vector(f64, [f64]) encoding VOP1 + 0x31 means |x| approximate(rsqrt, x);
instruction v_rsq_f16: vector(f16, [f16]) encoding on_rdna(VOP1 + 0x56) means |x| approximate(rsqrt, x);
instruction v_sqrt_f32: vector(f32, [f32]) encoding VOP1 + 0x33 means |x| approximate(sqrt, x);
instruction v_sqrt_f64: vector(f64, [f64]) encoding VOP1 + 0x34 means |x| approximate(sqrt, x);
instruction v_sqrt_f16: vector(f16, [f16]) encoding on_rdna(VOP1 + 0x55) means |x| approximate(sqrt, x);
instruction v_exp_f32: vector(f32, [f32]) encoding VOP1 + 0x25 means |x| approximate(exp2, x);
instruction v_exp_f16: vector(f16, [f16]) encoding on_rdna(VOP1 + 0x58) means |x| approximate(exp2, x);
instruction v_log_f32: vector(f32, [f32]) encoding VOP1 + 0x27 means |x| approximate(log2, x);
instruction v_log_f16: vector(f16, [f16]) encoding on_rdna(VOP1 + 0x57) means |x| approximate(log2, x);

/// gfx700 takes any angle of more than 256 turns for none.
fn turns(x) = if !rdna() && is_finite(x) && magnitude(x) > bits(power_of_two(x, 8)) { zero(type_of(x)) } else { x };

instruction v_sin_f32: vector(f32, [f32]) encoding VOP1 + 0x35 means |x| following_mode(sin_turns, turns(x));
instruction v_sin_f16: vector(f16, [f16]) encoding on_rdna(VOP1 + 0x60) means |x| following_mode(sin_turns, turns(x));
instruction v_cos_f32: vector(f32, [f32]) encoding VOP1 + 0x36 means |x| following_mode(cos_turns, turns(x));
instruction v_cos_f16: vector(f16, [f16]) encoding on_rdna(VOP1 + 0x61) means |x| following_mode(cos_turns, turns(x));

// gfx700's variants, which give the largest number or zero in place of an infinity.

fn short_of_infinity(function, x) = largest_if(true, approximate(function, x));

fn zero_for_infinity(function, x) {
    let result = approximate(function, x);
    if is_infinite(result) { signed_zero(result) } else { result }
}

instruction v_log_clamp_f32: vector(f32, [f32]) encoding on_gcn(VOP1 + 0x26) means |x| {
    let logarithm = approximate(log2, x);
    largest_if(is_negative(logarithm), logarithm)
};
instruction v_rcp_clamp_f32: vector(f32, [f32]) encoding on_gcn(VOP1 + 0x28) means |x| short_of_infinity(reciprocal, x);
instruction v_rcp_clamp_f64: vector(f64, [f64]) encoding on_gcn(VOP1 + 0x30) means |x| short_of_infinity(reciprocal, x);
instruction v_rsq_clamp_f32: vector(f32, [f32]) encoding on_gcn(VOP1 + 0x2c) means |x| short_of_infinity(rsqrt, x);
instruction v_rsq_clamp_f64: vector(f64, [f64]) encoding on_gcn(VOP1 + 0x32) means |x| short_of_infinity(rsqrt, x);
instruction v_rcp_legacy_f32: vector(f32, [f32]) encoding on_gcn(VOP1 + 0x29)
    means |x| zero_for_infinity(reciprocal, x);
instruction v_rsq_legacy_f32: vector(f32, [f32]) encoding on_gcn(VOP1 + 0x2d) means |x| zero_for_infinity(rsqrt, x);
instruction v_log_legacy_f32: vector(f32, [f32]) encoding on_gcn(VOP1 + 0x45) means |x| approximate(log2, x);
instruction v_exp_legacy_f32: vector(f32, [f32]) encoding on_gcn(VOP1 + 0x46) means |x| approximate(exp2, x);
