// Bare code, whose descriptors are traced to its user data and specialised. The low bits of an address are ignored.
//! runs bare=1
buffer_load_dword v4, v1, s[0:3], 0 offen       //! v1 := 4, 7, 4092, 4096; v4 == 0x07060504, 0x07060504, 0xfffefdfc, 0
buffer_load_ushort v4, v1, s[0:3], 0 offen      //! v4 == 0x0504, 0x0706, 0xfdfc, 0
s_buffer_load_dwordx2 s[12:13], s[0:3], 0       //! s[12:13] == 0x0706050403020100
buffer_store_dword v1, off, s[0:3], 0 offset:258    //! v1 := 9; memory[256, 260] == 9, 0x07060504

// An offset that is known to be aligned, and one that wraps.
v_and_b32 v2, 0xff0, v1                         //! v1 := 16, 4080
buffer_load_dwordx2 v[4:5], v2, s[0:3], 0 offen offset:12   //! v4 == 0x1f1e1d1c, 0xfffefdfc; v5 == 0x23222120, 0
v_lshlrev_b32 v2, 2, v1                         //! v1 := -1
buffer_load_dword v4, v2, s[0:3], 0 offen offset:8          //! v4 == 0x07060504

// A descriptor from a table in guest memory: four records of 16 bytes, from byte 512.
//! memory[64, 68, 72, 76] := 0x10000200, 16 << 16, 4, 0x0102cfac
.if chip == 700
s_load_dwordx4 s[16:19], s[0:1], 16
.else
s_load_dwordx4 s[16:19], s[0:1], 64
.endif
buffer_load_ubyte v4, v0, s[16:19], 0 idxen offset:1    //! v4 == (lane < 4) * (16 * lane + 1)
buffer_atomic_add v0, v0, s[16:19], 0 idxen offset:4    //! memory[564, 580] == 0x37363537, 0x47464544
s_buffer_load_dword s12, s[16:19], s10                  //! s10 := 60; s12 == 0x3f3e3d3c
s_buffer_load_dword s12, s[16:19], s10                  //! s10 := 64; s12 == 0
