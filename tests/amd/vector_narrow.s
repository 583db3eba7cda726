// Integers of 16 bits and fewer.
//! v1 := 0x30007, 0x8000ffff, 0x7fff8000, 0xfe017f80
//! v2 := 0x110002, 0x80000001, 0x7fff0014, 0xff7f81
//! v3 := 0x1000105, -2, 0x7ffffff0, 0x80008000
v_lerp_u8 v9, v1, v2, v3                    //! v9 == 0xa0005, 0x80008080, 0x7fff400a, 0x7f807f80
v_sad_u8 v9, v1, v2, v3                     //! v9 == 0x1000118, 0x1fb, 0x80000084, 0x800081fd
v_sad_hi_u8 v9, v1, v2, v3                  //! v9 == 0x1130105, 0x1fcfffe, 0x8093fff0, 0x81fd8000
v_sad_u16 v9, v1, v2, v3                    //! v9 == 0x1000118, 0xfffc, 0x80007fdc, 0x80017d03
v_sad_u32 v9, v1, v2, v3                    //! v9 == 0x10e0100, 0xfffc, 0x80007fdc, 0x7d027fff
v_msad_u8 v9, v1, v2, v3                    //! v9 == 0x1000118, 0xfc, 0x80000004, 0x800080ff
v_qsad_pk_u16_u8 v[8:9], v[1:2], v2, v[2:3]
//! v[8:9] == 0x126011500290015, 0xff010081fd01fe, 0x81fd02c4825500a8, 0x81fe81fc0201817e
v_mqsad_pk_u16_u8 v[8:9], v[1:2], v2, v[2:3]
//! v[8:9] == 0x113011500240015, 0xfe007f817d00ff, 0x81e9024581560028, 0x80ff817d01808080
//! v[4:5] := 0x0706050403020100; v6 := 0x09000101; v12 := 10; v13 := 20; v14 := 30; v15 := 40
v_mqsad_u32_u8 v[8:11], v[4:5], v6, v[12:15] //! v8 == 17; v9 == 26; v10 == 37; v11 == 48
//! v4 := 5, 0x8000, 0x10000, -0x8001; v5 := -2, 0xffff
v_cvt_pk_u16_u32 v9, v4, v5                 //! v9 == 0xffff0005, 0xffff8000, -1, -1
v_cvt_pk_i16_i32 v9, v4, v5                 //! v9 == 0xfffe0005, 0x7fff7fff, 0xfffe7fff, 0x7fff8000

.if chip > 700
v_sad_u8 v9, v1, v2, v3 clamp               //! v9 == 0x1000118, -1, 0x80000084, 0x800081fd
v_sad_hi_u8 v9, v1, v2, v3 clamp            //! v9 == 0x1130105, -1, 0x8093fff0, 0x81fd8000
v_sad_u16 v9, v1, v2, v3 clamp              //! v9 == 0x1000118, -1, 0x80007fdc, 0x80017d03
v_sad_u32 v9, v1, v2, v3 clamp              //! v9 == 0x10e0100, -1, 0x80007fdc, -1
v_msad_u8 v9, v1, v2, v3 clamp              //! v9 == 0x1000118, -1, 0x80000004, 0x800080ff
v_qsad_pk_u16_u8 v[8:9], v[1:2], v2, v[2:3] clamp
//! v[8:9] == 0x126011500290015, 0xffffffff81fd01fe, 0x81fdffff825500a8, 0x81fe81fc0201817e
v_sat_pk_u8_i16 v9, v1                      //! v9 == 0x307, 0, 0xff00, 0xff

