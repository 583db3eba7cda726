// Private memory by its three routes, and flat pointers into it and into LDS.
//! runs threads=64
//! m0 := -1; v1 := 8; v4 := lane + 0x1100; v5 := lane * 3; s10 := 16 * wave
buffer_store_dwordx2 v[4:5], off, s[0:3], 0 offset:8
buffer_load_dword v6, v1, s[0:3], 0 offen offset:4      //! v6 == lane * 3
buffer_store_dword v4, v1, s[0:3], s10 offen            // A scalar offset counts for the whole wave.
buffer_store_byte v5, off, s[0:3], 0 offset:26
buffer_load_dword v6, off, s[0:3], 0 offset:24          //! v6 == lane * 0x30001 + 0x1100

// The queue has the apertures.
.if chip == 700
s_load_dwordx2 s[12:13], s[6:7], 0x10
s_mov_b32 flat_scratch_lo, 64
s_mov_b32 flat_scratch_hi, 0
.else
s_load_dwordx2 s[12:13], s[6:7], 0x40
s_mov_b32 s14, 0
s_setreg_b32 hwreg(HW_REG_FLAT_SCR_LO), s14
s_setreg_b32 hwreg(HW_REG_FLAT_SCR_HI), s14
.endif
// Lanes take turns to point into LDS, private memory and global memory.
//! v[2:3] := memory + 12; v7 := lane % 3; v8 := lane * 4; v9 := 12; v10 := lane + 500
ds_write_b32 v8, v10
v_cmp_eq_u32 VCC, 0, v7
v_mov_b32 v6, s12
v_cndmask_b32 v2, v2, v8, VCC
v_cndmask_b32 v3, v3, v6, VCC
v_cmp_eq_u32 VCC, 1, v7
v_mov_b32 v6, s13
v_cndmask_b32 v2, v2, v9, VCC
v_cndmask_b32 v3, v3, v6, VCC
flat_load_dword v6, v[2:3]
//! v6 == (lane % 3 == 0) * (lane + 500) + (lane % 3 == 1) * lane * 3 + (lane % 3 == 2) * 0x0f0e0d0c
s_barrier
flat_store_dword v[2:3], v9                             //! exec.bit := lane < 3; memory[12] == 12
flat_atomic_add v6, v[2:3], v9 glc                      //! exec.bit := lane < 2; v6 := 0; v6 == (lane < 2) * 12
ds_read_b32 v6, v8                                      //! v6 == 24, 501, 0 x 62
buffer_load_dword v6, off, s[0:3], 0 offset:12          //! v6 == 0, 24, 0 x 62

.if chip >= 1000
scratch_load_dword v6, v1, off offset:16                //! exec := -1; v6 == lane * 0x30001 + 0x1100
scratch_store_dwordx2 off, v[4:5], s11 offset:-4        //! s11 := 40
scratch_load_dword v6, v1, off offset:29                //! v6 == 0x11 + (lane * 3 << 24)
buffer_load_dword v6, off, s[0:3], 0 offset:40          //! v6 == lane * 3
.endif
.if chip == 1030
scratch_load_ubyte v6, off, off offset:37               //! v6 == 0x11
.endif
