// Integers of 16 bits and fewer: alone, packed, and summed across a word.
dialect amd;

fn shifted_half(shift, n, a) = u16(shift(doubled_width(a, shift == sar), u32(n) & 15));
/// `least`, `greatest` or `median`.
fn chosen_half(choose, list, is_signed) = u16(choose(for x in list { doubled_width(x, is_signed) }, is_signed));

instruction v_add_nc_u16: vector(u16, [u16, u16]) encoding on_rdna(VOP3 + 0x303)
    means |a, b| integer_sum(a, b, false, clamp);
instruction v_sub_nc_u16: vector(u16, [u16, u16]) encoding on_rdna(VOP3 + 0x304)
    means |a, b| integer_difference(a, b, false, clamp);
instruction v_add_nc_i16: vector(u16, [u16, u16]) encoding on_rdna(VOP3 + 0x30d)
    means |a, b| integer_sum(a, b, true, clamp);
instruction v_sub_nc_i16: vector(u16, [u16, u16]) encoding on_rdna(VOP3 + 0x30e)
    means |a, b| integer_difference(a, b, true, clamp);
instruction v_mul_lo_u16: vector(u16, [u16, u16]) encoding on_rdna(VOP3 + 0x305) means |a, b| u16(u32(a) * u32(b));
instruction v_mad_u16: vector(u16, [u16, u16, u16]) encoding on_rdna(VOP3 + 0x340)
    means |a, b, c| multiply_add(a, b, c, false, clamp);
instruction v_mad_i16: vector(u16, [u16, u16, u16]) encoding on_rdna(VOP3 + 0x35e)
    means |a, b, c| multiply_add(a, b, c, true, clamp);
instruction v_mad_u32_u16: vector(u32, [u16, u16, u32]) encoding on_rdna(VOP3 + 0x373)
    means |a, b, c| multiply_add(u32(a), u32(b), c, false, clamp);
instruction v_mad_i32_i16: vector(u32, [u16, u16, u32]) encoding on_rdna(VOP3 + 0x375)
    means |a, b, c| multiply_add(doubled_width(a, true), doubled_width(b, true), c, true, clamp);

instruction v_lshlrev_b16: vector(u16, [u16, u16]) encoding on_rdna(VOP3 + 0x314) means |n, a| shifted_half(shl, n, a);
instruction v_lshrrev_b16: vector(u16, [u16, u16]) encoding on_rdna(VOP3 + 0x307) means |n, a| shifted_half(shr, n, a);
instruction v_ashrrev_i16: vector(u16, [u16, u16]) encoding on_rdna(VOP3 + 0x308) means |n, a| shifted_half(sar, n, a);

instruction v_max_u16: vector(u16, [u16, u16]) encoding on_rdna(VOP3 + 0x309)
    means |a, b| chosen_half(greatest, [a, b], false);
instruction v_max_i16: vector(u16, [u16, u16]) encoding on_rdna(VOP3 + 0x30a)
    means |a, b| chosen_half(greatest, [a, b], true);
instruction v_min_u16: vector(u16, [u16, u16]) encoding on_rdna(VOP3 + 0x30b)
    means |a, b| chosen_half(least, [a, b], false);
instruction v_min_i16: vector(u16, [u16, u16]) encoding on_rdna(VOP3 + 0x30c)
    means |a, b| chosen_half(least, [a, b], true);
instruction v_min3_i16: vector(u16, [u16, u16, u16]) encoding on_rdna(VOP3 + 0x352)
    means |a, b, c| chosen_half(least, [a, b, c], true);
instruction v_min3_u16: vector(u16, [u16, u16, u16]) encoding on_rdna(VOP3 + 0x353)
    means |a, b, c| chosen_half(least, [a, b, c], false);
instruction v_max3_i16: vector(u16, [u16, u16, u16]) encoding on_rdna(VOP3 + 0x355)
    means |a, b, c| chosen_half(greatest, [a, b, c], true);
instruction v_max3_u16: vector(u16, [u16, u16, u16]) encoding on_rdna(VOP3 + 0x356)
    means |a, b, c| chosen_half(greatest, [a, b, c], false);
instruction v_med3_i16: vector(u16, [u16, u16, u16]) encoding on_rdna(VOP3 + 0x358)
    means |a, b, c| chosen_half(median, [a, b, c], true);