// The other half of the destination stays.
//! v9 := 0x50000
v_add_nc_u16 v9, v1, v2                     //! v9 == 0x50009, 0x50000, 0x58014, 0x5ff01
v_add_nc_u16 v9, v1, v2 clamp               //! v9 == 0x50009, 0x5ffff, 0x58014, 0x5ff01
v_add_nc_i16 v9, v1, v2                     //! v9 == 0x50009, 0x50000, 0x58014, 0x5ff01
v_add_nc_i16 v9, v1, v2 clamp               //! v9 == 0x50009, 0x50000, 0x58014, 0x57fff
v_sub_nc_u16 v9, v1, v2                     //! v9 == 0x50005, 0x5fffe, 0x57fec, 0x5ffff
v_sub_nc_u16 v9, v1, v2 clamp               //! v9 == 0x50005, 0x5fffe, 0x57fec, 0x50000
v_sub_nc_i16 v9, v1, v2                     //! v9 == 0x50005, 0x5fffe, 0x57fec, 0x5ffff
v_sub_nc_i16 v9, v1, v2 clamp               //! v9 == 0x50005, 0x5fffe, 0x58000, 0x5ffff
v_mul_lo_u16 v9, v1, v2                     //! v9 == 0x5000e, 0x5ffff, 0x50000, 0x5bf80
v_mad_u16 v9, v1, v2, v3                    //! v9 == 0x50113, 0x5fffd, 0x5fff0, 0x53f80
v_mad_u16 v9, v1, v2, v3 clamp              //! v9 == 0x50113, 0x5ffff, 0x5ffff, 0x5ffff
v_mad_i16 v9, v1, v2, v3                    //! v9 == 0x50113, 0x5fffd, 0x5fff0, 0x53f80
v_mad_i16 v9, v1, v2, v3 clamp              //! v9 == 0x50113, 0x5fffd, 0x58000, 0x57fff
v_min_u16 v9, v1, v2                        //! v9 == 0x50002, 0x50001, 0x50014, 0x57f80
v_min_i16 v9, v1, v2                        //! v9 == 0x50002, 0x5ffff, 0x58000, 0x57f80
v_max_u16 v9, v1, v2                        //! v9 == 0x50007, 0x5ffff, 0x58000, 0x57f81
v_max_i16 v9, v1, v2                        //! v9 == 0x50007, 0x50001, 0x50014, 0x57f81
v_lshlrev_b16 v9, v2, v1                    //! v9 == 0x5001c, 0x5fffe, 0x50000, 0x5ff00
v_lshrrev_b16 v9, v2, v1                    //! v9 == 0x50001, 0x57fff, 0x50800, 0x53fc0
v_ashrrev_i16 v9, v2, v1                    //! v9 == 0x50001, 0x5ffff, 0x5f800, 0x53fc0
v_min3_u16 v9, v1, v2, v3                   //! v9 == 0x50002, 0x50001, 0x50014, 0x57f80
v_min3_i16 v9, v1, v2, v3                   //! v9 == 0x50002, 0x5fffe, 0x58000, 0x58000
v_max3_u16 v9, v1, v2, v3                   //! v9 == 0x50105, 0x5ffff, 0x5fff0, 0x58000
v_max3_i16 v9, v1, v2, v3                   //! v9 == 0x50105, 0x50001, 0x50014, 0x57f81
v_med3_u16 v9, v1, v2, v3                   //! v9 == 0x50007, 0x5fffe, 0x58000, 0x57f81
v_med3_i16 v9, v1, v2, v3                   //! v9 == 0x50007, 0x5ffff, 0x5fff0, 0x57f80

