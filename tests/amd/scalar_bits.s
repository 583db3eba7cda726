// Scalar shifts, fields and bit counts.
s_lshr_b32 s12, s10, s11            //! s10 := 0x80000000; s11 := 33; s12 == 0x40000000; scc == 1    // Counts wrap.
s_ashr_i32 s12, s10, s11            //! s12 == 0xc0000000
s_lshl_b32 s12, s10, s11            //! s12 == 0; scc == 0
s_lshl_b32 s12, s11, 32             //! s12 == 33
s_lshl_b64 s[12:13], s[14:15], s11  //! s[14:15] := 0x8000000000000003; s[12:13] == 0x600000000; scc == 1
s_lshr_b64 s[12:13], s[14:15], s11  //! s[12:13] == 0x40000000
s_ashr_i64 s[12:13], s[14:15], s11  //! s[12:13] == 0xffffffffc0000000
s_lshr_b64 s[12:13], s[14:15], 65   //! s[12:13] == 0x4000000000000001
s_ashr_i64 s[12:13], 0x80000000, 4  //! s[12:13] == 0xfffffffff8000000      // This literal keeps its sign.

s_bfm_b32 s12, s11, 4               //! s12 == 0x10
s_bfm_b32 s12, 8, 28                //! s12 == 0xf0000000
s_bfm_b64 s[12:13], s11, 4          //! s[12:13] == 0x1ffffffff0
s_bfe_u32 s12, s10, 0x80004         //! s10 := 0x87654f21; s12 == 0xf2; scc == 1
s_bfe_i32 s12, s10, 0x80004         //! s12 == 0xfffffff2
s_bfe_i32 s12, s10, 0x00008         //! s12 == 0; scc == 0
s_bfe_u32 s12, s10, 0x200000        //! s12 == 0x87654f21
s_bfe_u32 s12, s10, 0x10003c        //! s12 == 8
s_bfe_i32 s12, s10, 0x10001c        //! s12 == -8
s_bfe_u64 s[12:13], s[14:15], 0x24001c  //! s[14:15] := 0xfedcba9876543210; s[12:13] == 0xfedcba987
s_bfe_i64 s[12:13], s[14:15], 0x08001c  //! s[12:13] == 0xffffffffffffff87
s_bfe_i64 s[12:13], s[14:15], 0x400000  //! s[12:13] == 0xfedcba9876543210
s_sext_i32_i8 s12, s16              //! s16 := 0x17f80; s12 == -128
s_sext_i32_i16 s12, s16             //! s12 == 0x7f80

s_bitset1_b32 s12, s11              //! s12 := 0x10; s12 == 0x12
s_bitset0_b32 s12, 4                //! s12 == 2
s_bitset1_b64 s[12:13], s11         //! s[12:13] := 1 << 40; s[12:13] == 0x10200000000
s_bitset0_b64 s[12:13], 40          //! s[12:13] == 0x200000000
s_bitcmp1_b64 s[12:13], s11         //! scc == 1
s_bitcmp0_b64 s[12:13], s11         //! scc == 0
s_bitcmp0_b32 s13, 2                //! scc == 1
s_bitcmp1_b32 s13, 2                //! scc == 0
s_bitcmp1_b32 s13, s11              //! scc == 1

s_brev_b32 s12, s10                 //! s10 := 0x1c; s12 == 0x38000000
s_brev_b64 s[12:13], s[14:15]       //! s[14:15] := 0x30000000000; s[12:13] == 0xc00000
s_bcnt1_i32_b32 s12, s10            //! s12 == 3; scc == 1
s_bcnt0_i32_b32 s12, s10            //! s12 == 29
s_bcnt1_i32_b64 s12, s[14:15]       //! s12 == 2
s_bcnt0_i32_b64 s12, s[16:17]       //! s[16:17] := -1; s12 == 0; scc == 0
s_ff1_i32_b32 s12, s10              //! s12 == 2
s_ff1_i32_b32 s12, s14              //! s12 == -1
s_ff1_i32_b64 s12, s[14:15]         //! s12 == 40
s_ff0_i32_b32 s12, s11              //! s12 == 1
s_ff0_i32_b64 s12, s[16:17]         //! s12 == -1
s_flbit_i32_b32 s12, s10            //! s12 == 27
s_flbit_i32_b32 s12, s14            //! s12 == -1
s_flbit_i32_b64 s12, s[14:15]       //! s12 == 22
s_flbit_i32 s12, s10                //! s12 == 27
s_flbit_i32 s12, s16                //! s12 == -1
s_flbit_i32 s12, s16                //! s16 := 0xffff3333; s12 == 16
s_flbit_i32_i64 s12, s[16:17]       //! s12 == 48

s_quadmask_b32 s12, s10             //! s10 := 0x80420010; s12 == 0xb2; scc == 1
s_quadmask_b64 s[12:13], s[14:15]   //! s[14:15] := 0x1000000200000f00; s[12:13] == 0x8104
s_wqm_b32 s12, s10                  //! s12 == 0xf0ff00f0; scc == 1
s_wqm_b64 s[12:13], s[14:15]        //! s[12:13] == 0xf000000f00000f00
.if chip >= 1000
s_bitreplicate_b64_b32 s[12:13], s10    //! s[12:13] == 0xc000300c00000300
s_pack_ll_b32_b16 s12, s10, s11     //! s10 := 0x11112222; s11 := 0x33334444; s12 == 0x44442222
s_pack_lh_b32_b16 s12, s10, s11     //! s12 == 0x33332222
s_pack_hh_b32_b16 s12, s10, s11     //! s12 == 0x33331111
.endif
