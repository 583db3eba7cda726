// Conversions between floats and integers, and the packs that convert.
dialect amd;

// Between floats. A NaN comes out quiet in any mode.

op converted(x: float, const t: type, const modes: u32) -> t early means {
    let (source, round) = (float_input(x, modes), rounding(t, modes));
    let rounded = if width(t) > width(x) || keeps_output_denormals(t, modes) { convert(source, t, round) }
        else { flush_if_tiny(convert(source, t, round), convert(doubled(source), t, round)) };
    with_nan(limited(rounded, [x], modes), converted_nan(x, t))
};

simplify plain_widening: converted(x, t, modes) when width(t) > width(x) relaxes nan_payloads
    => convert(float_input(x, modes), t);
simplify plain_narrowing: converted(x: f64, f32, modes) relaxes nan_payloads, f32_denormals
    => convert(float_input(x, modes), f32, rounding(f32, modes));

instruction v_cvt_f16_f32: vector(f16, [f32]) encoding VOP1 + 0x0a means |x| converted(x, f16, mode());
instruction v_cvt_f32_f16: vector(f32, [f16]) encoding VOP1 + 0x0b means |x| converted(x, f32, mode());
instruction v_cvt_f32_f64: vector(f32, [f64]) encoding VOP1 + 0x0f means |x| converted(x, f32, mode());
instruction v_cvt_f64_f32: vector(f64, [f32]) encoding VOP1 + 0x10 means |x| converted(x, f64, mode());

op packed_toward_zero(a: f32, b: f32, const modes: u32) -> u32 early means {
    let word = truncated_halves(a, b);
    pack_pair(for (i, x) in [(0, a), (1, b)] { with_nan(exact_output(half(word, i), modes), converted_nan(x, f16)) })
};

simplify plain_pack: packed_toward_zero(a, b, modes) when keeps_output_denormals(f16, modes) relaxes nan_payloads
    => truncated_halves(a, b);

instruction v_cvt_pkrtz_f16_f32: vector(u32, [f32, f32]) encoding VOP2 + 0x2f
    means |a, b| packed_toward_zero(a, b, mode());
instruction v_pack_b32_f16: vector(u32, [f16, f16]) encoding on_rdna(VOP3 + 0x311)
    means |a, b| pack_halves(unary_result(float_input(a), a), unary_result(float_input(b), b));

// From integers.

fn rounded_int(x, t, signed) = from_int(x, t, signed, rounding(t));
fn from_byte(word, index) = from_int(word[8 * index..8 * index + 8], f32, false);

instruction v_cvt_f32_i32: vector(f32, [u32]) encoding VOP1 + 0x05 means |x| rounded_int(x, f32, true);
instruction v_cvt_f32_u32: vector(f32, [u32]) encoding VOP1 + 0x06 means |x| rounded_int(x, f32, false);
instruction v_cvt_f64_i32: vector(f64, [u32]) encoding VOP1 + 0x04 means |x| from_int(x, f64, true);
instruction v_cvt_f64_u32: vector(f64, [u32]) encoding VOP1 + 0x16 means |x| from_int(x, f64, false);
instruction v_cvt_f16_i16: vector(f16, [u16]) encoding on_rdna(VOP1 + 0x51) means |x| rounded_int(x, f16, true);
instruction v_cvt_f16_u16: vector(f16, [u16]) encoding on_rdna(VOP1 + 0x50)
    means |x| largest_if(fp16_overflow(), rounded_int(x, f16, false));
instruction v_cvt_f32_ubyte0: vector(f32, [u32]) encoding VOP1 + 0x11 means |x| from_byte(x, 0);
instruction v_cvt_f32_ubyte1: vector(f32, [u32]) encoding VOP1 + 0x12 means |x| from_byte(x, 1);
instruction v_cvt_f32_ubyte2: vector(f32, [u32]) encoding VOP1 + 0x13 means |x| from_byte(x, 2);
instruction v_cvt_f32_ubyte3: vector(f32, [u32]) encoding VOP1 + 0x14 means |x| from_byte(x, 3);
instruction v_cvt_off_f32_i4: vector(f32, [u32]) encoding VOP1 + 0x0e
    means |x| fmul(from_int(sign_extend(x, 4), f32, true), f32(0.0625));

