// Integer sums, products and extremes in each lane. `clamp` saturates those that it changes; the others ignore it.
dialect amd;

/// `x` in twice its width. Arithmetic on 16 bits is done on words, which every host has.
fn doubled_width(x, is_signed) =
    if width(x) == 16 { if is_signed { sign_extend(u32(x), 16) } else { u32(x) } }
    else if is_signed { sext(x, u64) }
    else { u64(x) };

/// The number of `size` bits that is nearest to `x`, in the type of `x`.
fn saturated_to(x, size, is_signed) =
    if is_signed { smax(smin(x, low_mask(size - 1)), -(1 << size - 1)) } else { umin(x, low_mask(size)) };

/// `function` of some integers, each widened, as the type of the last.
fn exactly(function, terms, is_signed, clamp) {
    let t = type_of(terms[count(terms) - 1]);
    let wide = function(for x in terms { doubled_width(x, is_signed) });
    t(if clamp { saturated_to(wide, width(t), is_signed) } else { wide })
}

fn sum_of(terms) = fold(terms, add);
fn difference_of(terms) = terms[0] - terms[1];
fn product_plus(terms) = terms[0] * terms[1] + terms[2];

/// Without `clamp`, the sign makes no difference.
fn integer_sum(a, b, is_signed, clamp) =
    if !clamp { type_of(a)(u32(a) + u32(b)) }
    else if is_signed || width(a) == 16 { exactly(sum_of, [a, b], is_signed, true) }
    else { umin(a, !b) + b };

fn integer_difference(a, b, is_signed, clamp) =
    if !clamp { type_of(a)(u32(a) - u32(b)) }
    else if is_signed { exactly(difference_of, [a, b], true, true) }
    else { type_of(a)(umax(u32(a), u32(b)) - u32(b)) };

instruction v_add_nc_u32: vector(u32, [u32, u32]) encoding on_rdna(VOP2 + 0x25)
    means |a, b| if clamp { integer_sum(a, b, false, true) } else { a + b };
instruction v_sub_nc_u32: vector(u32, [u32, u32]) encoding on_rdna(VOP2 + 0x26)
    means |a, b| integer_difference(a, b, false, clamp);
instruction v_subrev_nc_u32: vector(u32, [u32, u32]) encoding on_rdna(VOP2 + 0x27)
    means |b, a| integer_difference(a, b, false, clamp);
instruction v_add_nc_i32: vector(u32, [u32, u32]) encoding on_rdna(VOP3 + 0x37f)
    means |a, b| integer_sum(a, b, true, clamp);
instruction v_sub_nc_i32: vector(u32, [u32, u32]) encoding on_rdna(VOP3 + 0x376)
    means |a, b| integer_difference(a, b, true, clamp);
instruction v_add3_u32: vector(u32, [u32, u32, u32]) encoding on_rdna(VOP3 + 0x36d) means |a, b, c| a + b + c;
instruction v_xad_u32: vector(u32, [u32, u32, u32]) encoding on_rdna(VOP3 + 0x345) means |a, b, c| (a ^ b) + c;
instruction v_lshl_add_u32: vector(u32, [u32, u32, u32]) encoding on_rdna(VOP3 + 0x346)
    means |a, n, c| (a << (n & 31)) + c;
instruction v_add_lshl_u32: vector(u32, [u32, u32, u32]) encoding on_rdna(VOP3 + 0x347)
    means |a, b, n| (a + b) << (n & 31);

// Carries and borrows, in the shapes from which rules recover a 64-bit sum or difference.

const CARRYING = with_mask(u32);

fn carrying_sum(a, b, carry_in, clamp) {
    let (sum, carried) = (a + b + u32(carry_in), carry(a, b, carry_in));
    (if clamp && carried { !u32(0) } else { sum }, carried)
}

fn borrowing_difference(a, b, borrow_in, clamp) {
    let (difference, borrowed) = (a - b - u32(borrow_in), if borrow_in { a <= b } else { a < b });
    (if clamp && borrowed { u32(0) } else { difference }, borrowed)
}

instruction v_add_i32: vector(CARRYING, [u32, u32]) encoding on_gcn(VOP2 + 0x25)
    means |a, b| carrying_sum(a, b, false, false);
instruction v_sub_i32: vector(CARRYING, [u32, u32]) encoding on_gcn(VOP2 + 0x26)
    means |a, b| borrowing_difference(a, b, false, false);
