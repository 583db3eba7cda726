// Atomics in LDS. Each line's result is what the line before it left.
// Mesa 22 takes minutes to compile this for a folded wave of 64 on RDNA.
//! runs gfx700 gfx1013 gfx1030
v_lshlrev_b32 v1, 4, v0
//! m0 := -1; v4 := 5, -5
ds_write_b32 v1, v4
ds_add_rtn_u32 v6, v1, v4               //! v4 := 2; v6 == 5, -5
ds_sub_rtn_u32 v6, v1, v4               //! v4 := 1; v6 == 7, -3
ds_min_rtn_i32 v6, v1, v4               //! v6 == 6, -4
ds_max_rtn_u32 v6, v1, v4               //! v4 := 3; v6 == 1, -4
ds_min_rtn_u32 v6, v1, v4               //! v4 := -8; v6 == 3, -4
ds_max_rtn_i32 v6, v1, v4               //! v4 := 2; v6 == 3, -8
ds_or_rtn_b32 v6, v1, v4                //! v4 := 6; v6 == 3, 2
ds_and_rtn_b32 v6, v1, v4               //! v4 := 13; v6 == 7, 6
ds_xor_rtn_b32 v6, v1, v4               //! v4 := 1; v6 == 5, 4
ds_inc_rtn_u32 v6, v1, v4               //! v4 := 5; v6 == 4, 5
ds_dec_rtn_u32 v6, v1, v4               //! v4 := 9; v6 == 5, 0
ds_rsub_rtn_u32 v6, v1, v4              //! v4 := 10; v6 == 4, 9
ds_mskor_rtn_b32 v6, v1, v4, v5         //! v4 := 2; v5 := 8; v6 == 6, 1
ds_wrap_rtn_b32 v6, v1, v4, v5          //! v4 := 10; v6 == 12, 9
ds_cmpst_rtn_b32 v6, v1, v4, v5         //! v4 := 2; v6 == 2, 17
ds_wrxchg_rtn_b32 v6, v1, v4            //! v4 := 1.0, -0.0; v6 == 8, 17
ds_cmpst_rtn_f32 v6, v1, v4, v5         //! v4 := 0.0; v5 := -3.0; v6 == 1.0, -0.0
ds_max_rtn_f32 v6, v1, v4               //! v4 := -2.0; v6 == 1.0, -3.0
ds_min_f32 v1, v4                       //! v4 := 0.5
ds_read_b32 v6, v1                      //! v6 == 0.5, -2.0
.if chip >= 1000
ds_add_f32 v1, v4                       //! v4 := 1.0, 2.0
ds_add_rtn_f32 v6, v1, v4               //! v4 := 1.0, 1; v6 == 1.5, 0.0
ds_read_b32 v6, v1                      //! v6 == 2.5, 0                // The denormal was flushed.
.endif

ds_write2_b32 v1, v4, v5 offset1:1                      //! v4 := 1; v5 := 2
ds_wrxchg2_rtn_b32 v[8:9], v1, v4, v5 offset0:1         //! v8 == 2; v9 == 1
ds_condxchg32_rtn_b64 v[8:9], v1, v[4:5]                //! v4 := 0x80000007; v5 := 9; v8 == 2; v9 == 1
ds_sub_rtn_u64 v[8:9], v1, v[4:5]                       //! v[4:5] := 8; v[8:9] == 0x100000007
ds_max_u64 v1, v[4:5]                                   //! v[4:5] := 1, 1 << 40
ds_cmpst_rtn_b64 v[8:9], v1, v[4:5], v[6:7]             //! v[6:7] := 2.0; v[8:9] == 0xffffffff, 1 << 40
ds_min_rtn_f64 v[8:9], v1, v[4:5]                       //! v[4:5] := -1.0; v[8:9] == 0xffffffff, 2.0
ds_wrxchg2_rtn_b64 v[8:11], v1, v[4:5], v[6:7] offset0:1    //! v[10:11] == -1.0
ds_wrxchg2st64_rtn_b64 v[8:11], v1, v[4:5], v[6:7] offset1:2    //! v[8:9] == 2.0; v[10:11] == 0   // Out of range.

.if chip < 1030
ds_write2_b32 v1, v4, v5 offset1:1      //! v4 := 10; v5 := 3
ds_sub_src2_u32 v1 offset:1
ds_add_src2_u32 v2 offset:0x8000        //! v2 := lane * 16 + 4 + 0xfffe0000
ds_read_b64 v[8:9], v1                  //! v8 == 7; v9 == 10
ds_write_src2_b64 v2 offset:0x7ffe      //! v2 := lane * 16 + 8
ds_read_b64 v[8:9], v2                  //! v8 == 7; v9 == 10
.endif

// All lanes on one word.
v_mov_b32 v1, 0
ds_write_b32 v1, v1 offset:8
ds_add_u32 v1, v4 offset:8              //! v4 := 2
ds_append v6 offset:8                   //! exec := 0xe; v6 := 0; v6 == (0xe >> lane & 1) * 2 * wave
ds_consume v6 offset:8                  //! exec := -1; v6 == 2 * wave + 3
ds_read_b32 v6, v1 offset:8             //! v6 == wave + 3
