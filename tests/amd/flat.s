// FLAT in global memory, at any alignment.
//! runs shared_bytes=0 local_bytes=0
//! v[2:3] := memory + 0x7f, 0x80
flat_load_ubyte v4, v[2:3]      //! v4 == 0x7f, 0x80
flat_load_sbyte v4, v[2:3]      //! v4 == 0x7f, -128
flat_load_ushort v4, v[2:3]     //! v4 == 0x807f, 0x8180
flat_load_sshort v4, v[2:3]     //! v4 == 0xffff807f, 0xffff8180
//! v[2:3] := memory + 0, 1, 2, 3, 4
flat_load_dword v4, v[2:3]      //! v4 == 0x03020100 + lane % 5 * 0x01010101
flat_load_dwordx2 v[4:5], v[2:3] glc    //! v[4:5] == 0x0706050403020100 + lane % 5 * 0x0101010101010101
flat_load_dwordx3 v[4:6], v[2:3]        //! v6 == 0x0b0a0908 + lane % 5 * 0x01010101
flat_load_dwordx4 v[2:5], v[2:3] slc    //! v5 == 0x0f0e0d0c + lane % 5 * 0x01010101
// An inactive lane keeps its register, and its pointer is not followed.
flat_load_dword v4, v[2:3]      //! exec := 0; v[2:3] := 0; v4 := 9; v4 == 9

// Narrow stores of several lanes share a word.
//! exec := 15; v4 := lane + 0x101; v[2:3] := memory + 256 + lane
flat_store_byte v[2:3], v4      //! memory[256, 260] == 0x04030201, 0x07060504
//! exec := 3; v[2:3] := memory + 272, 275
flat_store_short v[2:3], v4     //! memory[272, 276] == 0x02120101, 0x17161501
//! v4 := 0x44332211; v5 := 0x88776655; v6 := -1; v7 := 0; v[2:3] := memory + 288, 293
flat_store_dword v[2:3], v4     //! memory[288, 292, 296] == 0x44332211, 0x33221124, 0x2b2a2944
//! v[2:3] := memory + 304, 316
flat_store_dwordx2 v[2:3], v[4:5] glc   //! memory[304, 308, 316, 320] == 0x44332211, 0x88776655
//! exec := 1; v[2:3] := memory + 340
flat_store_dwordx3 v[2:3], v[4:6]       //! memory[340, 348, 352] == 0x44332211, -1, 0x63626160
//! v[2:3] := memory + 370
flat_store_dwordx4 v[2:3], v[4:7]       //! memory[368, 372, 380, 384] == 0x22117170, 0x66554433, 0xffff, 0x83820000

.if chip >= 1000
//! exec := -1; v[2:3] := memory + 0x80; v4 := 0x11112222
flat_load_ubyte_d16 v4, v[2:3]          //! v4 == 0x11110080
flat_load_sbyte_d16_hi v4, v[2:3]       //! v4 == 0xff800080
flat_load_short_d16 v4, v[2:3]          //! v4 == 0xff808180
flat_load_ubyte_d16_hi v4, v[2:3]       //! v4 == 0x00808180
flat_load_sbyte_d16 v4, v[2:3]          //! v4 == 0x0080ff80
flat_load_short_d16_hi v4, v[2:3]       //! v4 == 0x8180ff80
global_store_byte_d16_hi v[2:3], v4, off offset:384     //! v4 := 0xaabbccdd
global_store_short_d16_hi v[2:3], v4, off offset:386    //! memory[512] == 0xaabb01bb

//! s[10:11] := memory + 64; v1 := lane % 4 * 4
global_load_dword v4, v[2:3], off offset:-8     //! v4 == 0x7b7a7978
global_load_dword v4, v1, s[10:11] offset:-64   //! v4 == 0x03020100 + lane % 4 * 0x04040404
global_store_dword v1, v1, s[10:11] offset:960  //! memory[1024, 1036] == 0, 12
.endif
.if chip == 1030
flat_load_ubyte v4, v[2:3] offset:5             //! v4 == 0x85
global_load_dword_addtid v4, s[10:11] offset:-64        //! v4 == 0x03020100 + lane * 0x04040404
global_store_dword_addtid v0, s[10:11] offset:1984      //! memory[2048, 2172] == 0, 31
.endif
