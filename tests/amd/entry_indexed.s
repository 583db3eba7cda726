// Arguments at offsets that only the launch knows, which a translation reads from a buffer.
//! runs gfx700 gfx1030 threads=72 shared_bytes=256
s_load_dwordx2 s[20:21], s[8:9], s30    //! s30 := 8; s[20:21] == 0x0123456789abcdef
s_load_dwordx2 s[20:21], s[8:9], s30    //! s30 := 24; s20 == 1; s21 == 1 << 16 | 72
s_load_dwordx2 s[20:21], s[8:9], s30    //! s30 := 48; s20 == 0x7fff0000; s21 == 0
s_load_dwordx2 s[20:21], s[4:5], s30    //! s30 := 8; s20 == 1; s21 == 72
s_load_dwordx2 s[20:21], s[4:5], s30    //! s30 := 24; s20 == 64; s21 == 256
s_load_dwordx2 s[20:21], s[6:7], s30    //! s30 := 64; s20 == 0x7fff0000; s21 == 0x7ffe0000
