// SDWA and DPP.
//! runs gfx1013w64 gfx1030
//! v1 := 0x81827374; v2 := 0x0102f304; s20 := 0x11223344
v_mov_b32_sdwa v9, v1 src0_sel:BYTE_1                                       //! v9 == 0x73
v_mov_b32_sdwa v9, sext(v1) src0_sel:BYTE_2                                 //! v9 == 0xffffff82
v_mov_b32_sdwa v9, sext(v1) src0_sel:WORD_1                                 //! v9 == 0xffff8182
v_add_nc_u32_sdwa v9, s20, v2 src0_sel:BYTE_3 src1_sel:WORD_0               //! v9 == 0xf315
v_add_nc_u32_sdwa v9, v1, -1 src0_sel:BYTE_0 src1_sel:BYTE_3                //! v9 == 0x173
v_sub_nc_u32_sdwa v9, v2, v1 clamp src0_sel:BYTE_0 src1_sel:BYTE_0          //! v9 == 0
v_mov_b32_sdwa v9, v2 dst_sel:BYTE_2 dst_unused:UNUSED_PAD                  //! v9 == 0x40000
v_mov_b32_sdwa v9, v1 dst_sel:BYTE_1 dst_unused:UNUSED_SEXT src0_sel:BYTE_3 //! v9 == 0xffff8100
v_mov_b32_sdwa v9, v2 dst_sel:BYTE_2 dst_unused:UNUSED_PRESERVE             //! v9 == 0xff048100
v_mov_b32_sdwa v9, v2 dst_sel:WORD_0 dst_unused:UNUSED_PRESERVE             //! v9 == 0xff04f304
v_cmp_lt_i32_sdwa VCC, sext(v1), v2 src0_sel:BYTE_3 src1_sel:BYTE_0         //! vcc.bit == 1
v_cmp_lt_i32_sdwa VCC, v1, v2 src0_sel:BYTE_3 src1_sel:BYTE_0               //! vcc.bit == 0
v_cndmask_b32_sdwa v9, -v1, v2, VCC src0_sel:WORD_0                         //! v9 == 0x80007374
//! v3 := 0xc0003c00
v_add_f16_sdwa v9, |v3|, v3 dst_sel:WORD_1 src0_sel:WORD_1 src1_sel:WORD_0  //! v9 == 0x42007374
v_add_f16_sdwa v9, v3, -v3 dst_unused:UNUSED_PAD src1_sel:WORD_1            //! v9 == 3.0h

//! v1 := lane + 100
v_mov_b32_dpp v9, v1 quad_perm:[2,2,0,1]    //! v9 == 100 + (lane & 60) + (0x1022 >> lane % 4 * 4 & 3)
v_mov_b32_dpp v9, v1 row_ror:3              //! v9 == 100 + (lane & 48) + (lane + 13) % 16
v_mov_b32_dpp v9, v1 row_mirror             //! v9 == 100 + (lane & 48) + 15 - lane % 16
v_mov_b32_dpp v9, v1 row_half_mirror        //! v9 == 100 + (lane & 56) + 7 - lane % 8
v_mov_b32_dpp v9, v1 row_share:5            //! v9 == 105 + (lane & 48)
v_mov_b32_dpp v9, v1 row_xmask:9            //! v9 == 100 + (lane ^ 9)
v_mov_b32_dpp v9, v1 dpp8:[7,0,1,2,3,4,5,6] //! v9 == 100 + (lane & 56) + (lane + 7) % 8

// Past the end of a row, a lane writes nothing, or reads 0 with `bound_ctrl`.
//! v9 := 7; v2 := 1
v_add_nc_u32_dpp v9, v1, v2 row_shl:3       //! v9 == lane + 104 x 13, 7 x 3
v_add_nc_u32_dpp v9, v1, v2 row_shr:2 bound_ctrl:1 //! v9 == 1 x 2, lane + 99 x 14
//! v9 := 7
v_mov_b32_dpp v9, v1 row_xmask:0 row_mask:0xa bank_mask:0x9
//! v9 == 7 x 16, lane + 100 x 4, 7 x 8, lane + 100 x 4
//! v3 := -1; vcc := 0
v_add_co_ci_u32_dpp v9, VCC, v3, v2, VCC row_shr:1 //! vcc.bit == 0, 1 x 15

// So does one whose source is not active, unless `fi` fetches it all the same.
//! v9 := 7; exec.bit := 1, 1, 1, 0
v_mov_b32_dpp v9, v1 row_xmask:1            //! v9 == lane + 101, lane + 99, 7, 7
v_mov_b32_dpp v9, v1 row_xmask:1 bound_ctrl:1 //! v9 == lane + 101, lane + 99, 0, 7
v_mov_b32_dpp v9, v1 row_xmask:1 fi:1       //! v9 == lane + 101, lane + 99, lane + 101, 7
v_mov_b32_dpp v9, v1 dpp8:[3,0,0,0,7,4,4,4] //! v9 == 0, lane + 99, lane + 98, 7
v_mov_b32_dpp v9, v1 dpp8:[3,0,0,0,7,4,4,4] fi:1 //! v9 == lane + 103, lane + 99, lane + 98, 7

//! exec := -1; v3 := 1.0, -2.0; v9 := 10.0
v_fmac_f32_dpp v9, -|v3|, v3 row_xmask:1    //! v9 == 8.0, 12.0
