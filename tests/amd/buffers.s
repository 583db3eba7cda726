// Descriptors that are known only at run time: layouts and ranges.
//! runs shared_bytes=0 local_bytes=0
// These flags have a format for every chip, and RDNA's range rule 3. Byte `i` of memory is `i`.
//! s[12:13] := memory; s14 := 16; s15 := 0x3102cfac; v1 := 0, 12, 16, -4; s10 := 4
buffer_load_dword v4, v1, s[12:15], 0 offen         //! v4 == 0x03020100, 0x0f0e0d0c, 0, 0
buffer_load_dword v4, v1, s[12:15], s10 offen       //! v4 == 0x07060504, 0, 0, 0       // The scalar offset counts.
buffer_load_dword v4, v1, s[12:15], 20 offen        //! v4 == 0
buffer_load_dwordx4 v[4:7], off, s[12:15], 0 offset:8   //! v4 == 0x0b0a0908; v5 == 0x0f0e0d0c; v6 == 0; v7 == 0
buffer_load_dwordx3 v[4:6], off, s[12:15], 0 offset:1   //! v4 == 0x04030201; v6 == 0x0c0b0a09
buffer_load_ubyte v4, v1, s[12:15], 0 offen offset:3    //! v4 == 3, 15, 0, 0
buffer_load_sshort v4, off, s[12:15], 0 offset:130  //! s14 := 132; v4 == 0xffff8382
// A word that only partly fits.
buffer_load_dword v4, off, s[12:15], 0 offset:128   //! s14 := 130
.if chip == 700
//! v4 == 0x83828180
.else
//! v4 == 0
.endif
buffer_load_dword v4, off, s[12:15], 0              //! s15 := 0x30000fac; v4 == 0      // No format: unbound.

// Four records of 16 bytes.
s_or_b32 s13, s13, 16 << 16                         //! s14 := 4; s15 := 0x0102cfac; v1 := 0, 3, 4, 3; v2 := 12 x 3, 16
buffer_load_ubyte v4, v1, s[12:15], 0 idxen         //! v4 == 0, 48, 0, 48
buffer_load_ubyte v4, v[1:2], s[12:15], 64 idxen offen  //! v4 == 76, 124, 0, 0
buffer_load_ubyte v4, off, s[12:15], 0 offset:1     //! s15 := 0x0182cfac; v4 == (lane < 4) * (16 * lane + 1)
.if chip >= 1000
buffer_load_ubyte v4, v[1:2], s[12:15], 0 idxen offen   //! s15 := 0x1102cfac; v4 == 12, 60, 0, 64
buffer_load_ubyte v4, v[1:2], s[12:15], 0 idxen offen   //! s15 := 0x2102cfac; v4 == 12, 60, 76, 64
buffer_load_ubyte v4, v1, s[12:15], 0 idxen offset:3    //! s15 := 0x3102cfac; v4 == 3, 51, 67, 51
buffer_load_ubyte v4, v1, s[12:15], 0 idxen offset:4    //! v4 == 0
buffer_load_ubyte v4, v1, s[12:15], 0 idxen             //! s14 := 0; s15 := 0x2102cfac; v4 == 0
.else
buffer_load_ubyte v4, off, s[12:15], 0 offset:20    //! s15 := 0x2cfac; v4 == 20        // No index, so no stride.
.endif
// Swizzled in groups of 8 records, by words.
s_bitset1_b32 s13, 31                               //! s14 := 10; s15 := 0x010acfac; v1 := 1, 9, 10; v2 := 5
buffer_load_ubyte v4, v[1:2], s[12:15], 0 idxen offen   //! v4 == 37, 165, 0
.if chip == 700
buffer_load_ubyte v4, v[1:2], s[12:15], 0 idxen offen   //! s15 := 0x32cfac; v4 == 13, 77, 0    // 16 records, by 8.
.endif

// Stores.
//! s[12:13] := memory + 256; s14 := 4; s15 := 0x0102cfac; v1 := lane; v4 := lane + 1; v5 := 0xaabbccdd
s_or_b32 s13, s13, 16 << 16
buffer_store_dword v4, v1, s[12:15], 0 idxen        //! memory[256, 304, 320] == 1, 4, 0x43424140
buffer_store_dwordx2 v[4:5], v1, s[12:15], 0 idxen offset:12    //! memory[268, 272] == 1, 2
//! s[12:13] := memory + 512; s15 := 0x3102cfac
buffer_store_byte v4, v1, s[12:15], 0 offen         //! memory[512, 516] == 0x04030201, 0x07060504
buffer_store_short v5, off, s[12:15], 0 offset:10   //! s14 := 256; memory[520] == 0xccdd0908
buffer_store_dwordx4 v[4:7], off, s[12:15], 20      //! exec := 2; v7 := 7; memory[532, 544] == 2, 7
.if chip >= 1000
buffer_store_short_d16_hi v5, off, s[12:15], 0 offset:48    //! exec := -1; memory[560] == 0x3332aabb
buffer_load_sbyte_d16_hi v5, off, s[12:15], 0 offset:128    //! v5 == 0xff80ccdd
buffer_load_short_d16 v5, off, s[12:15], 0 offset:256       //! v5 == 0xff800000
.else
buffer_load_dword v4, v[2:3], s[12:15], 4 addr64 offset:8   //! exec := -1; s14 := 0; v[2:3] := -512
//! v4 == 0x0f0e0d0c
buffer_store_dword v4, v[2:3], s[12:15], 0 addr64           //! v[2:3] := 512; memory[1024] == 0x0f0e0d0c
.endif
