// Waves exchange words through LDS. The last wave is not full.
//! runs threads=160
ds_write_b32 v1, v0         //! m0 := -1; v1 := lane * 4
s_waitcnt lgkmcnt(0)
s_barrier
ds_read_b32 v2, v1          //! v1 := (159 - lane) * 4; v2 == 159 - lane
