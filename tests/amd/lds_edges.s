// LDS at addresses of which the translator knows nothing. It has 1,024 bytes.
//! runs gfx700 gfx1030
// Past the allocation, reads give zero and writes are dropped.
ds_write2_b32 v3, v5, v5 offset1:1          //! m0 := -1; v3 := 1020; v5 := 7
ds_read2_b32 v[8:9], v3 offset1:1           //! v8 == 7; v9 == 0
ds_read_b32 v8, v3 offset:1024              //! v3 := 0, -4; v8 == 0, 7

.if chip >= 1000
// Each lane's unaligned store shares its end words with its neighbours'.
ds_write_b64 v1, v[4:5] offset:3            //! v1 := lane * 8; v[4:5] := 0x8877665544332200 + lane
ds_read_b64 v[8:9], v2 offset:8             //! v2 := lane % 16 * 8; v8 == 0x01887766 + (lane % 16 << 24)
//! v9 == 0x55443322
ds_write_b16 v1, v4 offset:3                //! v4 := 0xaabb
ds_read_u16 v8, v1 offset:3                 //! v8 == 0xaabb
.endif
