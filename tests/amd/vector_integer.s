// Sums, products and extremes.
//! v1 := 7, -1, 0x7fffffff, 0x80000000, 0xff800003, 5
//! v2 := 9, 1, 0x7fffff, 0x80000000, 0x12ffffff, 5
//! v3 := 8, -1, 0x7fffffff, 33, 2, 0
v_min_i32 v9, v1, v2                        //! v9 == 7, -1, 0x7fffff, 0x80000000, 0xff800003, 5
v_max_i32 v9, v1, v2                        //! v9 == 9, 1, 0x7fffffff, 0x80000000, 0x12ffffff, 5
v_min_u32 v9, v1, v2                        //! v9 == 7, 1, 0x7fffff, 0x80000000, 0x12ffffff, 5
v_max_u32 v9, v1, v2                        //! v9 == 9, -1, 0x7fffffff, 0x80000000, 0xff800003, 5
v_mul_i32_i24 v9, v1, v2                    //! v9 == 63, -1, 0xff800001, 0, 0x7ffffd, 25
v_mul_u32_u24 v9, v1, v2                    //! v9 == 63, 0xffffff, 0xfe800001, 0, 0x27ffffd, 25
v_mul_hi_i32_i24 v9, v1, v2                 //! v9 == 0, -1, -1, 0, 0, 0
v_mul_hi_u32_u24 v9, v1, v2                 //! v9 == 0, 0, 0x7fff, 0, 0x8000, 0
v_mul_lo_u32 v9, v1, v2                     //! v9 == 63, -1, 0x7f800001, 0, 0x397ffffd, 25
v_mul_hi_u32 v9, v1, v2                     //! v9 == 0, 0, 0x3fffff, 0x40000000, 0x12f67fff, 0
v_mul_hi_i32 v9, v1, v2                     //! v9 == 0, -1, 0x3fffff, 0x40000000, 0xfff68000, 0
v_min3_i32 v9, v1, v2, v3                   //! v9 == 7, -1, 0x7fffff, 0x80000000, 0xff800003, 0
v_min3_u32 v9, v1, v2, v3                   //! v9 == 7, 1, 0x7fffff, 33, 2, 0
v_max3_i32 v9, v1, v2, v3                   //! v9 == 9, 1, 0x7fffffff, 33, 0x12ffffff, 5
v_max3_u32 v9, v1, v2, v3                   //! v9 == 9, -1, 0x7fffffff, 0x80000000, 0xff800003, 5
v_med3_i32 v9, v1, v2, v3                   //! v9 == 8, -1, 0x7fffffff, 0x80000000, 2, 5
v_med3_u32 v9, v1, v2, v3                   //! v9 == 8, -1, 0x7fffffff, 0x80000000, 0x12ffffff, 5
v_mad_i32_i24 v9, v1, v2, v3                //! v9 == 71, -2, 0x7f800000, 33, 0x7fffff, 25
v_mad_u32_u24 v9, v1, v2, v3                //! v9 == 71, 0xfffffe, 0x7e800000, 33, 0x27fffff, 25

// The addend is v3:v2.
v_mad_u64_u32 v[8:9], VCC, v1, v2, v[2:3]
//! v[8:9] == 0x800000048, 0, 0x803ffffe80000000, 0x4000002180000000, 0x12f680014c7ffffc, 30
//! vcc.bit == 0, 1, 0, 0, 0, 0
v_mad_i64_i32 v[8:9], VCC, v1, v2, v[2:3]
//! v[8:9] == 0x800000048, 0xffffffff00000000, 0x803ffffe80000000, 0x4000002180000000, 0xfff680024c7ffffc, 30
//! vcc.bit == 0, 1, 0, 0, 1, 0

.if chip < 1030
v_mul_lo_i32 v9, v1, v2                     //! v9 == 63, -1, 0x7f800001, 0, 0x397ffffd, 25
.endif

