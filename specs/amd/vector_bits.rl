// Moves, logic, shifts and bit fields in each lane.
dialect amd;

instruction v_mov_b32: vector(u32, [u32]) encoding VOP1 + 0x01 means |a| a;
instruction v_cndmask_b32: vector(u32, [SIGNABLE, SIGNABLE, MASK]) encoding VOP2 + if rdna() { 0x01 } else { 0x00 }
    means |no, yes, condition| select(condition, yes, no);

/// The hardware ignores the operands.
format idle(
    form = vector_form(),
    _operands = if is_long(form) { inst[0..8] | inst[32..59] } else { inst[0..9] | inst[17..25] },
    _extension = if form == .sdwa { inst[32..64] } else if form == .dpp || form == .dpp8 { inst[32..40] },
    lanes = if form == .dpp || form == .dpp8 { source_lanes(form) },
)
    syntax "{mnemonic()}{lanes}";

instruction v_nop: idle() encoding VOP1 + 0x00 means ();
instruction v_pipeflush: idle() encoding on_rdna(VOP1 + 0x1b) means ();
/// No exception is ever recorded.
instruction v_clrexcp: idle() encoding VOP1 + 0x41 means ();
/// A word of zeros.
instruction v_illegal: single() encoding on_rdna(VOP2 + 0x00) syntax "v_illegal" means trap();

instruction v_not_b32: vector(u32, [u32]) encoding VOP1 + 0x37 means |a| !a;
instruction v_and_b32: vector(u32, [u32, u32]) encoding VOP2 + 0x1b means |a, b| a & b;
instruction v_or_b32: vector(u32, [u32, u32]) encoding VOP2 + 0x1c means |a, b| a | b;
instruction v_xor_b32: vector(u32, [u32, u32]) encoding VOP2 + 0x1d means |a, b| a ^ b;
instruction v_xnor_b32: vector(u32, [u32, u32]) encoding on_rdna(VOP2 + 0x1e) means |a, b| !(a ^ b);
instruction v_or3_b32: vector(u32, [u32, u32, u32]) encoding on_rdna(VOP3 + 0x372) means |a, b, c| a | b | c;
instruction v_xor3_b32: vector(u32, [u32, u32, u32]) encoding on_rdna(VOP3 + 0x178) means |a, b, c| a ^ b ^ c;
instruction v_and_or_b32: vector(u32, [u32, u32, u32]) encoding on_rdna(VOP3 + 0x371) means |a, b, c| a & b | c;
instruction v_bfi_b32: vector(u32, [u32, u32, u32]) encoding VOP3 + 0x14a
    means |mask, ones, zeros| if is_const(mask) { ones & mask | zeros & !mask } else { zeros ^ (ones ^ zeros) & mask };

// Shifts. A count wraps at the width.

instruction v_lshlrev_b32: vector(u32, [u32, u32]) encoding VOP2 + 0x1a means |n, a| a << (n & 31);
instruction v_lshrrev_b32: vector(u32, [u32, u32]) encoding VOP2 + 0x16 means |n, a| a >> (n & 31);
instruction v_ashrrev_i32: vector(u32, [u32, u32]) encoding VOP2 + 0x18 means |n, a| sar(a, n & 31);
instruction v_lshl_b32: vector(u32, [u32, u32]) encoding on_gcn(VOP2 + 0x19) means |a, n| a << (n & 31);
instruction v_lshr_b32: vector(u32, [u32, u32]) encoding on_gcn(VOP2 + 0x15) means |a, n| a >> (n & 31);
instruction v_ashr_i32: vector(u32, [u32, u32]) encoding on_gcn(VOP2 + 0x17) means |a, n| sar(a, n & 31);
instruction v_lshl_or_b32: vector(u32, [u32, u32, u32]) encoding on_rdna(VOP3 + 0x36f)
    means |a, n, c| a << (n & 31) | c;

