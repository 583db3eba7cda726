// Loads that go straight into LDS, from M0 and the offset on.
//! runs local_bytes=0
v_lshlrev_b32 v1, 2, v0                             //! s[12:13] := memory; s14 := 256; s15 := 0x3102cfac
s_mov_b32 m0, 16
buffer_load_dword v1, s[12:15], 0 offen offset:64 lds
s_mov_b32 m0, -1
ds_read_b32 v4, v1 offset:80                        //! v4 == (lane < 48) * (0x43424140 + lane * 0x04040404)
.if chip >= 1000
s_mov_b32 m0, 16
global_load_ubyte v0, s[12:13] offset:128 lds
ds_read_b32 v4, v1 offset:144                       //! v4 == 128 + lane
.endif
