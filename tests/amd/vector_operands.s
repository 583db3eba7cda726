// Every kind of source.
v_mov_b32 v9, 64                            //! v9 == 64
v_mov_b32 v9, -16                           //! v9 == -16
v_mov_b32 v9, 0x12345678                    //! v9 == 0x12345678
//! v12 := 0
.irp value, 0.5, -0.5, 1.0, -1.0, 2.0, -2.0, 4.0, -4.0
v_mov_b32 v9, \value
v_add_f64 v[10:11], \value, 0
v_cvt_f32_f64 v10, v[10:11]
v_xor_b32 v10, v9, v10
v_or_b32 v12, v12, v10
.endr
//! v9 == -4.0; v12 == 0

// A literal is the high word of a double, and keeps its sign only in a signed integer.
//! v[2:3] := 0xffffffff80000000, 0x80000000, 0x8000000000000000, -3
v_cmp_eq_i64 VCC, -3, v[2:3]                //! vcc.bit == 0, 0, 0, 1
.long 0x7d4404ff, 0x80000000                //! vcc.bit == 1, 0, 0, 0       // v_cmp_eq_i64
.long 0x7dc404ff, 0x80000000                //! vcc.bit == 0, 1, 0, 0       // v_cmp_eq_u64
v_trunc_f64 v[8:9], 0x40590000              //! v[8:9] == 100.0

//! vcc := 0; scc := 1; m0 := 9
v_mov_b32 v9, vccz                          //! v9 == 1
v_mov_b32 v9, scc                           //! v9 == 1
v_mov_b32 v9, execz                         //! v9 == 0
v_mov_b32 v9, m0                            //! v9 == 9
//! vcc := 0x100; scc := 0; exec := 0
s_mov_b32 s20, execz                        //! s20 == 1
//! exec.bit := lane % 32 < 3
v_mov_b32 v9, exec_lo                       //! v9 == 7 x 3, _ x 29
s_mov_b64 exec, -1
v_mov_b32 v9, vccz                          //! v9 == 0
v_mov_b32 v9, scc                           //! v9 == 0
v_mov_b32 v9, vcc_lo                        //! v9 == 0x100
s_mov_b32 ttmp3, 5
v_mov_b32 v9, ttmp3                         //! v9 == 0

// M0 names a word of LDS and how to widen it.
//! m0 := -1; v1 := 8; v2 := 0x8899aabb
ds_write_b32 v1, v2
s_waitcnt lgkmcnt(0)
//! m0 := 0x20008
v_mov_b32 v9, lds_direct                    //! v9 == 0x8899aabb
//! m0 := 0x00009
v_mov_b32 v9, lds_direct                    //! v9 == 0xaa
//! m0 := 0x5000a
v_mov_b32 v9, lds_direct                    //! v9 == 0xffff8899

.if chip == 700
s_mov_b64 flat_scratch, -2
v_mov_b32 v9, flat_scratch_lo               //! v9 == -2
.else
v_mov_b32 v9, null                          //! v9 == 0
v_mov_b32 v9, 0.15915494                    //! v9 == 0x3e22f983
v_lshlrev_b64 v[8:9], 0, 0.15915494309189532 //! v[8:9] == 0x3fc45f306dc9c882
v_lshlrev_b64 v[8:9], 0, src_shared_base    //! v[8:9] == 0x7fff000000000000
v_lshlrev_b64 v[8:9], 0, src_private_limit  //! v[8:9] == 0x7ffe0000ffffffff
// An integer constant fills the word. A float is an `f16` with zeros above, but an `f32` to an integer instruction.
v_pk_add_u16 v9, -2, 0                      //! v9 == -2
v_pk_add_u16 v9, 3, 0 op_sel_hi:[0,1]       //! v9 == 0x30003
v_pk_add_u16 v9, 1.0, 0                     //! v9 == 1.0
v_pk_add_u16 v9, 0x12345678, 0              //! v9 == 0x12345678
v_pk_add_f16 v9, 2.0, 0                     //! v9 == 2.0h
.endif
.if chip >= 1000
s_getreg_b32 s20, hwreg(HW_REG_SH_MEM_BASES)    //! s20 == 0x7fff7ffe
.endif
