// Each field of MODE, and the output modifiers.
//! runs gfx1013
.macro mode float_mode, dx10_clamp=1, ieee=0
s_setreg_imm32_b32 hwreg(HW_REG_MODE, 0, 10), \float_mode | \dx10_clamp << 8 | \ieee << 9
.endm

// Rounding: 1 and -1, each moved outward by three quarters of a last place and by a quarter; and an exact zero.
//! v1 := 1.0, -1.0, 1.0, -1.0, 1.0; v2 := 0x33c00000, 0xb3c00000, 0x33000000, 0xb3000000, -1.0
v_add_f32 v9, v1, v2                //! v9 == 0x3f800001, 0xbf800001, 1.0, -1.0, 0.0
mode 0xc1
v_add_f32 v9, v1, v2                //! v9 == 0x3f800001, -1.0, 0x3f800001, -1.0, 0.0
v_cvt_f32_u32 v9, v3                //! v3 := 0x1000001; v9 == 16777218.0
mode 0xc2
v_add_f32 v9, v1, v2                //! v9 == 1.0, 0xbf800001, 1.0, 0xbf800001, -0.0
v_fract_f32 v9, v1                  //! v9 == 0
mode 0xc3
v_fma_f32 v9, v2, 1.0, v1           //! v9 == 1.0, -1.0, 1.0, -1.0, 0.0
v_mul_f32 v9, v3, v3                //! v3 := 1.0e30; v9 == 0x7f7fffff
// Halves and doubles have a field of their own.
mode 0xc4
v_add_f32 v9, v1, v2                //! v9 == 0x3f800001, 0xbf800001, 1.0, -1.0, 0.0
v_add_f64 v[8:9], v[4:5], 1.0       //! v[4:5] := 1.0e-30; v[8:9] == 0x3ff0000000000001
v_pk_add_f16 v9, v3, v4             //! v3 := 0xbc003c00; v4 := 0x80010001; v9 == 0xbc003c01

// Denormals: as a source, as a result, and in a product that is tiny until it is rounded to a denormal's precision.
//! v1 := 0x00200000, 0x80800000, 0x00ffffff; v2 := 4.0, 0.5, 0.5
mode 0x00
v_mul_f32 v9, v1, v2                //! v9 == 0, -0.0, 0
v_cmp_eq_f32 VCC, 0, v1             //! vcc.bit == 1, 0, 0
v_pk_mul_f16 v9, v3, v4             //! v3 := 0x84000100; v4 := 0x38004400; v9 == 0x80000000
mode 0x50
v_mul_f32 v9, v1, v2                //! v9 == 0x00800000, -0.0, 0
v_min_f32 v9, v1, v2                //! v9 == 0x00200000, 0x80800000, 0x00ffffff
v_pk_mul_f16 v9, v3, v4             //! v9 == 0x80000400
mode 0xa0
v_fma_f32 v9, v1, v2, 0             //! v9 == 0, 0x80400000, 0x00800000
v_pk_mul_f16 v9, v3, v4             //! v9 == 0x82000000
mode 0xf0
v_mul_f32 v9, v1, v2                //! v9 == 0x00800000, 0x80400000, 0x00800000
v_cmp_eq_f32 VCC, 0, v1             //! vcc.bit == 0
v_mad_f32 v9, v1, v2, 0             //! v9 == 0
v_rcp_f32 v9, v3                    //! v3 := 0x00400000, 0x7f000000; v9 == inf, 0
v_add_f64 v[8:9], v[4:5], v[4:5]    //! v[4:5] := 3; v[8:9] == 6
mode 0x30
v_add_f64 v[8:9], v[4:5], v[4:5]    //! v[8:9] == 0

// `omod` needs denormal results flushed, and no IEEE mode.
//! v1 := 3.0, -0.0, 0x80800000, 0x7f000000, 0x7f800001
mode 0xc0
v_mul_f32 v9, v1, 1.0 mul:2         //! v9 == 6.0, 0, 0x81000000, inf, 0x7f800001
v_mul_f32 v9, v1, 1.0 mul:4         //! v9 == 12.0, 0, 0x81800000, inf, 0x7f800001
v_mul_f32 v9, v1, 1.0 div:2         //! v9 == 1.5, 0, -0.0, 0x7e800000, 0x7f800001
v_add_f64 v[8:9], v[4:5], 0 mul:2   //! v[4:5] := 3.0; v[8:9] == 3.0
mode 0x20
v_mul_f32 v9, v1, 1.0 mul:2         //! v9 == 3.0, -0.0, 0x80800000, 0x7f000000, 0x7f800001
v_add_f64 v[8:9], v[4:5], 0 mul:2   //! v[8:9] == 6.0
v_add_f16 v9, v3, v3 div:2          //! v9 := 0; v3 := 3.0h; v9 == 3.0h
mode 0xc0, ieee=1
v_mul_f32 v9, v1, 1.0 mul:2         //! v9 == 3.0, -0.0, 0x80800000, 0x7f000000, 0x7fc00001

// In IEEE mode a signalling NaN wins a selection.
//! v1 := 0x7f800001, 2.0, 0x7fc00003; v2 := 1.0, 0xff800002, 1.0
v_min_f32 v9, v1, v2                //! v9 == 0x7fc00001, 0xffc00002, 1.0
v_max3_f32 v9, v1, v2, 0.5          //! v9 == 0.5, 0.5, 1.0

//! v1 := 0.25, 7.0, -0.0, -inf, 0xffc00007
mode 0xc0
v_mul_f32 v9, v1, 1.0 clamp         //! v9 == 0.25, 1.0, 0, 0, 0
v_mul_f32 v9, v1, 1.0 clamp mul:2   //! v9 == 0.5, 1.0, 0, 0, 0
mode 0xc0, dx10_clamp=0
v_mul_f32 v9, v1, 1.0 clamp         //! v9 == 0.25, 1.0, 0, 0, 0xffc00007

// FP16_OVFL stops an overflow, and keeps a true infinity.
//! v1 := 70000.0, -70000.0, inf; v2 := 60000.0h, -60000.0h, infh; v9 := 0
v_cvt_f16_f32 v9, v1                //! v9 == 0x7c00, 0xfc00, 0x7c00
s_setreg_imm32_b32 hwreg(HW_REG_MODE, 23, 1), 1
v_cvt_f16_f32 v9, v1                //! v9 == 0x7bff, 0xfbff, 0x7c00
v_add_f16 v9, v2, v2                //! v9 == 0x7bff, 0xfbff, 0x7c00
v_fma_mixlo_f16 v9, v1, 1.0, 0      //! v9 == 0x7bff, 0xfbff, 0x7c00
v_cvt_f16_u16 v9, v3                //! v3 := 0xffff; v9 == 0x7bff
v_rcp_f16 v9, v3                    //! v3 := 1, 0; v9 == 0x7bff, 0x7c00
