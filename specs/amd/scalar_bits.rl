// Scalar shifts, fields and bit counts.
dialect amd;

fn shift_count(x, n) = n & width(x) - 1;

instruction s_lshl_b32: scalar_arithmetic() encoding SOP2 + 0x1e means |a, n| tested(a << shift_count(a, n));
instruction s_lshl_b64: scalar_binary(u64, u64, u32) encoding SOP2 + 0x1f means |a, n| tested(a << shift_count(a, n));
instruction s_lshr_b32: scalar_arithmetic() encoding SOP2 + 0x20 means |a, n| tested(a >> shift_count(a, n));
instruction s_lshr_b64: scalar_binary(u64, u64, u32) encoding SOP2 + 0x21 means |a, n| tested(a >> shift_count(a, n));
instruction s_ashr_i32: scalar_arithmetic() encoding SOP2 + 0x22 means |a, n| tested(sar(a, shift_count(a, n)));
instruction s_ashr_i64: scalar_binary(u64, .i64, u32) encoding SOP2 + 0x23
    means |a, n| tested(sar(a, shift_count(a, n)));

fn ones_below(t, n) = !(!zero(t) << n);
fn scalar_field_mask(t, size, first) = ones_below(t, shift_count(t, size)) << shift_count(t, first);

/// `place` has the field's first bit, and from bit 16 its size. A field may reach past the top.
fn unsigned_scalar_field(a, place) = tested(a >> shift_count(a, place) & ones_below(type_of(a), place[16..23]));
fn signed_scalar_field(a, place) {
    let spare = width(a) - umin(place[16..23], width(a));
    tested(sar(sar(a, shift_count(a, place)) << spare, spare))
}

instruction s_bfm_b32: scalar_arithmetic() encoding SOP2 + 0x24 means |n, at| scalar_field_mask(u32, n, at);
instruction s_bfm_b64: scalar_binary(u64, u32, u32) encoding SOP2 + 0x25 means |n, at| scalar_field_mask(u64, n, at);
instruction s_bfe_u32: scalar_arithmetic() encoding SOP2 + 0x27 means |a, at| unsigned_scalar_field(a, at);
instruction s_bfe_i32: scalar_arithmetic() encoding SOP2 + 0x28 means |a, at| signed_scalar_field(a, at);
instruction s_bfe_u64: scalar_binary(u64, u64, u32) encoding SOP2 + 0x29 means |a, at| unsigned_scalar_field(a, at);
instruction s_bfe_i64: scalar_binary(u64, .i64, u32) encoding SOP2 + 0x2a means |a, at| signed_scalar_field(a, at);
instruction s_pack_ll_b32_b16: scalar_arithmetic() encoding on_rdna(SOP2 + 0x32) means |a, b| a & 0xffff | b << 16;
instruction s_pack_lh_b32_b16: scalar_arithmetic() encoding on_rdna(SOP2 + 0x33)
    means |a, b| a & 0xffff | b & 0xffff0000;
instruction s_pack_hh_b32_b16: scalar_arithmetic() encoding on_rdna(SOP2 + 0x34) means |a, b| a >> 16 | b & 0xffff0000;
instruction s_sext_i32_i8: scalar_unary(u32, u32) encoding SOP1 + 0x19 means |a| sign_extend(a, 8);
instruction s_sext_i32_i16: scalar_unary(u32, u32) encoding SOP1 + 0x1a means |a| sign_extend(a, 16);

format scalar_bit_update(t, d = scalar_dest(t), n = first_scalar(u32))
    syntax "{mnemonic()} {d}, {n}"
    means d.write(body([d.read(), t(1) << shift_count(t, n.read())]));

instruction s_bitset0_b32: scalar_bit_update(u32) encoding SOP1 + 0x1b means |d, bit| d & !bit;
instruction s_bitset0_b64: scalar_bit_update(u64) encoding SOP1 + 0x1c means |d, bit| d & !bit;
instruction s_bitset1_b32: scalar_bit_update(u32) encoding SOP1 + 0x1d means |d, bit| d | bit;
instruction s_bitset1_b64: scalar_bit_update(u64) encoding SOP1 + 0x1e means |d, bit| d | bit;

