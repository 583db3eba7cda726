// Conversions and packs.
//! runs gfx700 gfx1030
//! v1 := nan, -5.5, 1.0e10, 2.75, -1.0e10, 0x4effffff; v[2:3] := nan, -5.5, 1.0e10, 2.75, -1.0e10, 4294967295.5
v_cvt_u32_f32 v9, v1                //! v9 == 0, 0, 0xffffffff, 2, 0, 0x7fffff80
v_cvt_i32_f32 v9, v1                //! v9 == 0, -5, 0x7fffffff, 2, 0x80000000, 0x7fffff80
v_cvt_u32_f64 v9, v[2:3]            //! v9 == 0, 0, 0xffffffff, 2, 0, 0xffffffff
v_cvt_i32_f64 v9, v[2:3]            //! v9 == 0, -5, 0x7fffffff, 2, 0x80000000, 0x7fffffff
//! v1 := 2.5, -2.5, 0x3effffff, -0.25, 8388609.0, 0xffc00000, inf
v_cvt_flr_i32_f32 v9, v1            //! v9 == 2, -3, 0, -1, 8388609, 0x80000000, 0x7fffffff
v_cvt_rpi_i32_f32 v9, v1            //! v9 == 3, -2, 0, 0, 8388609, 0x80000000, 0x7fffffff

//! v1 := -3, 0x1000003, 0x80ff0718
v_cvt_f32_i32 v9, v1                //! v9 == -3.0, 16777220.0, 0xcefe01f2
v_cvt_f32_u32 v9, v1                //! v9 == 4294967296.0, 16777220.0, 0x4f00ff07
v_cvt_f64_i32 v[8:9], v1            //! v[8:9] == -3.0, 16777219.0, -2130770152.0
v_cvt_f64_u32 v[8:9], v1            //! v[8:9] == 4294967293.0, 16777219.0, 2164197144.0
v_cvt_f32_ubyte0 v9, v1             //! v9 == 253.0, 3.0, 24.0
v_cvt_f32_ubyte1 v9, v1             //! v9 == 255.0, 0.0, 7.0
v_cvt_f32_ubyte2 v9, v1             //! v9 == 255.0, 0.0, 255.0
v_cvt_f32_ubyte3 v9, v1             //! v9 == 255.0, 1.0, 128.0
v_cvt_off_f32_i4 v9, v1             //! v9 == -0.1875, 0.1875, -0.5

//! v1 := 0x3f803000, 70000.0, 0xb3c00000, 0xffc02000; v9 := 0
v_cvt_f16_f32 v9, v1                //! v9 == 0x3c02, 0x7c00, 0x8002, 0xfe01
v_cvt_f32_f16 v9, v9                //! v9 == 0x3f804000, inf, 0xb4000000, 0xffc02000
v_cvt_f64_f32 v[8:9], v1            //! v[8:9] == 0x3ff0060000000000, 70000.0, 0xbe78000000000000, 0xfff8040000000000
v_cvt_f32_f64 v9, v[2:3]            //! v[2:3] := 0.1, -1.0e300, -1.0e-40; v9 == 0x3dcccccd, -inf, -0.0
//! v2 := 70000.0, -inf, 0x387fffff, 1.0e-40
v_cvt_pkrtz_f16_f32 v9, v1, v2      //! v9 == 0x7bff3c01, 0xfc007bff, 0x03ff8001, 0x0000fe01

// Half of 65535 is a tie. The last product is just under a tie, which rounding it to `f32` first would reach.
//! v1 := 0.5, -2.0, nan, 0x37c000c0; v2 := 1.0, 3.0, -0.25, 0.0
v_cvt_pknorm_u16_f32 v9, v1, v2     //! v9 == 0xffff8000, 0xffff0000, 0, 1
v_cvt_pknorm_i16_f32 v9, v1, v2     //! v9 == 0x7fff4000, 0x7fff8001, 0xe0000000, 1

//! v1 := 2.5, 300.0, -4.0, nan, 3.5; v2 := 0, 1, 2, 7, 4; v3 := 0x11223344
v_cvt_pk_u8_f32 v9, v1, v2, v3      //! v9 == 0x11223302, 0x1122ff44, 0x11003344, 0x00223344, 0x11223304
.if chip == 700
v_cvt_pkaccum_u8_f32 v3, v1, v2     //! v3 == 0x11223302, 0x1122ff44, 0x11003344, 0x00223344, 0x11223304
.else
//! v1 := 0.5h, -40000.0h, nanh, infh, -2.75h; v9 := 0
v_cvt_i16_f16 v9, v1                //! v9 == 0, 0x8000, 0, 0x7fff, 0xfffe
v_cvt_u16_f16 v9, v1                //! v9 == 0, 0, 0, 0xffff, 0
v_cvt_norm_i16_f16 v9, v1           //! v9 == 0x4000, 0x8001, 0, 0x7fff, 0x8001
v_cvt_norm_u16_f16 v9, v1           //! v9 == 0x8000, 0, 0, 0xffff, 0
v_cvt_pknorm_i16_f16 v9, v1, -v1    //! v9 == 0xc0004000, 0x7fff8001, 0, 0x80017fff, 0x7fff8001
v_cvt_pknorm_u16_f16 v9, v1, -v1    //! v9 == 0x8000, 0xffff0000, 0, 0xffff, 0xffff0000
//! v1 := 2051, 0xffff; v9 := 0
v_cvt_f16_i16 v9, v1                //! v9 == 2052.0h, -1.0h
v_cvt_f16_u16 v9, v1                //! v9 == 2052.0h, infh
v_pack_b32_f16 v9, v1, -v2 op_sel:[0,1,0]   //! v2 := 0x3c000000; v9 == 0xbc000803, 0xbc00ffff
.endif