instruction v_subrev_i32: vector(CARRYING, [u32, u32]) encoding on_gcn(VOP2 + 0x27)
    means |b, a| borrowing_difference(a, b, false, false);
instruction v_addc_u32: vector(CARRYING, [u32, u32, MASK]) encoding on_gcn(VOP2 + 0x28)
    means |a, b, c| carrying_sum(a, b, c, false);
instruction v_subb_u32: vector(CARRYING, [u32, u32, MASK]) encoding on_gcn(VOP2 + 0x29)
    means |a, b, c| borrowing_difference(a, b, c, false);
instruction v_subbrev_u32: vector(CARRYING, [u32, u32, MASK]) encoding on_gcn(VOP2 + 0x2a)
    means |b, a, c| borrowing_difference(a, b, c, false);

instruction v_add_co_u32: vector(CARRYING, [u32, u32]) encoding on_rdna(VOP3 + 0x30f)
    means |a, b| carrying_sum(a, b, false, clamp);
instruction v_sub_co_u32: vector(CARRYING, [u32, u32]) encoding on_rdna(VOP3 + 0x310)
    means |a, b| borrowing_difference(a, b, false, clamp);
instruction v_subrev_co_u32: vector(CARRYING, [u32, u32]) encoding on_rdna(VOP3 + 0x319)
    means |b, a| borrowing_difference(a, b, false, clamp);
instruction v_add_co_ci_u32: vector(CARRYING, [u32, u32, MASK]) encoding on_rdna(VOP2 + 0x28)
    means |a, b, c| carrying_sum(a, b, c, clamp);
instruction v_sub_co_ci_u32: vector(CARRYING, [u32, u32, MASK]) encoding on_rdna(VOP2 + 0x29)
    means |a, b, c| borrowing_difference(a, b, c, clamp);
instruction v_subrev_co_ci_u32: vector(CARRYING, [u32, u32, MASK]) encoding on_rdna(VOP2 + 0x2a)
    means |b, a, c| borrowing_difference(a, b, c, clamp);

// Products

fn low_24(x, is_signed) = if is_signed { sign_extend(x, 24) } else { x & 0xffffff };

fn multiply_add(a, b, c, is_signed, clamp) =
    if clamp { exactly(product_plus, [a, b, c], is_signed, true) } else { type_of(c)(u32(a) * u32(b) + u32(c)) };
fn multiply_add_24(a, b, c, is_signed, clamp) =
    multiply_add(low_24(a, is_signed), low_24(b, is_signed), c, is_signed, clamp);

instruction v_mul_i32_i24: vector(u32, [u32, u32]) encoding VOP2 + 0x09
    means |a, b| multiply_add_24(a, b, u32(0), true, clamp);
instruction v_mul_u32_u24: vector(u32, [u32, u32]) encoding VOP2 + 0x0b
    means |a, b| multiply_add_24(a, b, u32(0), false, clamp);
instruction v_mad_i32_i24: vector(u32, [u32, u32, u32]) encoding VOP3 + 0x142
    means |a, b, c| multiply_add_24(a, b, c, true, clamp);
instruction v_mad_u32_u24: vector(u32, [u32, u32, u32]) encoding VOP3 + 0x143
    means |a, b, c| multiply_add_24(a, b, c, false, clamp);
instruction v_mul_hi_i32_i24: vector(u32, [u32, u32]) encoding VOP2 + 0x0a
    means |a, b| high_product(low_24(a, true), low_24(b, true), true);
instruction v_mul_hi_u32_u24: vector(u32, [u32, u32]) encoding VOP2 + 0x0c
    means |a, b| high_product(low_24(a, false), low_24(b, false), false);

instruction v_mul_lo_u32: vector(u32, [u32, u32]) encoding VOP3 + 0x169 means |a, b| a * b;
instruction v_mul_lo_i32: vector(u32, [u32, u32]) encoding before_rdna2(VOP3 + 0x16b) means |a, b| a * b;
instruction v_mul_hi_u32: vector(u32, [u32, u32]) encoding VOP3 + 0x16a means |a, b| high_product(a, b, false);
instruction v_mul_hi_i32: vector(u32, [u32, u32]) encoding VOP3 + 0x16c means |a, b| high_product(a, b, true);

// The mask of these two gets bit 64 of the exact sum.

instruction v_mad_u64_u32: vector(with_mask(u64), [u32, u32, u64]) encoding VOP3 + 0x176
    means |a, b, c| {
        let sum = u64(a) * u64(b) + c;
        (if clamp && sum < c { !u64(0) } else { sum }, sum < c)
    };

