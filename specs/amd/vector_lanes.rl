// Moves between lanes, and between registers that M0 chooses.
dialect amd;

// How many of the lanes below this one have their bit set in one word of a mask.

/// The set bits among the lowest `n` of a word, for `n` up to 32.
fn ones_among(mask, n) = if is_const(mask) && mask == !u32(0) { n } else { count_ones(mask & ones_below(u32, n)) };

instruction v_mbcnt_lo_u32_b32: vector(u32, [u32, u32]) encoding if rdna() { VOP3 + 0x365 } else { VOP2 + 0x23 }
    means |mask, addend| ones_among(mask, umin(lane_id(), 32)) + addend;
instruction v_mbcnt_hi_u32_b32: vector(u32, [u32, u32]) encoding if rdna() { VOP3 + 0x366 } else { VOP2 + 0x24 }
    means |mask, addend|
        if kernel.wave_size == 32 { addend } else { ones_among(mask, umax(lane_id(), 32) - 32) + addend };

// One lane. These ignore EXEC, except to find its first lane.

fn scalar_destination(form) {
    let code = destination_index(form);
    if code < 128 { scalar_register(code, u32) } else { fail("{code} is not a scalar register") }
}

/// Source `i`, which must be the same in every lane. In gfx700's VOP2, the field of a VGPR holds it.
fn uniform_source(form, i) {
    let code = if is_long(form) { long_code(i) } else if i == 0 { inst[0..9] } else { inst[9..17] };
    if code >= 256 { fail("this source cannot be a VGPR") }
    source(code, u32, if is_long(form) { 64 } else { 32 })
}

format one_lane(form = if inst[31] { .plain } else { .e32 }, _absent = absent_sources())
    syntax "{mnemonic()} {body}";

fn named_lane(operand) = operand.read() & kernel.wave_size - 1;

instruction v_readfirstlane_b32: one_lane(d = scalar_destination(form), a = source_in(u32, form, 0))
    encoding VOP1 + 0x02
    syntax "{d}, {a}"
    means d.write(first_where(a.read(), active()));

instruction v_readlane_b32: one_lane(
    d = scalar_destination(form), a = source_in(u32, form, 0), lane = uniform_source(form, 1),
)
    encoding if rdna() { VOP3 + 0x360 } else { VOP2 + 0x01 }
    syntax "{d}, {a}, {lane}"
    means d.write(read_lane(a.read(), named_lane(lane)));

instruction v_writelane_b32: one_lane(
    d = vgpr(destination_index(form), u32), a = uniform_source(form, 0), lane = uniform_source(form, 1),
)
    encoding if rdna() { VOP3 + 0x361 } else { VOP2 + 0x02 }
    syntax "{d}, {a}, {lane}"
    means d.write(with_lane(d.read(), a.read(), named_lane(lane)));

/// Each lane of a row of 16 has four bits that name its source, in the row at a distance of `across` lanes.
format row_permutation(
    across,
    d = vgpr(inst[0..8], u32), a = source_in(u32, .plain, 0),
    lower = uniform_source(.plain, 1), upper = uniform_source(.plain, 2),
    fetch_inactive = inst[11], bound_ctrl = inst[12], op_sel = inst[11..13],
)
    syntax "{mnemonic()} {d}, {a}, {lower}, {upper}" ++ if op_sel == 0 { "" } else { flag_list("op_sel", op_sel, 2) }
    means {
        let selectors = select(lane_id()[3], upper.read(), lower.read());
        let lane = (lane_id() & 48 ^ across) | selectors >> (lane_id() & 7) * 4 & 15;
        let (word, present) = (shuffle(a.read(), lane), fetch_inactive || is_active(lane));
        if active() & (bound_ctrl || present) { d.write(select(present, word, u32(0))); }
    };

instruction v_permlane16_b32: row_permutation(0) encoding on_rdna(VOP3 + 0x377) means ();
instruction v_permlanex16_b32: row_permutation(16) encoding on_rdna(VOP3 + 0x378) means ();

// Registers at an offset in M0. Every register within reach is a candidate, until facts about M0 rule it out.

/// The VGPRs that a wave has.
setting kernel.vector_registers = 256;

/// A field of M0, from bit `first` up to `end`.
fn m0_offset(first, end) = S[M0][first..end];

/// A register beyond the wave's reads as `v0`.
fn read_relative(base, offset) =
    if base >= kernel.vector_registers { V[0] }
    else { select(offset < kernel.vector_registers - base, register_tree(base, offset, 7), V[0]) };

/// The register that the bits of `offset` from `bit` down choose.
fn register_tree(base, offset, bit) =
    if bit < 0 { V[base] }
    else if base + (1 << bit) >= kernel.vector_registers { register_tree(base, offset, bit - 1) }
    else {
        select(offset[bit], register_tree(base + (1 << bit), offset, bit - 1), register_tree(base, offset, bit - 1))
    };

fn write_relative(base, offset, value, enabled) {
    for index in base..kernel.vector_registers { if enabled && offset == index - base { V[index] = value; } }
}

fn refuse_extension(form) =
    if form != .e32 && !is_long(form) { fail("SDWA and DPP are not supported on a register that M0 chooses") };

/// A source or a result whose VGPR is offset by a field of M0.
operand relative(first, end) {
    fn source_in(form, i) {
        let code = if form == .e32 { inst[0..9] } else if is_long(form) { long_code(0) } else { 256 + inst[32..40] };
        if code < 256 { fail("this source must be a VGPR") }
        relative_vgpr(source_in(u32, form, i), form, code - 256, first, end)
    }
    fn result_in(form) = relative_vgpr(result_in(u32, form), form, destination_index(form), first, end);
    fn element_type() = u32;
}

operand relative_vgpr(plain, form, base, first, end) {
    fn text() = plain;
    fn read() {
        refuse_extension(form);
        read_relative(base, m0_offset(first, end))
    }
    fn deliver(value, _omod, _clamp, enabled) {
        refuse_extension(form);
        write_relative(base, m0_offset(first, end), value, enabled);
    }
}

instruction v_movreld_b32: vector(relative(0, 32), [u32]) encoding VOP1 + 0x42 means |a| a;
instruction v_movrels_b32: vector(u32, [relative(0, 32)]) encoding VOP1 + 0x43 means |a| a;
instruction v_movrelsd_b32: vector(relative(0, 32), [relative(0, 32)]) encoding VOP1 + 0x44 means |a| a;
instruction v_movrelsd_2_b32: vector(relative(16, 26), [relative(0, 10)]) encoding on_rdna(VOP1 + 0x48) means |a| a;

format swap(
    d = if inst[31] { fail("a swap has no VOP3 form") } else { inst[17..25] },
    a = if inst[8] { inst[0..8] } else { fail("this source must be a VGPR") },
)
    syntax "{mnemonic()} v{d}, v{a}";

instruction v_swap_b32: swap() encoding on_rdna(VOP1 + 0x65)
    means {
        let (first, second) = (V[d], V[a]);
        if active() { V[d] = second; V[a] = first; }
    };

instruction v_swaprel_b32: swap() encoding on_rdna(VOP1 + 0x68)
    means {
        let (to, from) = (m0_offset(16, 26), m0_offset(0, 10));
        let (first, second) = (read_relative(d, to), read_relative(a, from));
        write_relative(d, to, second, active());
        write_relative(a, from, first, active());
    };
