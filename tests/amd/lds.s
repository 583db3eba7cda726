// Reads and writes of LDS, which has 1,024 bytes.
// Mesa 22 takes minutes to compile this for a folded wave of 64 on RDNA.
//! runs gfx700 gfx1013 gfx1030
v_lshlrev_b32 v1, 4, v0
v_xor_b32 v2, 16, v1
//! m0 := -1; v4 := lane + 0x8180ff00; v5 := lane + 100; v6 := lane + 200; v7 := lane + 300
ds_write_b128 v1, v[4:7]
ds_read_b32 v8, v2 offset:4                 //! v8 == (lane ^ 1) + 100
ds_read_b64 v[8:9], v1 offset:8             //! v8 == lane + 200; v9 == lane + 300
ds_read_b96 v[8:10], v1                     //! v9 == lane + 100; v10 == lane + 200
ds_read_b128 v[8:11], v2                    //! v11 == (lane ^ 1) + 300
ds_read_u8 v8, v1 offset:1                  //! v8 == 0xff
ds_read_i8 v8, v1 offset:2                  //! v8 == -128
ds_read_u16 v8, v1 offset:2                 //! v8 == 0x8180
ds_read_i16 v8, v1 offset:2                 //! v8 == 0xffff8180
ds_read2_b32 v[8:9], v1 offset0:3 offset1:1 //! v8 == lane + 300; v9 == lane + 100
ds_read2_b64 v[8:11], v1 offset0:1          //! v8 == lane + 200; v11 == lane + 100
ds_read2st64_b32 v[8:9], v3 offset1:1       //! v3 := 4; v8 == 100; v9 == 116
ds_read2st64_b64 v[8:11], v3 offset0:2      //! v3 := 8 - 1024; v8 == 200; v9 == 300; v10 == 0
.if chip >= 1000
ds_read_u8_d16 v8, v1 offset:2              //! v8 := 0x11112222; v8 == 0x11110080
ds_read_i8_d16_hi v8, v1 offset:2           //! v8 == 0xff800080
ds_read_u16_d16 v8, v1 offset:2             //! v8 == 0xff808180
ds_read_u8_d16_hi v8, v1 offset:2           //! v8 == 0x00808180
ds_read_i8_d16 v8, v1 offset:2              //! v8 == 0x0080ff80
ds_read_u16_d16_hi v8, v1 offset:2          //! v8 == 0x8180ff80
ds_write_b32 v1, v5
ds_write_b8_d16_hi v1, v4 offset:1
ds_write_b16_d16_hi v1, v4 offset:2
ds_read_b32 v8, v1                          //! v8 == 0x81808000 + lane + 100
ds_write_addtid_b32 v5 offset:4             //! m0 := 0x10008
ds_read_b32 v8, v3 offset:12                //! v3 := lane * 4; v8 == lane + 100
ds_read_addtid_b32 v8 offset:12             //! m0 := 0; v8 == lane + 100
.else
ds_read_b32 v8, v1 offset:6                 //! v8 == lane + 100            // The low bits are ignored.
ds_read_b64 v[8:9], v1 offset:12            //! v8 == lane + 200
ds_read_b32 v8, v1 offset:4                 //! m0 := 32; v8 == (lane < 2) * (lane + 100)
.endif

ds_write_b96 v1, v[5:7]                     //! m0 := -1
ds_write_b64 v1, v[6:7]
ds_read_b96 v[8:10], v1                     //! v8 == lane + 200; v9 == lane + 300; v10 == lane + 300
ds_write2_b32 v1, v5, v6 offset0:3 offset1:1
ds_read_b128 v[8:11], v1                    //! v9 == lane + 200; v11 == lane + 100
ds_write2_b64 v1, v[4:5], v[6:7] offset0:1
ds_read_b128 v[8:11], v1                    //! v9 == lane + 300; v11 == lane + 100
v_lshlrev_b32 v3, 2, v0
ds_write2st64_b32 v3, v5, v6 offset0:1 offset1:2
ds_read_b32 v8, v3 offset:512               //! v8 == lane + 200
v_lshlrev_b32 v3, 3, v0
ds_write2st64_b64 v3, v[4:5], v[6:7] offset1:1
ds_read_b32 v8, v3 offset:516               //! v8 == lane + 300
// Narrow stores of several lanes share a word.
ds_write_b8 v0, v8                          //! v8 := lane + 1; v3 := 0
ds_read_b32 v8, v3                          //! v8 == 0x04030201
v_lshlrev_b32 v2, 1, v0
ds_write_b16 v2, v5
ds_read_b32 v8, v3                          //! v8 == 0x00650064

// Past the allocation, reads give zero and writes are dropped.
v_lshlrev_b32 v3, 4, v2                     //! v2 := 63, 64
ds_write_b128 v3, v[4:7]                    //! v4 := 1; v6 := 2; v7 := 3
ds_read_b128 v[8:11], v3                    //! v8 == 1, 0; v11 == 3, 0
ds_nop