v_pk_add_u16 v9, v1, v2                     //! v9 == 0x140009, 0, 0xfffe8014, 0xff00ff01
v_pk_add_u16 v9, v1, v2 clamp               //! v9 == 0x140009, -1, 0xfffe8014, 0xff00ff01
v_pk_add_i16 v9, v1, v2                     //! v9 == 0x140009, 0, 0xfffe8014, 0xff00ff01
v_pk_add_i16 v9, v1, v2 clamp               //! v9 == 0x140009, 0x80000000, 0x7fff8014, 0xff007fff
v_pk_sub_u16 v9, v1, v2                     //! v9 == 0xfff20005, 0xfffe, 0x7fec, 0xfd02ffff
v_pk_sub_u16 v9, v1, v2 clamp               //! v9 == 5, 0xfffe, 0x7fec, 0xfd020000
v_pk_sub_i16 v9, v1, v2                     //! v9 == 0xfff20005, 0xfffe, 0x7fec, 0xfd02ffff
v_pk_sub_i16 v9, v1, v2 clamp               //! v9 == 0xfff20005, 0xfffe, 0x8000, 0xfd02ffff
v_pk_mul_lo_u16 v9, v1, v2                  //! v9 == 0x33000e, 0xffff, 0x10000, 0x2ffbf80
v_pk_mad_u16 v9, v1, v2, v3                 //! v9 == 0x1330113, -3, 0x8000fff0, 0x82ff3f80
v_pk_mad_u16 v9, v1, v2, v3 clamp           //! v9 == 0x1330113, -1, -1, -1
v_pk_mad_i16 v9, v1, v2, v3                 //! v9 == 0x1330113, -3, 0x8000fff0, 0x82ff3f80
v_pk_mad_i16 v9, v1, v2, v3 clamp           //! v9 == 0x1330113, 0x7ffffffd, 0x7fff8000, 0x80007fff
v_pk_min_u16 v9, v1, v2                     //! v9 == 0x30002, 0x80000001, 0x7fff0014, 0xff7f80
v_pk_min_i16 v9, v1, v2                     //! v9 == 0x30002, 0x8000ffff, 0x7fff8000, 0xfe017f80
v_pk_max_u16 v9, v1, v2                     //! v9 == 0x110007, 0x8000ffff, 0x7fff8000, 0xfe017f81
v_pk_max_i16 v9, v1, v2                     //! v9 == 0x110007, 0x80000001, 0x7fff0014, 0xff7f81
v_pk_lshlrev_b16 v9, v2, v1                 //! v9 == 0x6001c, 0x8000fffe, 0x80000000, 0x8000ff00
v_pk_lshrrev_b16 v9, v2, v1                 //! v9 == 0x10001, 0x80007fff, 0x800, 0x13fc0
v_pk_ashrrev_i16 v9, v2, v1                 //! v9 == 0x10001, 0x8000ffff, 0xf800, 0xffff3fc0
v_pk_sub_u16 v9, v1, v2 op_sel:[1,0] op_sel_hi:[0,0] //! v9 == 0x50001, 0xfffe7fff, 0x7fec7feb, 0xffff7e80
//! v9 := 5
v_mad_u16 v9, v1, v2, v3 op_sel:[1,0,1,1]   //! v9 == 0x1060005, 0x7fff0005, 0x7feb0005, 0xfd810005
v_sub_nc_u16 v9, v1, v2 op_sel:[0,1,1]      //! v9 == 0xfff60005, 0x7fff0005, 0x10005, 0x7e810005
v_mad_u32_u16 v9, v1, v2, v3                //! v9 == 0x1000113, 0xfffd, 0x8009fff0, 0xbf813f80
v_mad_u32_u16 v9, v1, v2, v3 op_sel:[1,1,0,0] clamp //! v9 == 0x1000138, -1, 0xbffefff1, 0x80fd82ff
v_mad_i32_i16 v9, v1, v2, v3                //! v9 == 0x1000113, -3, 0x7ff5fff0, 0xbf813f80
v_mad_i32_i16 v9, v1, v2, v3 op_sel:[1,1,0,0] clamp //! v9 == 0x1000138, 0x3ffffffe, 0x7fffffff, 0x80000000
.endif

.if chip == 1030
v_dot2_u32_u16 v9, v1, v2, v3               //! v9 == 0x1000146, 0x4000fffd, 0xc008fff1, 0xc07e427f
v_dot2_u32_u16 v9, v1, v2, v3 clamp         //! v9 == 0x1000146, -1, 0xc008fff1, 0xc07e427f
v_dot2_i32_i16 v9, v1, v2, v3               //! v9 == 0x1000146, 0x3ffffffd, 0xbff4fff1, 0xbf7f427f
v_dot2_i32_i16 v9, v1, v2, v3 clamp         //! v9 == 0x1000146, 0x3ffffffd, 0x7fffffff, 0xbf7f427f
v_dot4_u32_u8 v9, v1, v2, v3                //! v9 == 0x1000146, 0x40fd, 0x80013cf2, 0x80010080
v_dot4_u32_u8 v9, v1, v2, v3 clamp          //! v9 == 0x1000146, -1, 0x80013cf2, 0x80010080
v_dot4_i32_i8 v9, v1, v2, v3                //! v9 == 0x1000146, 0x3ffd, 0x80003ef2, 0x8000fe80
v_dot4_i32_i8 v9, v1, v2, v3 clamp          //! v9 == 0x1000146, 0x3ffd, 0x7fffffff, 0x8000fe80
v_dot8_u32_u4 v9, v1, v2, v3                //! v9 == 0x1000116, 77, 0x800002c4, 0x80008161
v_dot8_u32_u4 v9, v1, v2, v3 clamp          //! v9 == 0x1000116, -1, 0x800002c4, 0x80008161
v_dot8_i32_i4 v9, v1, v2, v3                //! v9 == 0x1000116, 61, 0x80000024, 0x80008071
v_dot8_i32_i4 v9, v1, v2, v3 clamp          //! v9 == 0x1000116, 61, 0x7fffffff, 0x80008071
v_dot4c_i32_i8 v3, v1, v2                   //! v3 == 0x1000146, 0x3ffd, 0x80003ef2, 0x8000fe80
.endif
