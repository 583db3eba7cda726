// What masked.rs makes programs of. It replaces the names in capitals to suit the wave's size.
// v1 to v4 and s11 to s14 hold data, FLAG a mask that lives long, and v9 the offset of the thread's records.
// A construct at depth d counts in s5d and v1d.

.macro begin threads, f1, f2, f3, f4
    v_mad_u32_u24 v9, s8, \threads, v0
    v_lshlrev_b32 v9, 5, v9
    .set i, 1
    .irp factor, \f1, \f2, \f3, \f4
        v_mul_lo_u32 v[i], \factor, v9
        s_add_u32 s[10 + i], s8, \factor
        .set i, i + 1
    .endr
    s_mov_MASK FLAG, 0
.endm

// Records the registers whose bits are set, so that the others are dead.
.macro finish live
    v_cndmask_b32 v5, 0, 1, FLAG
    v_mov_b32 v6, s11
    .irp i, 1, 2, 3, 4, 5, 6
        .if (\live >> \i) & 1
            buffer_store_dword v\i, v9, s[0:3], 0 offen offset:4 * \i
        .endif
    .endr
end:
    s_endpgm
.endm

.macro compare a, bit, below
    v_bfe_u32 v8, v\a, \bit, 3
    v_cmp_gt_u32 VCC, \below, v8
.endm

// Statements. Each takes three registers of data.

.macro mix a, b, c
    v_xad_u32 v\a, v\b, s1\c, v\a
.endm
.macro scramble a, b, c
    v_mul_lo_u32 v\a, 0x9e3779b1, v\b
.endm
.macro choose a, b, c
    v_cndmask_b32 v\a, v\b, v\c, FLAG
.endm
.macro record a, b, c
    buffer_load_dword v8, v9, s[0:3], 0 offen
    v_mad_u32_u24 v8, v8, 31, v\a
    buffer_store_dword v8, v9, s[0:3], 0 offen
.endm
.macro set_flag a, b, c
    v_cmp_gt_u32 VCC, v\a, v\b
    s_andn2_MASK FLAG, FLAG, EXEC
    s_and_MASK SPARE, VCC, EXEC
    s_or_MASK FLAG, FLAG, SPARE
.endm

// Statements that other lanes can see.

.macro change_scalar a, b, c
    s_mul_i32 s1\a, s1\b, 77
.endm
.macro read_first a, b, c
    v_readfirstlane_b32 s1\a, v\b
.endm
.macro read_lane a, b, c
    v_readlane_b32 s19, v\b, 5
    v_add_nc_u32 v\a, s19, v\a
.endm
.macro count_lanes a, b, c
    s_bcnt1_i32_MASK s19, EXEC
    v_add_nc_u32 v\a, s19, v\a
.endm
.macro write_other_lanes a, b, c
    s_not_MASK EXEC, EXEC
    v_add_nc_u32 v\a, 3, v\b
    s_not_MASK EXEC, EXEC
.endm
.macro overwrite_flag a, b, c
    v_cmp_gt_u32 FLAG, v\a, v\b
.endm
.macro end_if_none a, b, c
    s_cbranch_execz end
.endm
.macro test_word a, b, c
    v_cmp_gt_u32 VCC, v\a, v\b
    s_cmp_lg_u32 vcc_lo, 0
    s_addc_u32 s11, s11, 0
.endm

// The parts of constructs. Each takes a number for its labels, a depth, a mask register, and a choice from 1 to 4.

.macro skip_if_none label, choice
    .if \choice > 1
        s_cbranch_execz \label
    .endif
.endm

.macro if_begin n, depth, saved, choice
    s_and_saveexec_MASK \saved, VCC
    skip_if_none done\n, \choice
.endm
.macro then_begin n, depth, saved, choice
    s_and_saveexec_MASK \saved, VCC
    s_xor_MASK \saved, EXEC, \saved
    skip_if_none other\n, \choice
.endm
.macro else_begin n, depth, saved, choice
other\n:
    s_andn2_saveexec_MASK \saved, \saved
    skip_if_none done\n, \choice
.endm
.macro restore n, depth, saved, choice
done\n:
    s_or_MASK EXEC, EXEC, \saved
.endm

.macro loop_begin n, depth, saved, choice
    v_bfe_u32 v1\depth, v\choice, 9, 2
    s_mov_b32 s5\depth, 0
    s_mov_MASK \saved, 0
again\n:
.endm
.macro drop_finished depth, saved
    v_cmp_ge_u32 VCC, s5\depth, v1\depth
    s_or_MASK \saved, VCC, \saved
    s_andn2_MASK EXEC, EXEC, \saved
.endm
.macro loop_end n, depth, saved, choice
    drop_finished \depth, \saved
    s_add_u32 s5\depth, s5\depth, 1
    s_cbranch_execnz again\n
    restore \n, \depth, \saved, \choice
.endm
.macro loop_break n, depth, saved, choice
    drop_finished \depth, \saved
    s_cbranch_execz done\n
    s_add_u32 s5\depth, s5\depth, 1
.endm
.macro loop_back n, depth, saved, choice
    s_branch again\n
    restore \n, \depth, \saved, \choice
.endm

.macro count_begin n, depth, saved, choice
    s_and_b32 s5\depth, s1\choice, 1
again\n:
.endm
.macro count_end n, depth, saved, choice
    s_sub_u32 s5\depth, s5\depth, 1
    s_cbranch_scc0 again\n
.endm

.macro unless_begin n, depth, saved, choice
    s_bitcmp1_b32 s1\choice, \depth + 1
    s_cselect_MASK SPARE, -1, 0
    s_and_MASK VCC, EXEC, SPARE
    s_cbranch_vccnz done\n
.endm
.macro unless_end n, depth, saved, choice
done\n:
.endm