.if chip == 700
v_add_i32 v9, VCC, v1, v2                   //! v9 == 16, 0, 0x807ffffe, 0, 0x12800002, 10; vcc.bit == 0, 1, 0, 1, 1, 0
v_sub_i32 v9, VCC, v1, v2                   //! v9 == -2, -2, 0x7f800000, 0, 0xec800004, 0; vcc.bit == 1, 0, 0, 0, 0, 0
v_subrev_i32 v9, VCC, v1, v2                //! v9 == 2, 2, 0x80800000, 0, 0x137ffffc, 0; vcc.bit == 0, 1, 1, 0, 1, 0
v_cmp_ne_u32 VCC, 8, v3
v_addc_u32 v9, VCC, v1, v2, VCC             //! v9 == 16, 1, 0x807fffff, 1, 0x12800003, 11; vcc.bit == 0, 1, 0, 1, 1, 0
v_cmp_ne_u32 VCC, 8, v3
v_subb_u32 v9, VCC, v1, v2, VCC             //! v9 == -2, -3, 0x7f7fffff, -1, 0xec800003, -1
//! vcc.bit == 1, 0, 0, 1, 0, 1
v_cmp_ne_u32 VCC, 8, v3
v_subbrev_u32 v9, VCC, v1, v2, VCC          //! v9 == 2, 1, 0x807fffff, -1, 0x137ffffb, -1; vcc.bit == 0, 1, 1, 1, 1, 1
.else
v_add_co_u32 v9, VCC, v1, v2                //! v9 == 16, 0, 0x807ffffe, 0, 0x12800002, 10; vcc.bit == 0, 1, 0, 1, 1, 0
v_sub_co_u32 v9, VCC, v1, v2                //! v9 == -2, -2, 0x7f800000, 0, 0xec800004, 0; vcc.bit == 1, 0, 0, 0, 0, 0
v_subrev_co_u32 v9, VCC, v1, v2             //! v9 == 2, 2, 0x80800000, 0, 0x137ffffc, 0; vcc.bit == 0, 1, 1, 0, 1, 0
v_cmp_ne_u32 VCC, 8, v3
v_add_co_ci_u32 v9, VCC, v1, v2, VCC        //! v9 == 16, 1, 0x807fffff, 1, 0x12800003, 11; vcc.bit == 0, 1, 0, 1, 1, 0
v_cmp_ne_u32 VCC, 8, v3
v_sub_co_ci_u32 v9, VCC, v1, v2, VCC        //! v9 == -2, -3, 0x7f7fffff, -1, 0xec800003, -1
//! vcc.bit == 1, 0, 0, 1, 0, 1
v_cmp_ne_u32 VCC, 8, v3
v_subrev_co_ci_u32 v9, VCC, v1, v2, VCC     //! v9 == 2, 1, 0x807fffff, -1, 0x137ffffb, -1; vcc.bit == 0, 1, 1, 1, 1, 1
v_add_co_u32 v9, VCC, v1, v2 clamp          //! v9 == 16, -1, 0x807ffffe, -1, -1, 10; vcc.bit == 0, 1, 0, 1, 1, 0
v_sub_co_u32 v9, VCC, v1, v2 clamp          //! v9 == 0, -2, 0x7f800000, 0, 0xec800004, 0; vcc.bit == 1, 0, 0, 0, 0, 0
v_add_nc_u32 v9, v1, v2                     //! v9 == 16, 0, 0x807ffffe, 0, 0x12800002, 10
v_add_nc_u32 v9, v1, v2 clamp               //! v9 == 16, -1, 0x807ffffe, -1, -1, 10
v_sub_nc_u32 v9, v1, v2                     //! v9 == -2, -2, 0x7f800000, 0, 0xec800004, 0
v_sub_nc_u32 v9, v1, v2 clamp               //! v9 == 0, -2, 0x7f800000, 0, 0xec800004, 0
v_subrev_nc_u32 v9, v1, v2                  //! v9 == 2, 2, 0x80800000, 0, 0x137ffffc, 0
v_subrev_nc_u32 v9, v1, v2 clamp            //! v9 == 2, 0, 0, 0, 0, 0
v_add_nc_i32 v9, v1, v2                     //! v9 == 16, 0, 0x807ffffe, 0, 0x12800002, 10
v_add_nc_i32 v9, v1, v2 clamp               //! v9 == 16, 0, 0x7fffffff, 0x80000000, 0x12800002, 10
v_sub_nc_i32 v9, v1, v2                     //! v9 == -2, -2, 0x7f800000, 0, 0xec800004, 0
v_sub_nc_i32 v9, v1, v2 clamp               //! v9 == -2, -2, 0x7f800000, 0, 0xec800004, 0
v_sub_nc_i32 v9, v1, v3 clamp               //! v9 == -1, 0, 0, 0x80000000, 0xff800001, 5
v_mul_u32_u24 v9, v1, v2 clamp              //! v9 == 63, 0xffffff, -1, 0, -1, 25
v_mul_i32_i24 v9, v1, v1 clamp              //! v9 == 49, 1, 1, 0, 0x7fffffff, 25
v_mad_i32_i24 v9, v1, v2, v3 clamp          //! v9 == 71, -2, 0x7f800000, 33, 0x7fffff, 25
v_mad_u32_u24 v9, v1, v2, v3 clamp          //! v9 == 71, -1, -1, 33, -1, 25
v_mad_u64_u32 v[8:9], VCC, v1, v2, v[2:3] clamp
//! v[8:9] == 0x800000048, -1, 0x803ffffe80000000, 0x4000002180000000, 0x12f680014c7ffffc, 30
//! vcc.bit == 0, 1, 0, 0, 0, 0
v_mad_i64_i32 v[8:9], VCC, v1, v2, v[2:3] clamp
//! v[8:9] == 0x800000048, 0xffffffff00000000, 0x7fffffffffffffff, 0x4000002180000000, 0xfff680024c7ffffc, 30
//! vcc.bit == 0, 1, 0, 0, 1, 0
v_add3_u32 v9, v1, v2, v3                   //! v9 == 24, -1, 0x7ffffd, 33, 0x12800004, 10
v_xad_u32 v9, v1, v2, v3                    //! v9 == 22, -3, 0xff7fffff, 33, 0xed7ffffe, 0
v_lshl_add_u32 v9, v1, v2, v3               //! v9 == 0xe08, -3, -1, 0x80000021, 0x80000002, 0xa0
v_add_lshl_u32 v9, v1, v2, v3               //! v9 == 0x1000, 0, 0, 0, 0x4a000008, 10

