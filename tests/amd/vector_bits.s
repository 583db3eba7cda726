// Logic, shifts, fields and counts.
//! v1 := 0x12345678, 0x80000000, -1, 0, 0xfedcba98, 0xa00
//! v2 := 4, 33, 0, 31, 28, 0xffffff48
//! v3 := 8, 31, 0, 32, 7, 35
v_mov_b32 v9, v1                            //! v9 == 0x12345678, 0x80000000, -1, 0, 0xfedcba98, 0xa00
v_not_b32 v9, v1                            //! v9 == 0xedcba987, 0x7fffffff, 0, -1, 0x1234567, 0xfffff5ff
v_bfrev_b32 v9, v1                          //! v9 == 0x1e6a2c48, 1, -1, 0, 0x195d3b7f, 0x500000
v_ffbh_u32 v9, v1                           //! v9 == 3, 0, 0, -1, 0, 20
v_ffbl_b32 v9, v1                           //! v9 == 3, 31, 0, -1, 3, 9
v_ffbh_i32 v9, v1                           //! v9 == 3, 1, -1, -1, 7, 20
v_and_b32 v9, v1, v2                        //! v9 == 0, 0, 0, 0, 24, 0xa00
v_or_b32 v9, v1, v2                         //! v9 == 0x1234567c, 0x80000021, -1, 31, 0xfedcba9c, 0xffffff48
v_xor_b32 v9, v1, v2                        //! v9 == 0x1234567c, 0x80000021, -1, 31, 0xfedcba84, 0xfffff548
v_bcnt_u32_b32 v9, v1, v2                   //! v9 == 17, 34, 32, 31, 48, 0xffffff4a
v_lshlrev_b32 v9, v2, v1                    //! v9 == 0x23456780, 0, -1, 0, 0x80000000, 0xa0000
v_lshrrev_b32 v9, v2, v1                    //! v9 == 0x1234567, 0x40000000, -1, 0, 15, 10
v_ashrrev_i32 v9, v2, v1                    //! v9 == 0x1234567, 0xc0000000, -1, 0, -1, 10
v_bfm_b32 v9, v3, v2                        //! v9 == 0xff0, -2, 0, 0, 0xf0000000, 0x700
v_bfe_u32 v9, v1, v2, v3                    //! v9 == 0x67, 0x40000000, 0, 0, 15, 2
v_bfe_i32 v9, v1, v2, v3                    //! v9 == 0x67, 0xc0000000, 0, 0, -1, 2
v_bfe_u32 v9, v1, 4, 8                      //! v9 == 0x67, 0, 0xff, 0, 0xa9, 0xa0
v_bfe_i32 v9, v1, 4, 8                      //! v9 == 0x67, 0, -1, 0, -87, -96
v_bfe_u32 v9, v1, 28, 8                     //! v9 == 1, 8, 15, 0, 15, 0
v_bfe_i32 v9, v1, 28, 8                     //! v9 == 1, -8, -1, 0, -1, 0
v_bfi_b32 v9, v1, v2, v3                    //! v9 == 0, 31, 0, 32, 31, 0xa23
v_bfi_b32 v9, 15, v2, v1                    //! v9 == 0x12345674, 0x80000001, -16, 15, 0xfedcba9c, 0xa08
v_alignbit_b32 v9, v1, v2, v3               //! v9 == 0x78000000, 0, 0, 31, 0x30000000, 0x1fffffe9
v_alignbyte_b32 v9, v1, v2, v3              //! v9 == 4, 0, 0, 31, 0xdcba9800, 0xa00ff
v_alignbit_b32 v9, v1, v2, 16               //! v9 == 0x56780000, 0, 0xffff0000, 0, 0xba980000, 0xa00ffff
v_nop
v_clrexcp
v_cmp_lt_u32 VCC, 8, v3
v_cndmask_b32 v9, v1, v2, VCC               //! v9 == 0x12345678, 33, -1, 31, 0xfedcba98, 0xffffff48
v_cndmask_b32 v9, -v1, -|v2|, VCC
//! v9 == 0x92345678, 0x80000021, 0x7fffffff, 0x8000001f, 0x7edcba98, 0xffffff48

.if chip == 700
v_lshl_b32 v9, v1, v2                       //! v9 == 0x23456780, 0, -1, 0, 0x80000000, 0xa0000
v_lshr_b32 v9, v1, v2                       //! v9 == 0x1234567, 0x40000000, -1, 0, 15, 10
v_ashr_i32 v9, v1, v2                       //! v9 == 0x1234567, 0xc0000000, -1, 0, -1, 10
v_lshl_b64 v[8:9], v[1:2], v3
//! v[8:9] == 0x41234567800, 0xc000000000000000, 0xffffffff, 0, 0xe7f6e5d4c00, 0x500000000000
v_lshr_b64 v[8:9], v[1:2], v3               //! v[8:9] == 0x4123456, 67, 0xffffffff, 31, 0x39fdb975, 0x1fffffe9
v_ashr_i64 v[8:9], v[1:2], v3               //! v[8:9] == 0x4123456, 67, 0xffffffff, 31, 0x39fdb975, -23
.else
v_lshlrev_b64 v[8:9], v3, v[1:2]
//! v[8:9] == 0x41234567800, 0xc000000000000000, 0xffffffff, 0, 0xe7f6e5d4c00, 0x500000000000
v_lshrrev_b64 v[8:9], v3, v[1:2]            //! v[8:9] == 0x4123456, 67, 0xffffffff, 31, 0x39fdb975, 0x1fffffe9
v_ashrrev_i64 v[8:9], v3, v[1:2]            //! v[8:9] == 0x4123456, 67, 0xffffffff, 31, 0x39fdb975, -23
v_xnor_b32 v9, v1, v2                       //! v9 == 0xedcba983, 0x7fffffde, 0, -32, 0x123457b, 0xab7
v_or3_b32 v9, v1, v2, v3                    //! v9 == 0x1234567c, 0x8000003f, -1, 63, 0xfedcba9f, 0xffffff6b
v_xor3_b32 v9, v1, v2, v3                   //! v9 == 0x12345674, 0x8000003e, -1, 63, 0xfedcba83, 0xfffff56b
v_and_or_b32 v9, v1, v2, v3                 //! v9 == 8, 31, 0, 32, 31, 0xa23
v_lshl_or_b32 v9, v1, v2, v3                //! v9 == 0x23456788, 31, -1, 32, 0x80000007, 0xa0023
v_pipeflush
//! v1 := 0x11; v2 := 0x22334455; v3 := 0x80001
v_alignbit_b32 v9, v1, v2, v3 op_sel:[0,0,1,0] //! v9 == 0x11223344
//! v1 := 0x77e65544; v2 := 0xb3221100; v3 := 0x00010203, 0x04050607, 0x0b0a0908, 0xff0e0d0c
v_perm_b32 v9, v1, v2, v3                   //! v9 == 0x1122b3, 0x4455e677, 0xff00, 0xffffff00
v_perm_b32 v9, v2, v1, v3                   //! v9 == 0x4455e677, 0x1122b3, 0xff000000, 0xffffff00
v_perm_b32 v9, v1, v2, 0x090c0602           //! v9 == 0xff00e622
.endif
