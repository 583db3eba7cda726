// Scalar moves, arithmetic and comparisons.
dialect amd;

enum SignedType { i64 }

fn scalar_dest(t) = scalar_register(inst[16..23], t);
/// The type `.i64` is a `u64` whose literal keeps its sign.
fn first_scalar(t) = if t == .i64 { signed_source(inst[0..8]) } else { source(inst[0..8], t) };
fn second_scalar(t) = source(inst[8..16], t);

format scalar_unary(result, t, d = scalar_dest(result), a = first_scalar(t))
    syntax "{mnemonic()} {d}, {a}"
    means d.write(body([a.read()]));

format scalar_binary(result, left, right, d = scalar_dest(result), a = first_scalar(left), b = second_scalar(right))
    syntax "{mnemonic()} {d}, {a}, {b}"
    means d.write(body([a.read(), b.read()]));

format scalar_arithmetic(d = scalar_dest(u32), a = first_scalar(u32), b = second_scalar(u32))
    syntax "{mnemonic()} {d}, {a}, {b}"
    means d.write(body([a.read(), b.read()]));

/// Sets SCC, and gives `result`.
fn with_scc(result, condition) { SCC[0] = condition; result }
fn tested(result) = with_scc(result, result != 0);

fn signed_sum(a, b) = with_scc(a + b, slt((a + b ^ a) & (a + b ^ b), 0));
fn signed_difference(a, b) = with_scc(a - b, slt((a ^ b) & (a - b ^ a), 0));
fn scalar_absolute(a) = tested(smax(a, 0 - a));
fn shifted_sum(a, n, b) = with_scc((a << n) + b, a >> (32 - n) != 0 || carry(a << n, b, false));

instruction s_add_u32: scalar_arithmetic() encoding SOP2 + 0x00 means |a, b| with_scc(a + b, carry(a, b, false));
instruction s_sub_u32: scalar_arithmetic() encoding SOP2 + 0x01 means |a, b| with_scc(a - b, a < b);
instruction s_add_i32: scalar_arithmetic() encoding SOP2 + 0x02 means |a, b| signed_sum(a, b);
instruction s_sub_i32: scalar_arithmetic() encoding SOP2 + 0x03 means |a, b| signed_difference(a, b);
instruction s_addc_u32: scalar_arithmetic() encoding SOP2 + 0x04
    means |a, b| with_scc(a + b + u32(SCC[0]), carry(a, b, SCC[0]));
instruction s_subb_u32: scalar_arithmetic() encoding SOP2 + 0x05
    means |a, b| with_scc(a - b - u32(SCC[0]), !carry(a, !b, !SCC[0]));
instruction s_min_i32: scalar_arithmetic() encoding SOP2 + 0x06 means |a, b| with_scc(smin(a, b), slt(a, b));
instruction s_min_u32: scalar_arithmetic() encoding SOP2 + 0x07 means |a, b| with_scc(umin(a, b), a < b);
instruction s_max_i32: scalar_arithmetic() encoding SOP2 + 0x08 means |a, b| with_scc(smax(a, b), slt(b, a));
instruction s_max_u32: scalar_arithmetic() encoding SOP2 + 0x09 means |a, b| with_scc(umax(a, b), b < a);
instruction s_mul_i32: scalar_arithmetic() encoding SOP2 + 0x26 means |a, b| a * b;
instruction s_absdiff_i32: scalar_arithmetic() encoding SOP2 + 0x2c means |a, b| scalar_absolute(a - b);
instruction s_lshl1_add_u32: scalar_arithmetic() encoding on_rdna(SOP2 + 0x2e) means |a, b| shifted_sum(a, 1, b);
instruction s_lshl2_add_u32: scalar_arithmetic() encoding on_rdna(SOP2 + 0x2f) means |a, b| shifted_sum(a, 2, b);
instruction s_lshl3_add_u32: scalar_arithmetic() encoding on_rdna(SOP2 + 0x30) means |a, b| shifted_sum(a, 3, b);
instruction s_lshl4_add_u32: scalar_arithmetic() encoding on_rdna(SOP2 + 0x31) means |a, b| shifted_sum(a, 4, b);
instruction s_mul_hi_u32: scalar_arithmetic() encoding on_rdna(SOP2 + 0x35) means |a, b| high_product(a, b, false);
instruction s_mul_hi_i32: scalar_arithmetic() encoding on_rdna(SOP2 + 0x36) means |a, b| high_product(a, b, true);
instruction s_abs_i32: scalar_unary(u32, u32) encoding SOP1 + 0x34 means |a| scalar_absolute(a);

// With a constant of 16 bits.

format scalar_constant(d = scalar_dest(u32), k = inst[0..16])
    syntax "{mnemonic()} {d}, {hex(k)}"
    means d.write(body([d, u32(signed(k, 16) & 0xffffffff)]));

instruction s_movk_i32: scalar_constant() encoding SOPK + 0x00 means |_d, k| k;
instruction s_cmovk_i32: scalar_constant() encoding SOPK + 0x02 means |d, k| select(SCC[0], k, d.read());
instruction s_addk_i32: scalar_constant() encoding SOPK + 0x0f means |d, k| signed_sum(d.read(), k);
instruction s_mulk_i32: scalar_constant() encoding SOPK + 0x10 means |d, k| d.read() * k;

