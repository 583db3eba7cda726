// The register MODE, and its effect on the next instruction.
s_getreg_b32 s12, hwreg(HW_REG_MODE, 0, 10)     //! s12 == 0x1c0
//! v1 := 1.0; v2 := 1.0e-10; v4 := 0x00400000
v_add_f32 v3, v1, v2                            //! v3 == 1.0
s_setreg_imm32_b32 hwreg(HW_REG_MODE, 0, 2), 5
s_getreg_b32 s12, hwreg(HW_REG_MODE)            //! s12 == 0x1c1
v_add_f32 v3, v1, v2                            //! v3 == 0x3f800001
v_add_f32 v3, v4, v4                            //! v3 == 0
s_mov_b32 s10, 3
s_setreg_b32 hwreg(HW_REG_MODE, 4, 2), s10
s_getreg_b32 s12, hwreg(HW_REG_MODE, 4, 4)      //! s12 == 15
v_add_f32 v3, v4, v4                            //! v3 == 0x00800000
.if chip >= 1000
s_round_mode 0xc
s_denorm_mode 4
s_getreg_b32 s12, hwreg(HW_REG_MODE)            //! s12 == 0x14c
v_add_f32 v3, v1, v2                            //! v3 == 1.0
v_add_f32 v3, v4, v4                            //! v3 == 0
.endif
