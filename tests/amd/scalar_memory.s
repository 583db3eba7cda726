// Scalar loads, and the stores and atomics of gfx1013.
//! s[10:11] := memory + 16; s14 := 7
.if chip == 700
    .set word, 1
.else
    .set word, 4
.endif
s_load_dword s12, s[10:11], word            //! s12 == 0x17161514
s_load_dwordx2 s[12:13], s[10:11], s14      //! s[12:13] == 0x1b1a191817161514      // The low bits are ignored.
s_load_dwordx4 s[16:19], s[10:11], word     //! s16 == 0x17161514; s19 == 0x23222120
s_load_dwordx8 s[16:23], s[10:11], 0        //! s16 == 0x13121110; s23 == 0x2f2e2d2c
s_load_dwordx16 s[16:31], s[10:11], 257 * word  //! s16 == 0x17161514; s31 == 0x53525150
.if chip >= 1000
s_load_dword s12, s[10:11], -4 glc dlc      //! s12 == 0x0f0e0d0c
s_load_dword s12, s[10:11], s14 offset:9    //! s12 == 0x1f1e1d1c
.endif
s_load_dwordx2 s[10:11], s[10:11], 0        //! s[10:11] == 0x1716151413121110

//! s[32:33] := memory; s34 := 12; s35 := 0
s_buffer_load_dword s12, s[32:35], s14      //! s12 == 0x07060504
s_buffer_load_dwordx4 s[16:19], s[32:35], word  //! s16 == 0x07060504; s17 == 0x0b0a0908; s18 == 0; s19 == 0
s_buffer_load_dwordx2 s[12:13], s[32:35], s15   //! s15 := -4; s[12:13] == 0        // The offset does not wrap.
s_bitset1_b32 s33, 18                       // A stride of 4.
s_buffer_load_dwordx8 s[16:23], s[32:35], 0 //! s23 == 0x1f1e1d1c
s_buffer_load_dwordx16 s[16:31], s[32:35], 0    //! s27 == 0x2f2e2d2c; s28 == 0

.if chip == 1013
//! s[10:11] := memory + 2048; s[32:33] := memory + 3072; s34 := 12; s[16:17] := 0x200000001; s[18:19] := 3
s_store_dword s16, s[10:11], 0              //! memory[2048] == 1
s_store_dwordx4 s[16:19], s[10:11], 4       //! memory[2052, 2056, 2060, 2064] == 1, 2, 3, 0
s_buffer_store_dwordx2 s[16:17], s[32:35], 8    //! memory[3080, 3084] == 1, 0x0f0e0d0c
s_dcache_wb
s_atomic_add s17, s[10:11], 32 glc          //! s17 == 0x23222120; memory[2080] == 0x23222122   // Once for the wave.
s_atomic_smin_x2 s[18:19], s[10:11], 40     //! s[18:19] == 3; memory[2088, 2092] == 3, 0
s_buffer_atomic_cmpswap s[16:17], s[32:35], 0 glc   //! s17 := 0x03020100; s16 == 0x03020100; memory[3072] == 1
s_buffer_atomic_dec s18, s[32:35], 12 glc   //! s18 == 0
s_dcache_discard s[10:11], 512
s_get_waveid_in_workgroup s12               //! s12 == 0
.endif