// Comparisons.

enum ScalarTest {
    eq_i32 "eq_i32", lg_i32 "lg_i32", gt_i32 "gt_i32", ge_i32 "ge_i32", lt_i32 "lt_i32", le_i32 "le_i32",
    eq_u32 "eq_u32", lg_u32 "lg_u32", gt_u32 "gt_u32", ge_u32 "ge_u32", lt_u32 "lt_u32", le_u32 "le_u32",
}

/// A comparison with zero may be the test of a mask.
fn words_differ(a, b) = if is_const(b[0]) && b[0] == 0 && is_const(b[count(b) - 1]) && b[count(b) - 1] == 0 {
    any_set(a)
} else {
    fold(for i in 0..count(a) { a[i] != b[i] }, or)
};

fn scalar_test(test, a, b) = match test {
    .eq_i32 | .eq_u32 => !words_differ([a], [b]),
    .lg_i32 | .lg_u32 => words_differ([a], [b]),
    .gt_i32 => slt(b, a),
    .ge_i32 => !slt(a, b),
    .lt_i32 => slt(a, b),
    .le_i32 => !slt(b, a),
    .gt_u32 => a > b,
    .ge_u32 => a >= b,
    .lt_u32 => a < b,
    .le_u32 => a <= b,
};

instruction s_cmp: single(test = ScalarTest(inst[16..20]), a = first_scalar(u32), b = second_scalar(u32))
    encoding SOPC..SOPC + 12
    syntax "s_cmp_{test} {a}, {b}"
    means { SCC[0] = scalar_test(test, a.read(), b.read()); };

instruction s_cmpk: single(test = ScalarTest(inst[23..28] - 3), a = scalar_dest(u32), k = inst[0..16])
    encoding SOPK + 3..SOPK + 15
    syntax "s_cmpk_{test} {a}, {hex(k)}"
    means { SCC[0] = scalar_test(test, a.read(), u32(if number(test) < 6 { signed(k, 16) & 0xffffffff } else { k })); };

format scalar_comparison(left, right, a = first_scalar(left), b = second_scalar(right))
    syntax "{mnemonic()} {a}, {b}"
    means { SCC[0] = body([a, b]); };

fn scalar_bit(a, n) = a.read() >> shift_count(a.read(), n.read()) & 1 != 0;

instruction s_bitcmp0_b32: scalar_comparison(u32, u32) encoding SOPC + 0x0c means |a, n| !scalar_bit(a, n);
instruction s_bitcmp1_b32: scalar_comparison(u32, u32) encoding SOPC + 0x0d means |a, n| scalar_bit(a, n);
instruction s_bitcmp0_b64: scalar_comparison(u64, u32) encoding SOPC + 0x0e means |a, n| !scalar_bit(a, n);
instruction s_bitcmp1_b64: scalar_comparison(u64, u32) encoding SOPC + 0x0f means |a, n| scalar_bit(a, n);
instruction s_cmp_eq_u64: scalar_comparison(u64, u64) encoding on_rdna(SOPC + 0x12)
    means |a, b| !words_differ(a.words(), b.words());
instruction s_cmp_lg_u64: scalar_comparison(u64, u64) encoding on_rdna(SOPC + 0x13)
    means |a, b| words_differ(a.words(), b.words());

// Moves whose register is counted from M0. A source past the registers is s0, and such a destination is dropped.

fn scalar_count() = if rdna() { 106 } else { 104 };

fn relative_range(code) = if code < scalar_count() { code..scalar_count() }
    else { fail("a move relative to M0 must start from a numbered scalar register") };

fn read_relative_scalar(code, offset) {
    let mut word = S[0];
    for index in relative_range(code) { word = select(offset == index - code, S[index], word); }
    word
}

fn write_relative_scalar(code, offset, word) {
    for index in relative_range(code) { S[index] = select(offset == index - code, word, S[index]); }
}

format relative_scalar_move(t, d = scalar_dest(t), a = first_scalar(t), to = inst[16..23], from = inst[0..8])
    syntax "{mnemonic()} {d}, {a}"
    means { body([d, a, to, from]); };

fn move_from_relative(d, from, words) = d.write_words(for i in 0..words { read_relative_scalar(from + i, S[M0]) });
fn move_to_relative(to, words) = for i in 0..count(words) { write_relative_scalar(to + i, S[M0], words[i]) };

instruction s_movrels_b32: relative_scalar_move(u32) encoding SOP1 + 0x2e
    means |d, _a, _to, from| move_from_relative(d, from, 1);
instruction s_movrels_b64: relative_scalar_move(u64) encoding SOP1 + 0x2f
    means |d, _a, _to, from| move_from_relative(d, from, 2);
instruction s_movreld_b32: relative_scalar_move(u32) encoding SOP1 + 0x30
    means |_d, a, to, _from| move_to_relative(to, a.words());
instruction s_movreld_b64: relative_scalar_move(u64) encoding SOP1 + 0x31
    means |_d, a, to, _from| move_to_relative(to, a.words());
instruction s_movrelsd_2_b32: relative_scalar_move(u32) encoding on_rdna(SOP1 + 0x49)
    means |_d, _a, to, from| write_relative_scalar(to, S[M0][16..26], read_relative_scalar(from, S[M0][0..10]));