instruction v_med3_u16: vector(u16, [u16, u16, u16]) encoding on_rdna(VOP3 + 0x359)
    means |a, b, c| chosen_half(median, [a, b, c], false);

// Both halves at once

instruction v_pk_mad_i16: halves(u16, 3) encoding on_rdna(VOP3P + 0x00)
    means |a, b, c| multiply_add(a, b, c, true, clamp);
instruction v_pk_mul_lo_u16: halves(u16, 2) encoding on_rdna(VOP3P + 0x01) means |a, b| u16(u32(a) * u32(b));
instruction v_pk_add_i16: halves(u16, 2) encoding on_rdna(VOP3P + 0x02) means |a, b| integer_sum(a, b, true, clamp);
instruction v_pk_sub_i16: halves(u16, 2) encoding on_rdna(VOP3P + 0x03)
    means |a, b| integer_difference(a, b, true, clamp);
instruction v_pk_lshlrev_b16: halves(u16, 2) encoding on_rdna(VOP3P + 0x04) means |n, a| shifted_half(shl, n, a);
instruction v_pk_lshrrev_b16: halves(u16, 2) encoding on_rdna(VOP3P + 0x05) means |n, a| shifted_half(shr, n, a);
instruction v_pk_ashrrev_i16: halves(u16, 2) encoding on_rdna(VOP3P + 0x06) means |n, a| shifted_half(sar, n, a);
instruction v_pk_max_i16: halves(u16, 2) encoding on_rdna(VOP3P + 0x07)
    means |a, b| chosen_half(greatest, [a, b], true);
instruction v_pk_min_i16: halves(u16, 2) encoding on_rdna(VOP3P + 0x08) means |a, b| chosen_half(least, [a, b], true);
instruction v_pk_mad_u16: halves(u16, 3) encoding on_rdna(VOP3P + 0x09)
    means |a, b, c| multiply_add(a, b, c, false, clamp);
instruction v_pk_add_u16: halves(u16, 2) encoding on_rdna(VOP3P + 0x0a) means |a, b| integer_sum(a, b, false, clamp);
instruction v_pk_sub_u16: halves(u16, 2) encoding on_rdna(VOP3P + 0x0b)
    means |a, b| integer_difference(a, b, false, clamp);
instruction v_pk_max_u16: halves(u16, 2) encoding on_rdna(VOP3P + 0x0c)
    means |a, b| chosen_half(greatest, [a, b], false);
instruction v_pk_min_u16: halves(u16, 2) encoding on_rdna(VOP3P + 0x0d) means |a, b| chosen_half(least, [a, b], false);

// Packs

/// The fields of `size` bits in a word, lowest first, each as a word.
fn word_fields(word, size, is_signed = false) = for i in 0..32 / size { field_of(word, size * i, size, is_signed) };
fn joined_fields(fields, size) = fold(for i in 0..count(fields) { fields[i][0..size] << size * i }, or);

instruction v_cvt_pk_u16_u32: vector(u32, [u32, u32]) encoding if rdna() { VOP3 + 0x36a } else { VOP2 + 0x30 }
    means |a, b| joined_fields(for x in [a, b] { saturated_to(x, 16, false) }, 16);
instruction v_cvt_pk_i16_i32: vector(u32, [u32, u32]) encoding if rdna() { VOP3 + 0x36b } else { VOP2 + 0x31 }
    means |a, b| joined_fields(for x in [a, b] { saturated_to(x, 16, true) }, 16);
instruction v_sat_pk_u8_i16: vector(u32, [u32]) encoding on_rdna(VOP1 + 0x62)
    means |a| joined_fields(for x in word_fields(a, 16, true) { smin(smax(x, 0), 255) }, 8);

/// The mean of each pair of bytes, rounded up where the third's lowest bit is set.
instruction v_lerp_u8: vector(u32, [u32, u32, u32]) encoding VOP3 + 0x14d
    means |a, b, c| (a & b) + ((a ^ b) >> 1 & 0x7f7f7f7f) + ((a ^ b) & c & 0x01010101);

// Dot products. Only the whole sum saturates.

fn integer_dot(left, right, addend, is_signed, clamp) {
    let terms = (for i in 0..count(left) { left[i] * right[i] }) ++ [addend];
    if clamp { exactly(sum_of, terms, is_signed, true) } else { sum_of(terms) }
}

fn halves_dot(a, b, c, is_signed, clamp) = integer_dot(
    for x in a { doubled_width(x, is_signed) }, for x in b { doubled_width(x, is_signed) }, c, is_signed, clamp);
