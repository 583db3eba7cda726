// Swizzles and permutations, each within 32 lanes.
//! runs threads=64
//! v1 := lane + 100
ds_swizzle_b32 v2, v1 offset:swizzle(QUAD_PERM, 1, 1, 3, 0)
//! v2 == (lane & 60) + 100 + (0x0311 >> lane % 4 * 4 & 3)
ds_swizzle_b32 v2, v1 offset:swizzle(SWAP, 16)                  //! v2 == (lane ^ 16) + 100
ds_swizzle_b32 v2, v1 offset:swizzle(BROADCAST, 32, 5)          //! v2 == 105 x 32, 137 x 32
ds_swizzle_b32 v2, v1 offset:swizzle(BITMASK_PERM, "01pi0")     //! v2 == (lane & 38 ^ 2 | 8) + 100
ds_swizzle_b32 v2, v1 offset:swizzle(SWAP, 1) //! exec.bit := lane < 3; v2 := 9; v2 == 101, 100, 0, 9 x 61
.if chip >= 1000
ds_swizzle_b32 v2, v1 offset:swizzle(ROTATE, 0, 3)  //! exec := -1; v2 == (lane & 32 | lane + 3 & 31) + 100
ds_swizzle_b32 v2, v1 offset:swizzle(ROTATE, 1, 3)  //! v2 == (lane & 32 | lane + 29 & 31) + 100
ds_swizzle_b32 v2, v1 offset:swizzle(FFT, 0)        //! v2 == 100, 116, 108, 124, _ x 28, 132, 148, _ x 30
ds_swizzle_b32 v2, v1 offset:swizzle(FFT, 16)       //! v2 == 100, 108, 104, 112, _ x 12, 116, 124, _ x 46

ds_bpermute_b32 v2, v3, v1 offset:4     //! v3 := lane * 12; v2 == (lane & 32 | lane * 3 + 1 & 31) + 100
ds_permute_b32 v2, v3, v1 offset:4      //! v2 == (lane & 32 | (lane + 31) * 11 & 31) + 100
// The highest sender wins, and an inactive lane neither gives nor takes.
ds_permute_b32 v2, v3, v1 //! exec.bit := lane < 4; v2 := 9; v3 := 0, 0, 12, 4; v2 == 101, 103, 0, 102, 9 x 60
ds_permute_b32 v2, v3, v1               //! exec.bit := 0, 1, 0, 1, 0 x 60; v2 := 9; v2 == 9, 103, 9, 0, 9 x 60
ds_bpermute_b32 v2, v3, v1              //! v2 == 9, 0, 9, 101, 9 x 60
.endif
