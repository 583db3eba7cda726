// Atomics in global memory, by pointer and by descriptor. Each line's result is what the line before it left.
//! runs threads=64 shared_bytes=0 local_bytes=0
//! v[2:3] := memory + lane * 8; v4 := 5, -5
flat_store_dword v[2:3], v4
flat_atomic_add v6, v[2:3], v4 glc      //! v4 := 2; v6 == 5, -5
flat_atomic_sub v6, v[2:3], v4 glc      //! v4 := 1; v6 == 7, -3
flat_atomic_smin v6, v[2:3], v4 glc     //! v6 == 6, -4
flat_atomic_umax v6, v[2:3], v4 glc     //! v4 := 3; v6 == 1, -4
flat_atomic_umin v6, v[2:3], v4 glc     //! v4 := -8; v6 == 3, -4
flat_atomic_smax v6, v[2:3], v4 glc     //! v4 := 2; v6 == 3, -8
flat_atomic_or v6, v[2:3], v4 glc       //! v4 := 6; v6 == 3, 2
flat_atomic_and v6, v[2:3], v4 glc      //! v4 := 13; v6 == 7, 6
flat_atomic_xor v6, v[2:3], v4 glc      //! v4 := 1; v6 == 5, 4
flat_atomic_inc v6, v[2:3], v4 glc      //! v4 := 5; v6 == 4, 5
flat_atomic_dec v6, v[2:3], v4 glc      //! v4 := 9; v6 == 5, 0
flat_atomic_dec v6, v[2:3], v4 glc      //! v4 := 7; v6 == 4, 9
flat_atomic_cmpswap v6, v[2:3], v[4:5] glc  //! v4 := 1; v5 := 3; v6 == 3, 7
flat_atomic_swap v6, v[2:3], v4 glc     //! v4 := 1.0, 0.0, 0x7fc00001, 1; v6 == 1, 7
flat_atomic_fmin v6, v[2:3], v4 glc     //! v4 := 0x7fc00000, -0.0, 2.0, 1.0; v6 == 1.0, 0.0, 0x7fc00001, 1
flat_atomic_fmax v6, v[2:3], v4 glc     //! v4 := 0x7f800001, -1.0, 3.0, -1.0; v6 == 1.0, -0.0, 2.0, 1
flat_atomic_fcmpswap v6, v[2:3], v[4:5] glc //! v4 := 8; v5 := 0x7fc00001, 0.0; v6 == 0x7fc00001, -0.0, 3.0, 1
flat_load_dword v6, v[2:3]              //! v6 == 0x7fc00001, 8, 3.0, 8         // A denormal equals zero here.

flat_store_dwordx2 v[2:3], v[4:5]                   //! v[4:5] := 0xffffffff
flat_atomic_add_x2 v[8:9], v[2:3], v[4:5] glc       //! v[4:5] := 1; v[8:9] == 0xffffffff
flat_atomic_dec_x2 v[8:9], v[2:3], v[4:5] glc       //! v[4:5] := -1; v[8:9] == 1 << 32
flat_atomic_smin_x2 v[8:9], v[2:3], v[4:5] glc      //! v[4:5] := -2; v[8:9] == 0xffffffff
flat_atomic_cmpswap_x2 v[8:9], v[2:3], v[4:7] glc   //! v[4:5] := 1.5; v[6:7] := -2; v[8:9] == -2
flat_atomic_fmax_x2 v[8:9], v[2:3], v[4:5] glc      //! v[4:5] := 1.0, 2.0; v[8:9] == 1.5
flat_atomic_swap_x2 v[8:9], v[2:3], v[4:5] glc      //! v[8:9] == 1.5, 2.0

// All lanes on one word, after a release and before an acquire.
s_waitcnt 0
.if chip >= 1000
s_waitcnt_vscnt null, 0
.endif
flat_atomic_add v[2:3], v4              //! v[2:3] := memory + 1024; v4 := 1; memory[1024] == 0x03020140
.if chip >= 1000
buffer_gl1_inv
buffer_gl0_inv
.else
buffer_wbinvl1_vol
.endif
flat_atomic_inc v[2:3], v4              //! v[2:3] := memory + 1280; v4 := -1; memory[1280] == 0x03020140

// The second lane is out of range.
//! exec.bit := lane < 2; s[12:13] := memory + 2048; s14 := 16; s15 := 0x3102cfac; v1 := 0, 16; v4 := 1
buffer_atomic_add v4, v1, s[12:15], 0 offen glc     //! v4 == 0x03020100, 0, 1 x 62
//! memory[2048, 2064] == 0x03020101, 0x13121110
buffer_atomic_cmpswap v[4:5], v1, s[12:15], 4 offen //! v4 := 7; v5 := 0x07060504; v4 == 7; memory[2052] == 7
buffer_atomic_swap_x2 v[4:5], v1, s[12:15], 0 offen offset:8 glc    //! v4 == 0x0b0a0908, 0, 7 x 62
//! memory[2056, 2060] == 7, 0x07060504
.if chip == 1030
global_atomic_csub v6, v[2:3], v4, off glc  //! v[2:3] := memory + 3072, 3328; v4 := 1, 0x7fffffff
//! memory[3072, 3328] == 0x030200ff, 0
.endif
