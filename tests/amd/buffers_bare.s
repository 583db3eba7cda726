// Bare code, whose descriptor is traced to its user data. The low bits of an address are ignored.
//! runs bare=1
buffer_load_dword v4, v1, s[0:3], 0 offen       //! v1 := 4, 7, 4092, 4096; v4 == 0x07060504, 0x07060504, 0xfffefdfc, 0
buffer_load_ushort v4, v1, s[0:3], 0 offen      //! v4 == 0x0504, 0x0706, 0xfdfc, 0
s_buffer_load_dwordx2 s[12:13], s[0:3], 0       //! s[12:13] == 0x0706050403020100
buffer_store_dword v1, off, s[0:3], 0 offset:258    //! v1 := 9; memory[256, 260] == 9, 0x07060504
