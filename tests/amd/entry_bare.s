// What bare code finds at entry.
//! runs gfx700 gfx1030 bare=1 threads=40
//! s0 == 0x10000000; s2 == 4096; s6 == 0; v0 == lane; v1 == 0; v2 == 0
s_bcnt1_i32_b64 s8, exec        //! s8 == 40 - (wave == 32) * (8 + 24 * (lane >= 32))
v_lshlrev_b32 v1, 2, v0
buffer_store_dword v0, v1, s[0:3], 0 offen      //! memory[4 * lane] == lane; memory[160] == 0xa3a2a1a0