fn fields_dot(a, b, c, size, is_signed, clamp) =
    integer_dot(word_fields(a, size, is_signed), word_fields(b, size, is_signed), c, is_signed, clamp);

instruction v_dot2_i32_i16: dot(u16, u32) encoding on_rdna2(VOP3P + 0x14)
    means |a, b, c| halves_dot(a, b, c, true, clamp);
instruction v_dot2_u32_u16: dot(u16, u32) encoding on_rdna2(VOP3P + 0x15)
    means |a, b, c| halves_dot(a, b, c, false, clamp);
instruction v_dot4_i32_i8: dot(u32, u32) encoding on_rdna2(VOP3P + 0x16)
    means |a, b, c| fields_dot(a, b, c, 8, true, clamp);
instruction v_dot4_u32_u8: dot(u32, u32) encoding on_rdna2(VOP3P + 0x17)
    means |a, b, c| fields_dot(a, b, c, 8, false, clamp);
instruction v_dot8_i32_i4: dot(u32, u32) encoding on_rdna2(VOP3P + 0x18)
    means |a, b, c| fields_dot(a, b, c, 4, true, clamp);
instruction v_dot8_u32_u4: dot(u32, u32) encoding on_rdna2(VOP3P + 0x19)
    means |a, b, c| fields_dot(a, b, c, 4, false, clamp);
instruction v_dot4c_i32_i8: vector(u32, [u32, u32, accumulator(u32)]) encoding on_rdna2(VOP2 + 0x0d) when !inst[31]
    syntax ONE_FORM
    means |a, b, c| fields_dot(a, b, c, 8, true, false);

// Sums of absolute differences. The masked ones leave out each byte where the second source, the reference, is zero.

fn distances(a, b, size, masked) {
    let (left, right) = (word_fields(a, size), word_fields(b, size));
    sum_of(for i in 0..count(left) {
        if masked && right[i] == 0 { u32(0) } else { umax(left[i], right[i]) - umin(left[i], right[i]) }
    })
}

instruction v_sad_u8: vector(u32, [u32, u32, u32]) encoding VOP3 + 0x15a
    means |a, b, c| integer_sum(distances(a, b, 8, false), c, false, clamp);
instruction v_sad_hi_u8: vector(u32, [u32, u32, u32]) encoding VOP3 + 0x15b
    means |a, b, c| integer_sum(distances(a, b, 8, false) << 16, c, false, clamp);
instruction v_sad_u16: vector(u32, [u32, u32, u32]) encoding VOP3 + 0x15c
    means |a, b, c| integer_sum(distances(a, b, 16, false), c, false, clamp);
instruction v_sad_u32: vector(u32, [u32, u32, u32]) encoding VOP3 + 0x15d
    means |a, b, c| integer_sum(distances(a, b, 32, false), c, false, clamp);
instruction v_msad_u8: vector(u32, [u32, u32, u32]) encoding VOP3 + 0x171
    means |a, b, c| integer_sum(distances(a, b, 8, true), c, false, clamp);

/// Each of four addends gains the distance of `b` from the word that starts one byte further into `a`.
fn sliding_distances(a, b, addends, masked, clamp) = for i in 0..4 {
    let window = aligned_word(high(a), low(a), u32(8 * i));
    integer_sum(addends[i], type_of(addends[i])(distances(window, b, 8, masked)), false, clamp)
};

fn packed_sliding_distances(a, b, c, masked, clamp) {
    let sums = sliding_distances(a, b, unpack_pair(low(c), u16) ++ unpack_pair(high(c), u16), masked, clamp);
    join(pack_pair(sums[0..2]), pack_pair(sums[2..4]))
}

instruction v_qsad_pk_u16_u8: vector(u64, [u64, u32, u64]) encoding VOP3 + 0x172
    means |a, b, c| packed_sliding_distances(a, b, c, false, clamp);
instruction v_mqsad_pk_u16_u8: vector(u64, [u64, u32, u64]) encoding VOP3 + 0x173
    means |a, b, c| packed_sliding_distances(a, b, c, true, clamp);
instruction v_mqsad_u32_u8: vector(vector(u32, 4), [u64, u32, vector(u32, 4)]) encoding VOP3 + 0x175
    means |a, b, c| pack(sliding_distances(a, b, parts(c), true, clamp));
