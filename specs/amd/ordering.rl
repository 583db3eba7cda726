// Waits, barriers, caches and hints.
dialect amd;

// The guest's caches write through, so it releases its stores just by waiting for them. A host needs a fence, and
// these flags keep fences to where a store is outstanding. They are mostly constant after SSA.
registers STORED: bool[1] per_wave;
/// GCN waits for loads and stores alike, so its fence is put off until the next access that could be a signal.
registers AWAITED: bool[1] per_wave;

/// Comes before each store or atomic that may be global. `signals` holds for atomics and coherent stores.
fn begin_write(signals) {
    if signals && !rdna() {
        if AWAITED[0] { fence(.device); }
        AWAITED[0] = false;
    }
    STORED[0] = true;
}

fn vector_wait(k) = if rdna() { k[0..4] | k[14..16] << 4 } else { k[0..4] };

fn counters_text(k) {
    let counters = [
        ("vmcnt", vector_wait(k), if rdna() { 63 } else { 15 }),
        ("expcnt", k[4..7], 7),
        if rdna() { ("lgkmcnt", k[8..14], 63) } else { ("lgkmcnt", k[8..12], 15) },
    ];
    fields_text(counters)
}

/// Each field is a name, a value and its default. Those at their default are left out, unless all are.
fn fields_text(fields) {
    let all_default = fold(for (_name, value, default) in fields { value == default }, both_hold);
    for (name, value, default) in fields { if all_default || value != default { " {name}({value})" } }
}

fn both_hold(a, b) = a && b;

instruction s_waitcnt: single(k = inst[0..16]) encoding SOPP + 0x0c
    syntax "s_waitcnt{counters_text(k)}"
    means if !rdna() && k[0..4] != 15 { AWAITED[0] = AWAITED[0] || STORED[0]; STORED[0] = false; };

fn release_stores() {
    if STORED[0] { fence(.device); }
    STORED[0] = false;
}

format counter_wait(register = scalar_dest(u32), k = inst[0..16])
    syntax "{mnemonic()} {register}, {hex(k)}";

instruction s_waitcnt_vscnt: counter_wait() encoding on_rdna(SOPK + 0x17) means release_stores();
instruction s_waitcnt_vmcnt: counter_wait() encoding on_rdna(SOPK + 0x18) means ();
instruction s_waitcnt_expcnt: counter_wait() encoding on_rdna(SOPK + 0x19) means ();
instruction s_waitcnt_lgkmcnt: counter_wait() encoding on_rdna(SOPK + 0x1a) means ();
instruction s_wait_idle: program() encoding on_rdna(SOPP + 0x22) means release_stores();

/// After a barrier this wave may signal for the stores of the others.
instruction s_barrier: program() encoding SOPP + 0x0a means {
    barrier();
    if !rdna() { AWAITED[0] = true; }
};

// An acquire ends by invalidating the caches that lie within its scope.

instruction buffer_wbinvl1_vol: program() encoding on_gcn(MUBUF + 0x70) means fence(.device);
instruction buffer_wbinvl1: program() encoding on_gcn(MUBUF + 0x71) means fence(.device);
instruction buffer_gl0_inv: program() encoding on_rdna(MUBUF + 0x71) means fence(.workgroup);
instruction buffer_gl1_inv: program() encoding on_rdna(MUBUF + 0x72) means fence(.device);
instruction s_gl1_inv: program() encoding on_rdna(SMEM + 0x1f) means fence(.device);
instruction s_dcache_inv: program() encoding SMEM + if rdna() { 0x20 } else { 0x1f } means fence(.device);
instruction s_dcache_inv_vol: program() encoding on_gcn(SMEM + 0x1d) means fence(.device);
instruction s_dcache_wb: program() encoding on_rdna1(SMEM + 0x21) means fence(.device);

// Hints, and marks for profilers.

instruction s_nop: program_with_number() encoding SOPP + 0x00 means ();
instruction s_wakeup: program() encoding on_rdna(SOPP + 0x03) means ();
instruction s_sleep: program_with_number() encoding SOPP + 0x0e means ();
instruction s_setprio: program_with_number() encoding SOPP + 0x0f means ();
instruction s_icache_inv: program() encoding SOPP + 0x13 means ();
instruction s_incperflevel: program_with_number() encoding SOPP + 0x14 means ();
instruction s_decperflevel: program_with_number() encoding SOPP + 0x15 means ();
instruction s_ttracedata: program() encoding SOPP + 0x16 means ();
instruction s_inst_prefetch: program_with_bits() encoding on_rdna(SOPP + 0x20) means ();
instruction s_clause: program_with_bits() encoding on_rdna(SOPP + 0x21) means ();
instruction s_ttracedata_imm: program_with_bits() encoding on_rdna(SOPP + 0x28) means ();

fn dependencies_text(k) =
    if k & (if rdna2() { 0x60 } else { 0xe0 }) != 0 { " {hex(k)}" }
    else {
        fields_text((if rdna2() { [("depctr_hold_cnt", k[7..8], 1)] } else { [] }) ++ [
            ("depctr_sa_sdst", k[0..1], 1), ("depctr_va_vdst", k[12..16], 15), ("depctr_va_sdst", k[9..12], 7),
            ("depctr_va_ssrc", k[8..9], 1), ("depctr_va_vcc", k[1..2], 1), ("depctr_vm_vsrc", k[2..5], 7),
        ])
    };

instruction s_waitcnt_depctr: single(k = inst[0..16]) encoding on_rdna(SOPP + 0x23)
    syntax "s_waitcnt_depctr{dependencies_text(k)}"
    means ();
