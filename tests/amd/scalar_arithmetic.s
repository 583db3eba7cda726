// Scalar sums, products and comparisons, and what they leave in SCC.
s_add_u32 s12, s10, s11     //! s10 := -1; s11 := 2; s12 == 1; scc == 1
s_addc_u32 s12, s10, 0      //! s12 == 0; scc == 1
s_addc_u32 s12, s11, 3      //! s12 == 6; scc == 0
s_addc_u32 s12, s10, 0      //! s12 == -1; scc == 0
s_sub_u32 s12, s11, 3       //! s12 == -1; scc == 1
s_subb_u32 s12, s11, 2      //! s12 == -1; scc == 1
s_subb_u32 s12, s10, s10    //! s12 == -1; scc == 1
s_subb_u32 s12, s11, 1      //! s12 == 0; scc == 0
s_sub_u32 s12, s11, 2       //! s12 == 0; scc == 0
s_add_i32 s12, s10, s11     //! s12 == 1; scc == 0                          // A carry is no overflow.
s_add_i32 s12, s13, 1       //! s13 := 0x7fffffff; s12 == 0x80000000; scc == 1
s_sub_i32 s12, s11, 3       //! s12 == -1; scc == 0
s_sub_i32 s12, s13, s10     //! s12 == 0x80000000; scc == 1
s_min_i32 s12, s10, s11     //! s12 == -1; scc == 1
s_min_u32 s12, s10, s11     //! s12 == 2; scc == 0
s_max_u32 s12, s10, s11     //! s12 == -1; scc == 1
s_max_i32 s12, s10, s11     //! s12 == 2; scc == 0
s_mul_i32 s12, s13, s11     //! scc := 1; s12 == -2; scc == 1
s_abs_i32 s12, s10          //! s12 == 1; scc == 1
s_abs_i32 s12, s14          //! s14 := 0x80000000; s12 == 0x80000000
s_absdiff_i32 s12, s11, 5   //! s12 == 3; scc == 1
s_absdiff_i32 s12, s14, 1   //! s12 == 0x7fffffff
s_absdiff_i32 s12, s11, 2   //! s12 == 0; scc == 0

s_movk_i32 s12, 0x8000      //! s12 == 0xffff8000
s_cmovk_i32 s12, 5          //! scc := 0; s12 == 0xffff8000
s_cmovk_i32 s12, 5          //! scc := 1; s12 == 5
s_mulk_i32 s12, 0xfffe      //! s12 == -10
s_addk_i32 s12, 0xffff      //! s12 == -11; scc == 0
s_addk_i32 s14, 0xffff      //! s14 == 0x7fffffff; scc == 1

.if chip >= 1000
s_lshl1_add_u32 s12, s13, 1     //! s12 == -1; scc == 0
s_lshl1_add_u32 s12, s13, 2     //! s12 == 0; scc == 1
s_lshl2_add_u32 s12, s13, 1     //! s12 == -3; scc == 1                     // Bits shifted out count.
s_lshl3_add_u32 s12, s11, 1     //! s12 == 17; scc == 0
s_lshl4_add_u32 s12, s11, 1     //! s12 == 33
s_mul_hi_u32 s12, s10, s11      //! s12 == 1
s_mul_hi_i32 s12, s10, s11      //! s12 == -1
s_cmp_eq_u64 s[16:17], 7        //! s[16:17] := 0x100000007; scc == 0
s_cmp_lg_u64 s[16:17], 0        //! s[16:17] := 0x100000000; scc == 1
s_cmp_eq_u64 s[16:17], 0        //! s[16:17] := 0; scc == 1
s_cmp_lg_u64 s[16:17], -1       //! s[16:17] := -1; scc == 0
.endif

// Shifts SCC into s12 for -1 and 2, for 2 and 2, and for 2 and -1.
.macro outcomes test
    s_mov_b32 s12, 0
    s_cmp_\test s10, s11
    s_addc_u32 s12, s12, s12
    s_cmp_\test s11, 2
    s_addc_u32 s12, s12, s12
    s_cmp_\test s11, s10
    s_addc_u32 s12, s12, s12
    s_mov_b32 s13, 0
    s_cmpk_\test s10, 2
    s_addc_u32 s13, s13, s13
    s_cmpk_\test s11, 2
    s_addc_u32 s13, s13, s13
    s_cmpk_\test s11, 0xffff
    s_addc_u32 s13, s13, s13
.endm
outcomes eq_i32             //! s12 == 2; s13 == 2
outcomes lg_i32             //! s12 == 5; s13 == 5
outcomes gt_i32             //! s12 == 1; s13 == 1
outcomes ge_i32             //! s12 == 3; s13 == 3
outcomes lt_i32             //! s12 == 4; s13 == 4
outcomes le_i32             //! s12 == 6; s13 == 6
outcomes eq_u32             //! s12 == 2; s13 == 2
outcomes lg_u32             //! s12 == 5; s13 == 5
outcomes gt_u32             //! s12 == 4; s13 == 4
outcomes ge_u32             //! s12 == 6; s13 == 6
outcomes lt_u32             //! s12 == 1; s13 == 1
outcomes le_u32             //! s12 == 3; s13 == 3
s_cmpk_eq_i32 s10, 0xffff   //! scc == 1
s_cmpk_eq_u32 s10, 0xffff   //! scc == 0
s_cmp_lg_u32 s11, 0         //! scc == 1
s_cmp_eq_u32 s11, 0         //! scc == 0