instruction v_lshlrev_b64: vector(u64, [u32, u64]) encoding on_rdna(VOP3 + 0x2ff) means |n, a| a << (n & 63);
instruction v_lshrrev_b64: vector(u64, [u32, u64]) encoding on_rdna(VOP3 + 0x300) means |n, a| a >> (n & 63);
instruction v_ashrrev_i64: vector(u64, [u32, I64]) encoding on_rdna(VOP3 + 0x301) means |n, a| sar(a, n & 63);
instruction v_lshl_b64: vector(u64, [u64, u32]) encoding on_gcn(VOP3 + 0x161) means |a, n| a << (n & 63);
instruction v_lshr_b64: vector(u64, [u64, u32]) encoding on_gcn(VOP3 + 0x162) means |a, n| a >> (n & 63);
instruction v_ashr_i64: vector(u64, [I64, u32]) encoding on_gcn(VOP3 + 0x163) means |a, n| sar(a, n & 63);

/// The word from bit `n` of `upper:lower`, for `n` below 32. Two shifts keep each count below the width.
fn aligned_word(upper, lower, n) = lower >> n | upper << 1 << (n ^ 31);

instruction v_alignbit_b32: vector(u32, [u32, u32, u16]) encoding VOP3 + 0x14e
    means |upper, lower, n| aligned_word(upper, lower, u32(n) & 31);
instruction v_alignbyte_b32: vector(u32, [u32, u32, u16]) encoding VOP3 + 0x14f
    means |upper, lower, n| aligned_word(upper, lower, (u32(n) & 3) << 3);

// Fields

instruction v_bfe_u32: vector(u32, [u32, u32, u32]) encoding VOP3 + 0x148
    means |a, first, size| a >> (first & 31) & ones_below(u32, size & 31);

/// A field that runs past the top continues with the sign.
instruction v_bfe_i32: vector(u32, [u32, u32, u32]) encoding VOP3 + 0x149
    means |a, first, size| {
        let (first, size) = (first & 31, size & 31);
        let above = 32 - umin(first + size, 32);
        if size == 0 { u32(0) } else { sar(a << (above & 31), above + first & 31) }
    };

instruction v_bfm_b32: vector(u32, [u32, u32]) encoding if rdna() { VOP3 + 0x363 } else { VOP2 + 0x1e }
    means |size, first| ones_below(u32, size & 31) << (first & 31);

/// Selectors 0 to 7 are the bytes of `upper:lower`, 8 to 11 the signs of its halves, 12 is zero and the rest are ones.
fn permuted_byte(upper, lower, selector) =
    if selector < 8 { select(selector[2], upper, lower) >> (selector & 3) * 8 & 0xff }
    else if selector < 12 { sar(select(selector[1], upper, lower) << (!selector & 1) * 16, 31) & 0xff }
    else if selector == 12 { u32(0) }
    else { u32(0xff) };

instruction v_perm_b32: vector(u32, [u32, u32, u32]) encoding on_rdna(VOP3 + 0x344)
    means |upper, lower, selectors|
        fold(for i in 0..4 { permuted_byte(upper, lower, selectors[8 * i..8 * i + 8]) << 8 * i }, or);

// Counts. A search that finds nothing gives all ones.

instruction v_bfrev_b32: vector(u32, [u32]) encoding VOP1 + 0x38 means |a| reverse_bits(a);
instruction v_ffbh_u32: vector(u32, [u32]) encoding VOP1 + 0x39 means |a| scalar_leading_zeros(a);
instruction v_ffbl_b32: vector(u32, [u32]) encoding VOP1 + 0x3a means |a| scalar_first_one(a);
instruction v_ffbh_i32: vector(u32, [u32]) encoding VOP1 + 0x3b means |a| scalar_leading_signs(a);
instruction v_bcnt_u32_b32: vector(u32, [u32, u32]) encoding if rdna() { VOP3 + 0x364 } else { VOP2 + 0x22 }
    means |a, b| count_ones(a) + b;