// To integers. All of these saturate.

instruction v_cvt_i32_f32: vector(u32, [f32]) encoding VOP1 + 0x08 means |x| to_int(x, u32, true);
instruction v_cvt_u32_f32: vector(u32, [f32]) encoding VOP1 + 0x07 means |x| to_int(x, u32, false);
instruction v_cvt_i32_f64: vector(u32, [f64]) encoding VOP1 + 0x03 means |x| to_int(x, u32, true);
instruction v_cvt_u32_f64: vector(u32, [f64]) encoding VOP1 + 0x15 means |x| to_int(x, u32, false);
instruction v_cvt_i16_f16: vector(u16, [f16]) encoding on_rdna(VOP1 + 0x53) means |x| to_int(x, u16, true);
instruction v_cvt_u16_f16: vector(u16, [f16]) encoding on_rdna(VOP1 + 0x52) means |x| to_int(x, u16, false);

/// Here a NaN counts as the infinity of its sign.
fn floor_to_int(x, ties_up) {
    let floor = round_to_integer(float_input(x), .down);
    let whole = to_int(floor, u32, true) + u32(ties_up && fle(f32(0.5), fadd(float_input(x), fneg(floor))));
    if is_nan(x) { integer_limit(u32, true, is_negative(x)) } else { whole }
}

instruction v_cvt_rpi_i32_f32: vector(u32, [f32]) encoding VOP1 + 0x0c means |x| floor_to_int(x, true);
instruction v_cvt_flr_i32_f32: vector(u32, [f32]) encoding VOP1 + 0x0d means |x| floor_to_int(x, false);

fn with_byte_of(x, index, word) {
    let byte = umin(to_int(round_to_integer(float_input(x), rounding(f32)), u32, false), 255);
    let shift = (index & 3) * 8;
    word & !(u32(255) << shift) | byte << shift
}

instruction v_cvt_pk_u8_f32: vector(u32, [f32, u32, u32]) encoding VOP3 + 0x15e
    means |x, index, word| with_byte_of(x, index, word);
instruction v_cvt_pkaccum_u8_f32: vector(u32, [f32, u32, accumulator(u32)]) encoding on_gcn(VOP2 + 0x2c)
    means |x, index, word| with_byte_of(x, index, word);

// To normalised integers, rounding to nearest even in any mode.

/// Beside 1.5 * 2^23 the last place is worth 1, so the sum rounds the product once and leaves it in the low bits.
fn normalised(x, signed) {
    let single = convert(float_input(x), f32);
    let bounded = if !signed { saturate(single) }
        else if is_nan(single) { f32(0.0) }
        else { fmin(fmax(single, f32(-1.0)), f32(1.0)) };
    bits(fma(bounded, f32(if signed { 32767.0 } else { 65535.0 }), f32(12582912.0))) & 0xffff
}

fn normalised_pair(a, b, signed) = normalised(a, signed) | normalised(b, signed) << 16;

instruction v_cvt_norm_i16_f16: vector(u16, [f16]) encoding on_rdna(VOP1 + 0x63) means |x| u16(normalised(x, true));
instruction v_cvt_norm_u16_f16: vector(u16, [f16]) encoding on_rdna(VOP1 + 0x64) means |x| u16(normalised(x, false));
instruction v_cvt_pknorm_i16_f16: vector(u32, [f16, f16]) encoding on_rdna(VOP3 + 0x312)
    means |a, b| normalised_pair(a, b, true);
instruction v_cvt_pknorm_u16_f16: vector(u32, [f16, f16]) encoding on_rdna(VOP3 + 0x313)
    means |a, b| normalised_pair(a, b, false);
instruction v_cvt_pknorm_i16_f32: vector(u32, [f32, f32]) encoding [on_gcn(VOP2 + 0x2d), on_rdna(VOP3 + 0x368)]
    means |a, b| normalised_pair(a, b, true);
instruction v_cvt_pknorm_u16_f32: vector(u32, [f32, f32]) encoding [on_gcn(VOP2 + 0x2e), on_rdna(VOP3 + 0x369)]
    means |a, b| normalised_pair(a, b, false);
