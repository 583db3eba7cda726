// Integer comparisons. The pairs are v2:v1 and v3:v2.
//! v1 := 1, 2, -1, 2, 0x18000, 7
//! v2 := 2, 2, 1, 1, 0x28000, -1
//! v3 := 2, 2, 0, 1, 5, 7
v_cmp_f_i32 VCC, v1, v2                     //! vcc.bit == 0, 0, 0, 0, 0, 0
v_cmp_lt_i32 VCC, v1, v2                    //! vcc.bit == 1, 0, 1, 0, 1, 0
v_cmp_eq_i32 VCC, v1, v2                    //! vcc.bit == 0, 1, 0, 0, 0, 0
v_cmp_le_i32 VCC, v1, v2                    //! vcc.bit == 1, 1, 1, 0, 1, 0
v_cmp_gt_i32 VCC, v1, v2                    //! vcc.bit == 0, 0, 0, 1, 0, 1
v_cmp_ne_i32 VCC, v1, v2                    //! vcc.bit == 1, 0, 1, 1, 1, 1
v_cmp_ge_i32 VCC, v1, v2                    //! vcc.bit == 0, 1, 0, 1, 0, 1
v_cmp_t_i32 VCC, v1, v2                     //! vcc.bit == 1, 1, 1, 1, 1, 1
v_cmp_f_u32 VCC, v1, v2                     //! vcc.bit == 0, 0, 0, 0, 0, 0
v_cmp_lt_u32 VCC, v1, v2                    //! vcc.bit == 1, 0, 0, 0, 1, 1
v_cmp_eq_u32 VCC, v1, v2                    //! vcc.bit == 0, 1, 0, 0, 0, 0
v_cmp_le_u32 VCC, v1, v2                    //! vcc.bit == 1, 1, 0, 0, 1, 1
v_cmp_gt_u32 VCC, v1, v2                    //! vcc.bit == 0, 0, 1, 1, 0, 0
v_cmp_ne_u32 VCC, v1, v2                    //! vcc.bit == 1, 0, 1, 1, 1, 1
v_cmp_ge_u32 VCC, v1, v2                    //! vcc.bit == 0, 1, 1, 1, 0, 0
v_cmp_t_u32 VCC, v1, v2                     //! vcc.bit == 1, 1, 1, 1, 1, 1
v_cmp_lt_i64 VCC, v[1:2], v[2:3]            //! vcc.bit == 1, 0, 0, 0, 0, 1
v_cmp_eq_i64 VCC, v[1:2], v[2:3]            //! vcc.bit == 0, 1, 0, 0, 0, 0
v_cmp_ge_i64 VCC, v[1:2], v[2:3]            //! vcc.bit == 0, 1, 1, 1, 1, 0
v_cmp_le_u64 VCC, v[1:2], v[2:3]            //! vcc.bit == 1, 1, 0, 0, 0, 0
v_cmp_gt_u64 VCC, v[1:2], v[2:3]            //! vcc.bit == 0, 0, 1, 1, 1, 1
v_cmp_ne_u64 VCC, v[1:2], v[2:3]            //! vcc.bit == 1, 0, 1, 1, 1, 1
.if chip > 700
v_cmp_lt_i16 VCC, v1, v2                    //! vcc.bit == 1, 0, 1, 0, 0, 0
v_cmp_eq_i16 VCC, v1, v2                    //! vcc.bit == 0, 1, 0, 0, 1, 0
v_cmp_ge_i16 VCC, v1, v2                    //! vcc.bit == 0, 1, 0, 1, 1, 1
v_cmp_le_u16 VCC, v1, v2                    //! vcc.bit == 1, 1, 0, 0, 1, 1
v_cmp_gt_u16 VCC, v1, v2                    //! vcc.bit == 0, 0, 1, 1, 0, 0
v_cmp_ne_u16 VCC, v1, v2                    //! vcc.bit == 1, 0, 1, 1, 0, 1
.endif

// Lanes that are not active write 0, to a carry too.
//! v9 := 0; exec := 0xff0; vcc := -1
v_cmp_t_u32 VCC, v1, v2                     //! vcc == 0xff0; exec == 0xff0
v_mad_u64_u32 v[8:9], VCC, 1, 1, -1         //! vcc == 0xff0
.if wave == 32
//! s21 := 77
v_cmp_gt_u32 s20, 6, v0                     //! s20 == 0x30; s21 == 77
v_cndmask_b32 v9, 3, 4, s20                 //! v9 == 4 * (lane / 2 == 2) + 3 * (lane / 6 == 1)
.else
v_cmp_gt_u32 s[20:21], 6, v0                //! s[20:21] == 0x30
v_cndmask_b32 v9, 3, 4, s[20:21]            //! v9 == 4 * (lane / 2 == 2) + 3 * (lane / 6 == 1)
.endif

// `v_cmpx` wakes no lane, and only gfx700's writes VCC.
.if chip == 700
v_cmpx_gt_u32 vcc, 8, v0                    //! exec == 0xf0; vcc == 0xf0
v_cmpx_ne_i32 s[20:21], 4, v0               //! exec == 0xe0; vcc == 0xf0; s[20:21] == 0xe0
.else
v_cmpx_gt_u32 8, v0                         //! exec == 0xf0; vcc == 0xff0
v_cmpx_ne_i32 v0, 4                         //! exec == 0xe0; vcc == 0xff0
.endif
v_cmp_ne_u32 EXEC, 5, v0                    //! exec == 0xc0
//! v9 := 0
v_cndmask_b32 v9, 3, 4, EXEC                //! v9 == 4 * (lane / 2 == 3)
