// Comparisons and classes of floats.

// Each test shifts its answer into v9. The lanes are less, equal, greater and unordered, and a test's number has a
// bit for each of these that it accepts.
.macro one_test prefix, test, type, a, b
\prefix\()_\test\()_\type VCC, \a, \b
v_cndmask_b32 v8, 0, 1, VCC
v_lshlrev_b32 v9, 1, v9
v_or_b32 v9, v8, v9
.endm
.macro every_test prefix, type, a, b
v_mov_b32 v9, 0
.irp test, tru, nlt, neq, nle, ngt, nlg, nge, u, o, ge, lg, gt, le, eq, lt, f
one_test \prefix, \test, \type, \a, \b
.endr
.endm

//! v1 := -inf, -0.0, 2.0, nan; v2 := -1.0, 0.0, 1.5, 1.0; v[4:5] := -inf, -0.0, 2.0, 1.0; v[6:7] := -1.0, 0.0, 1.5, nan
every_test v_cmp, f32, v1, v2               //! v9 == 0xaaaa, 0xcccc, 0xf0f0, 0xff00
every_test v_cmp, f64, v[4:5], v[6:7]       //! v9 == 0xaaaa, 0xcccc, 0xf0f0, 0xff00
.if chip == 700
every_test v_cmps, f32, v1, v2              //! v9 == 0xaaaa, 0xcccc, 0xf0f0, 0xff00
every_test v_cmps, f64, v[4:5], v[6:7]      //! v9 == 0xaaaa, 0xcccc, 0xf0f0, 0xff00
v_cmpsx_nge_f32 vcc, v1, v2                 //! exec.bit == 1, 0, 0, 1; vcc.bit == 1, 0, 0, 1
v_cmpx_o_f64 vcc, v[4:5], v[6:7]            //! exec.bit == 1, 0, 0, 0
.else
//! v3 := -infh, -0.0h, 2.0h, nanh; v10 := -1.0h, 0.0h, 1.5h, 1.0h
every_test v_cmp, f16, v3, v10              //! v9 == 0xaaaa, 0xcccc, 0xf0f0, 0xff00
v_cmpx_nge_f16 v3, v10                      //! exec.bit == 1, 0, 0, 1
v_cmpx_o_f64 v[4:5], v[6:7]                 //! exec.bit == 1, 0, 0, 0
.endif
//! exec := -1

// One number of each class, in the order of their bits. Denormals count although this mode flushes them.
//! v1 := 0x7f800001, 0xffc00000, -inf, 0x80800000, 0x807fffff, -0.0, 0.0, 1, 0x7f7fffff, inf
//! v[4:5] := 0x7ff0000000000001, 0x7ff8000000000000, -inf, -1.0, 0x8000000000000001, -0.0, 0.0, 1, 1.0e-300, inf
//! v2 := 1 << lane % 10; v3 := 0x3ff ^ 1 << lane % 10
v_cmp_class_f32 VCC, v1, v2                 //! vcc.bit == 1
v_cmp_class_f32 VCC, v1, v3                 //! vcc.bit == 0
v_cmp_class_f64 VCC, v[4:5], v2             //! vcc.bit == 1
v_cmp_class_f64 VCC, v[4:5], v3             //! vcc.bit == 0
v_cmp_class_f32 VCC, -v1, 13                //! vcc.bit == 1, 0 x 7, 1, 1
.if chip >= 1000
//! v1 := 0x7dff, 0x7e00, -infh, 0x8400, 0x83ff, -0.0h, 0.0h, 1, 0x7bff, infh
v_cmp_class_f16 VCC, v1, v3                 //! vcc.bit == 0
v_cmpx_class_f16 v1, v2                     //! exec.bit == 1
v_cmpx_class_f16 v1, 3                      //! exec.bit == 1, 1, 0 x 8
.endif
