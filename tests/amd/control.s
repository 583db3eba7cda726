// Branches, loops, waits and hints.
// Gives 1 in s12 if the branch is taken.
.macro taken branch
    s_mov_b32 s12, 1
    \branch 1
    s_mov_b32 s12, 0
.endm
taken s_branch              //! s12 == 1
taken s_cbranch_scc0        //! scc := 0; s12 == 1
taken s_cbranch_scc1        //! s12 == 0
taken s_cbranch_scc0        //! scc := 1; s12 == 0
taken s_cbranch_scc1        //! s12 == 1
taken s_cbranch_vccz        //! vcc := 1 << (wave - 1); s12 == 0
taken s_cbranch_vccnz       //! s12 == 1
taken s_cbranch_vccz        //! vcc_lo := 0; vcc_hi := 1; s12 == wave == 32
taken s_cbranch_execz       //! exec := 1 << (wave - 1); s12 == 0
taken s_cbranch_execnz      //! s12 == 1
taken s_cbranch_execz       //! exec := 0; s12 == 1
taken s_cbranch_execnz      //! s12 == 0
taken s_cbranch_cdbgsys     //! exec := -1; s12 == 0
taken s_cbranch_cdbguser    //! s12 == 0
taken s_cbranch_cdbgsys_or_user     //! s12 == 0
taken s_cbranch_cdbgsys_and_user    //! s12 == 0

// Lanes leave a loop one by one.
    v_mov_b32 v1, 0         //! s10 := 0
lanes_leave:
    s_add_u32 s10, s10, 1
    v_mov_b32 v1, s10
    v_cmp_le_u32 VCC, s10, v0
.if wave == 64
    s_and_b64 exec, exec, vcc
.else
    s_and_b32 exec_lo, exec_lo, vcc_lo
.endif
    s_cbranch_execnz lanes_leave
//! v1 == lane + 1; s10 == wave; exec == 0

// Two nested loops leave to one block.
    s_mov_b32 s12, 0        //! s10 := 3; exec := -1
outer:
    s_mov_b32 s13, 0
inner:
    s_add_u32 s12, s12, 1
    s_cmp_eq_u32 s12, 8
    s_cbranch_scc1 left
    s_add_u32 s13, s13, 1
    s_cmp_lt_u32 s13, s10
    s_cbranch_scc1 inner
    s_cmp_lt_u32 s12, 64
    s_cbranch_scc1 outer
left:                       //! s12 == 8; s13 == 1

// A loop with two entries.
    s_mov_b32 s12, 0        //! scc := 1
    s_cbranch_scc1 second_entry
first_entry:
    s_add_u32 s12, s12, 100
second_entry:
    s_add_u32 s12, s12, 1
    s_sub_u32 s10, s10, 1
    s_cbranch_scc0 first_entry
//! s12 == 304

// Nothing changes.
    s_nop 3                 //! scc := 1
    s_waitcnt 0
    s_sleep 1
    s_setprio 2
    s_icache_inv
    s_dcache_inv
    s_incperflevel 1
    s_decperflevel 1
    s_ttracedata
    s_sethalt 0
    s_setkill 0
    s_trap 3
.if chip >= 1000
    s_version 4
    s_wakeup
    s_clause 1
    s_inst_prefetch 1
    s_ttracedata_imm 1
    s_wait_idle
    s_waitcnt_depctr 0xffe3
    s_waitcnt_vmcnt null, 0
    s_waitcnt_expcnt null, 0
    s_waitcnt_lgkmcnt null, 0
    s_atc_probe 1, s[8:9], 0
    s_gl1_inv
.else
    s_dcache_inv_vol
    buffer_wbinvl1
.endif
//! s12 == 304; scc == 1
