// Functions of one float, in single and double precision.
//! runs gfx700 gfx1030
//! v1 := 2.5, -0.25, -3.5, -inf, 0x7f800004; v[2:3] := 2.5, -0.25, -3.5, -inf, 0x7ff0000000000004
v_trunc_f32 v9, v1                  //! v9 == 2.0, -0.0, -3.0, -inf, 0x7f800004
v_ceil_f32 v9, v1                   //! v9 == 3.0, -0.0, -3.0, -inf, 0x7f800004
v_rndne_f32 v9, v1                  //! v9 == 2.0, -0.0, -4.0, -inf, 0x7f800004
v_floor_f32 v9, v1                  //! v9 == 2.0, -1.0, -4.0, -inf, 0x7f800004
v_fract_f32 v9, v1                  //! v9 == 0.5, 0.75, 0.5, 0xffc00000, 0x7f800004
v_frexp_mant_f32 v9, v1             //! v9 == 0.625, -0.5, -0.875, -inf, 0x7f800004
v_frexp_exp_i32_f32 v9, v1          //! v9 == 2, -1, 2, 0, 0
v_trunc_f64 v[8:9], v[2:3]          //! v[8:9] == 2.0, -0.0, -3.0, -inf, 0x7ff0000000000004
v_ceil_f64 v[8:9], v[2:3]           //! v[8:9] == 3.0, -0.0, -3.0, -inf, 0x7ff0000000000004
v_rndne_f64 v[8:9], v[2:3]          //! v[8:9] == 2.0, -0.0, -4.0, -inf, 0x7ff0000000000004
v_floor_f64 v[8:9], v[2:3]          //! v[8:9] == 2.0, -1.0, -4.0, -inf, 0x7ff0000000000004
v_fract_f32 v9, v1                  //! v1 := -1.0e-20, -0.0; v9 == 0x3f7fffff, 0
v_fract_f64 v[8:9], v[2:3]          //! v[2:3] := -1.0e-20, 6.25, 3; v[8:9] == 0x3fefffffffffffff, 0.25, 3
v_frexp_mant_f64 v[8:9], v[2:3]     //! v[2:3] := -6.0, 3, -0.0; v[8:9] == -0.75, 0.75, -0.0
v_frexp_exp_i32_f64 v9, v[2:3]      //! v9 == 3, -1072, 0

//! v1 := 3.0, 0x7f000000, -1.0, 0x00ffffff, 1.0, 0.0; v4 := 4, -253, 0x7fffffff, -1, 0x80000000, 500
v_ldexp_f32 v9, v1, v4              //! v9 == 48.0, 0x00800000, -inf, 0, 0, 0
//! v[2:3] := 3.0, 1, 1.5, -1.0; v4 := 4, 2097, -1074, -1075
v_ldexp_f64 v[8:9], v[2:3], v4      //! v[8:9] == 48.0, 0x7fe0000000000000, 2, -0.0

//! v1 := 9.0, 0.0, -0.0, inf, -4.0, 0x80000009, 0xff800002
v_rcp_f32 v9, v1                    //! v9 == ~0.1111111, inf, -inf, 0, -0.25, -inf, 0xff800002
v_rcp_iflag_f32 v9, v1              //! v9 == ~0.1111111, inf, -inf, 0, -0.25, -inf, 0xff800002
v_rsq_f32 v9, v1                    //! v9 == ~0.3333333, inf, -inf, 0, 0xffc00000, -inf, 0xff800002
v_sqrt_f32 v9, v1                   //! v9 == 3.0, 0, -0.0, inf, 0xffc00000, -0.0, 0xff800002
v_log_f32 v9, v1                    //! v9 == ~3.169925, -inf, -inf, inf, 0xffc00000, -inf, 0xff800002
v_exp_f32 v9, v1                    //! v9 == ~512.0, 1.0, 1.0, inf, ~0.0625, 1.0, 0xff800002
//! v[2:3] := 9.0, -0.0, inf, -4.0
v_rcp_f64 v[8:9], v[2:3]            //! v[8:9] == ~0.1111111, -inf, 0, -0.25
v_rsq_f64 v[8:9], v[2:3]            //! v[8:9] == ~0.3333333, -inf, 0, 0xfff8000000000000
v_sqrt_f64 v[8:9], v[2:3]           //! v[8:9] == ~3.0, -0.0, inf, 0xfff8000000000000
.if chip == 700
v_rcp_clamp_f32 v9, v1              //! v9 == ~0.1111111, 0x7f7fffff, 0xff7fffff, 0, -0.25, 0xff7fffff, 0xff800002
v_rsq_clamp_f32 v9, v1              //! v9 == ~0.3333333, 0x7f7fffff, 0xff7fffff, 0, nan, 0xff7fffff, 0xff800002
v_log_clamp_f32 v9, v1              //! v9 == ~3.169925, 0xff7fffff x 2, inf, nan, 0xff7fffff, 0xff800002
v_rcp_legacy_f32 v9, v1             //! v9 == ~0.1111111, 0, -0.0, 0, -0.25, -0.0, 0xff800002
v_rsq_legacy_f32 v9, v1             //! v9 == ~0.3333333, 0, -0.0, 0, nan, -0.0, 0xff800002
v_log_legacy_f32 v9, v1             //! v9 == ~3.169925, -inf, -inf, inf, nan, -inf, 0xff800002
v_exp_legacy_f32 v9, v1             //! v9 == ~512.0, 1.0, 1.0, inf, ~0.0625, 1.0, 0xff800002
v_rcp_clamp_f64 v[8:9], v[2:3]      //! v[8:9] == ~0.1111111, 0xffefffffffffffff, 0, -0.25
v_rsq_clamp_f64 v[8:9], v[2:3]      //! v[8:9] == ~0.3333333, 0xffefffffffffffff, 0, nan
.endif
v_exp_f32 v9, v1                    //! v1 := -126.0, -126.5, 128.0, -inf; v9 == 0x00800000, 0, inf, 0
v_log_f32 v9, v1                    //! v1 := 1.0; v9 == 0

// Angles are in turns, and quarters are exact.
//! v1 := -0.0, 0.25, -0.5, 100.75, -3.0, 0.125, inf
v_sin_f32 v9, v1                    //! v9 == -0.0, 1.0, 0, -1.0, 0, ~0.7071068, 0xffc00000
v_cos_f32 v9, v1                    //! v9 == 1.0, 0, -1.0, 0, 1.0, ~0.7071068, 0xffc00000
//! v1 := 1000.25
.if chip == 700
v_sin_f32 v9, v1                    //! v9 == 0
.else
v_sin_f32 v9, v1                    //! v9 == 1.0
.endif