// Chains that rules turn into 64-bit arithmetic.
//! v[4:5] := 0x1ffffffff, 0x500000000; v[6:7] := 0x200000001
v_add_co_u32 v8, VCC, v4, v6
v_add_co_ci_u32 v9, VCC, v5, v7, VCC
v_lshrrev_b64 v[8:9], 1, v[8:9]             //! v[8:9] == 0x200000000, 0x380000000
v_sub_co_u32 v8, VCC, v4, v6
v_sub_co_ci_u32 v9, VCC, v5, v7, VCC
v_ashrrev_i64 v[8:9], 1, v[8:9]             //! v[8:9] == -1, 0x17fffffff

// Each result is used whole by the next instruction.
v_sub_co_u32 v8, VCC, v4, v6
v_subrev_co_ci_u32 v9, VCC, 0, v5, VCC
v_lshlrev_b64 v[8:9], 29, v[8:9]            //! v[8:9] == 0x3fffffffc0000000, 0x9fffffffe0000000
v_ashrrev_i64 v[8:9], 4, v[8:9]
v_lshrrev_b64 v[8:9], 8, v[8:9]
v_lshlrev_b64 v[8:9], 4, v[8:9]             //! v[8:9] == 0x3fffffffc00000, 0xf9fffffffe00000
v_ashrrev_i32 v5, 31, v4
v_lshlrev_b64 v[8:9], 2, v[4:5]
v_lshrrev_b64 v[8:9], 1, v[8:9]             //! v[8:9] == 0x7ffffffffffffffe, 0
v_lshrrev_b64 v[8:9], 1, v[6:7]
v_ashrrev_i64 v[10:11], 1, v[8:9]           //! v[10:11] == 0x80000000
v_ashrrev_i64 v[8:9], 1, v[6:7]
v_lshlrev_b64 v[8:9], 1, v[8:9]             //! v[8:9] == 0x200000000
v_mul_lo_u32 v8, v4, v7
v_mul_hi_i32 v9, v4, v7
v_lshrrev_b64 v[10:11], 1, v[8:9]           //! v[10:11] == 0x7fffffffffffffff, 0
v_mul_hi_u32 v9, v4, v7
v_lshrrev_b64 v[10:11], 1, v[8:9]           //! v[10:11] == 0xffffffff, 0
.endif