// Searches give -1 where there is no such bit.

fn scalar_ones(a) = tested(fold(for word in to_words(a) { count_ones(word) }, add));
fn scalar_first_one(a) = first_in(to_words(a));
fn scalar_leading_zeros(a) = select(a == 0, u32(0xffffffff), leading_zeros(a));
fn scalar_leading_signs(a) = scalar_leading_zeros(a ^ sar(a, width(a) - 1));

instruction s_brev_b32: scalar_unary(u32, u32) encoding SOP1 + 0x0b means |a| reverse_bits(a);
instruction s_brev_b64: scalar_unary(u64, u64) encoding SOP1 + 0x0c
    means |a| join(reverse_bits(high(a)), reverse_bits(low(a)));
instruction s_bcnt0_i32_b32: scalar_unary(u32, u32) encoding SOP1 + 0x0d means |a| scalar_ones(!a);
instruction s_bcnt0_i32_b64: scalar_unary(u32, u64) encoding SOP1 + 0x0e means |a| scalar_ones(!a);
instruction s_bcnt1_i32_b32: scalar_unary(u32, u32) encoding SOP1 + 0x0f means |a| scalar_ones(a);
instruction s_bcnt1_i32_b64: scalar_unary(u32, u64) encoding SOP1 + 0x10 means |a| scalar_ones(a);
instruction s_ff0_i32_b32: scalar_unary(u32, u32) encoding SOP1 + 0x11 means |a| scalar_first_one(!a);
instruction s_ff0_i32_b64: scalar_unary(u32, u64) encoding SOP1 + 0x12 means |a| scalar_first_one(!a);
instruction s_ff1_i32_b32: scalar_unary(u32, u32) encoding SOP1 + 0x13 means |a| scalar_first_one(a);
instruction s_ff1_i32_b64: scalar_unary(u32, u64) encoding SOP1 + 0x14 means |a| scalar_first_one(a);
instruction s_flbit_i32_b32: scalar_unary(u32, u32) encoding SOP1 + 0x15 means |a| scalar_leading_zeros(a);
instruction s_flbit_i32_b64: scalar_unary(u32, u64) encoding SOP1 + 0x16 means |a| scalar_leading_zeros(a);
instruction s_flbit_i32: scalar_unary(u32, u32) encoding SOP1 + 0x17 means |a| scalar_leading_signs(a);
instruction s_flbit_i32_i64: scalar_unary(u32, .i64) encoding SOP1 + 0x18 means |a| scalar_leading_signs(a);

/// A bit for each group of four in which one is set.
fn quad_mask(word) {
    let mut gathered = occupied_quads(word);
    for (gap, kept) in [(3, 0x03030303), (6, 0x000f000f), (12, 0xff)] {
        gathered = (gathered | gathered >> gap) & kept;
    }
    gathered
}

/// Each of 16 bits twice.
fn doubled_bits(half_word) {
    let mut spread = half_word;
    for (gap, kept) in [(8, 0x00ff00ff), (4, 0x0f0f0f0f), (2, 0x33333333), (1, 0x55555555)] {
        spread = (spread | spread << gap) & kept;
    }
    spread * 3
}

instruction s_quadmask_b32: scalar_unary(u32, u32) encoding SOP1 + 0x2c means |a| tested(quad_mask(a));
instruction s_quadmask_b64: scalar_unary(u64, u64) encoding SOP1 + 0x2d
    means |a| u64(tested(quad_mask(low(a)) | quad_mask(high(a)) << 8));
instruction s_bitreplicate_b64_b32: scalar_unary(u64, u32) encoding on_rdna(SOP1 + 0x3b)
    means |a| join(doubled_bits(a & 0xffff), doubled_bits(a >> 16));
