// Division, the reduction of large angles, and cube maps.
//! runs gfx700 gfx1030 float_mode=0xf0

// What compilers emit for a division.
.macro divide t, result, n, d, scaled_d, scaled_n, inverse, error
v_div_scale_\t \scaled_d, VCC, \d, \d, \n
v_div_scale_\t \scaled_n, VCC, \n, \d, \n
v_rcp_\t \inverse, \scaled_d
.rept 2
v_fma_\t \error, -\scaled_d, \inverse, 1.0
v_fma_\t \inverse, \error, \inverse, \inverse
.endr
v_mul_\t \result, \scaled_n, \inverse
v_fma_\t \error, -\scaled_d, \result, \scaled_n
v_div_fmas_\t \result, \error, \inverse, \result
v_div_fixup_\t \result, \result, \d, \n
.endm

//! v1 := 1.0, 0x7f000000, 9, 6, 0x7f000000, 1.0, -1.0, 0.0, 1.0, 1
//! v2 := 3.0, 0x7e800000, 2.0, 3, 0.25, 0x7f000000, 0.0, 0.0, -inf, 1.0e30
divide f32, v9, v1, v2, v3, v4, v5, v6
//! v9 == 0x3eaaaaab, 2.0, 4, 2.0, inf, 0x00400000, -inf, 0xffc00000, -0.0, 0
//! v[2:3] := 1.0, 0x7fe0000000000000, 9, 6, 1.0e300, 1.0, inf
//! v[4:5] := 3.0, 0x7fd0000000000000, 2.0, 3, 1.0e-300, 0x7fe0000000000000, inf
divide f64, v[8:9], v[2:3], v[4:5], v[10:11], v[12:13], v[14:15], v[16:17]
//! v[8:9] == 0x3fd5555555555555, 2.0, 4, 2.0, inf, 0x0008000000000000, 0xfff8000000000000

// Quotients of 2^96 and 2^-96 scale one operand. A tiny numerator and a huge denominator scale both.
//! v1 := 0x6f800000, 1.0, 0x0c000000, 0x7e000000, 1.0; v2 := 1.0, 0x6f800000, 0x30000000, 0x7e800000, 0.0
v_div_scale_f32 v9, VCC, v2, v2, v1 //! v9 == 0x5f800000, 0x6f800000, 0x50000000, 0x5e800000, 0xffc00000
v_div_scale_f32 v9, VCC, v1, v2, v1 //! v9 == 0x6f800000, 0x5f800000, 0x2c000000, 0x5e000000, 0xffc00000
//! vcc.bit == 1, 1, 0, 0, _

// The third is just over half of the least denormal, which rounding twice would lose.
//! v1 := 1.0, 1.0, 1.0e-36, 1.0; v3 := 3.0, 1.0, 0x14800000, 3.0; vcc := 0x7777777777777777
v_div_fmas_f32 v9, v1, 1.0, v3      //! v9 == 0x60800000, 0x20000000, 1, 4.0
//! v1 := 1.0; v2 := 0x7f800001; v3 := 0xff800002, 1.0
v_div_fixup_f32 v9, v1, v2, v3      //! v9 == 0xff800002, 0x7f800001

// 2/π is 0.a2f9836e4e441529fc2757d1f534ddc0 in hexadecimal. The third number skips its first 4 bits.
//! v[2:3] := 1.0, 1.0, 0x4390000000000000, 1.0; v4 := 0, 33, 0, 31
v_trig_preop_f64 v[8:9], v[2:3], v4 //! v[8:9] == 0x3fe45f306dc9c882, 0x3c94a7f09d5f47d4, 0x3f87cc1b727220a8, 0

// Each face, and then ties.
//! v1 := 4.0, -4.0, 1.0, 1.0, 1.0, 1.0, 2.0, 2.0; v2 := 2.0, 2.0, 4.0, -4.0, 2.0, 2.0, -2.0, 2.0
//! v3 := 3.0, 3.0, 3.0, 3.0, 4.0, -4.0, 1.0, 2.0
v_cubeid_f32 v9, v1, v2, v3         //! v9 == 0.0, 1.0, 2.0, 3.0, 4.0, 5.0, 3.0, 4.0
v_cubesc_f32 v9, v1, v2, v3         //! v9 == -3.0, 3.0, 1.0, 1.0, 1.0, -1.0, 2.0, 2.0
v_cubetc_f32 v9, v1, v2, v3         //! v9 == -2.0, -2.0, 3.0, -3.0, -2.0, -2.0, -1.0, -2.0
v_cubema_f32 v9, v1, v2, v3         //! v9 == 8.0, -8.0, 8.0, -8.0, 8.0, -8.0, -4.0, 4.0