instruction v_mad_i64_i32: vector(with_mask(u64), [u32, u32, I64]) encoding VOP3 + 0x177
    means |a, b, c| {
        let product = sext(a, u64) * sext(b, u64);
        let sum = product + c;
        let negative = slt(product & c | (product ^ c) & sum, 0);
        let limit = if clamp { select(negative, u64(1 << 63), u64(low_mask(63))) };
        (if clamp && negative != slt(sum, 0) { limit } else { sum }, negative)
    };

// Extremes

fn least(list, is_signed) = fold(list, if is_signed { smin } else { umin });
fn greatest(list, is_signed) = fold(list, if is_signed { smax } else { umax });
fn median(list, is_signed) {
    let pair = list[0..2];
    greatest([least(pair, is_signed), least([greatest(pair, is_signed), list[2]], is_signed)], is_signed)
}

instruction v_min_i32: vector(u32, [u32, u32]) encoding VOP2 + 0x11 means |a, b| smin(a, b);
instruction v_max_i32: vector(u32, [u32, u32]) encoding VOP2 + 0x12 means |a, b| smax(a, b);
instruction v_min_u32: vector(u32, [u32, u32]) encoding VOP2 + 0x13 means |a, b| umin(a, b);
instruction v_max_u32: vector(u32, [u32, u32]) encoding VOP2 + 0x14 means |a, b| umax(a, b);
instruction v_min3_i32: vector(u32, [u32, u32, u32]) encoding VOP3 + 0x152 means |a, b, c| least([a, b, c], true);
instruction v_min3_u32: vector(u32, [u32, u32, u32]) encoding VOP3 + 0x153 means |a, b, c| least([a, b, c], false);
instruction v_max3_i32: vector(u32, [u32, u32, u32]) encoding VOP3 + 0x155 means |a, b, c| greatest([a, b, c], true);
instruction v_max3_u32: vector(u32, [u32, u32, u32]) encoding VOP3 + 0x156 means |a, b, c| greatest([a, b, c], false);
instruction v_med3_i32: vector(u32, [u32, u32, u32]) encoding VOP3 + 0x158 means |a, b, c| median([a, b, c], true);
instruction v_med3_u32: vector(u32, [u32, u32, u32]) encoding VOP3 + 0x159 means |a, b, c| median([a, b, c], false);

// Comparisons. The opcode's low three bits ask for less, equal and greater.

fn integer_test(code) = ["f", "lt", "eq", "le", "gt", "ne", "ge", "t"][code & 7];

fn integers_compare(code, a, b, is_signed) {
    let less = if is_signed { slt } else { ult };
    match code & 7 {
        2 => a == b,
        5 => a != b,
        4 => less(b, a),
        1 => less(a, b),
        3 => !less(b, a),
        6 => !less(a, b),
        0 => false,
        7 => true,
    }
}

/// The opcodes of some tests from `first`, for `v_cmp` and `v_cmpx`.
fn integer_compares(first, tests) = flatten(for test in tests { [VOPC + first + test, VOPC + first + 0x10 + test] });

instruction v_cmp_i32: compare([u32, u32]) encoding integer_compares(0x80, 0..8)
    syntax "{integer_test(code)}_i32" means |a, b| integers_compare(code, a, b, true);
instruction v_cmp_u32: compare([u32, u32]) encoding integer_compares(0xc0, 0..8)
    syntax "{integer_test(code)}_u32" means |a, b| integers_compare(code, a, b, false);
instruction v_cmp_i64: compare([I64, I64]) encoding integer_compares(0xa0, 0..8)
    syntax "{integer_test(code)}_i64" means |a, b| integers_compare(code, a, b, true);
instruction v_cmp_u64: compare([u64, u64]) encoding integer_compares(0xe0, 0..8)
    syntax "{integer_test(code)}_u64" means |a, b| integers_compare(code, a, b, false);
instruction v_cmp_i16: compare([u16, u16]) encoding on_rdna(integer_compares(0x88, 1..7))
    syntax "{integer_test(code)}_i16"
    means |a, b| integers_compare(code, doubled_width(a, true), doubled_width(b, true), true);
instruction v_cmp_u16: compare([u16, u16]) encoding on_rdna(integer_compares(0xa8, 1..7))
    syntax "{integer_test(code)}_u16" means |a, b| integers_compare(code, u32(a), u32(b), false);
