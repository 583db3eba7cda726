// Moves between lanes, and between registers that M0 chooses.
//! v1 := lane + 100; v2 := 5; s20 := 0x55555555
v_mbcnt_lo_u32_b32 v9, -1, v2               //! v9 == 5 + lane - (lane > 32) * (lane - 32)
v_mbcnt_hi_u32_b32 v9, -1, v9               //! v9 == lane + 5
v_mbcnt_lo_u32_b32 v9, s20, 0               //! v9 == (lane < 32) * (lane + 1) / 2 + (lane >= 32) * 16
v_mbcnt_hi_u32_b32 v9, s20, v2              //! v9 == 5 + (lane >= 32) * ((lane + 1) / 2 - 16)

v_readfirstlane_b32 s21, v1                 //! s21 == 100
//! exec := 0x40000000
v_readfirstlane_b32 s21, v1                 //! s21 == 130
.if wave == 64
//! exec.bit := lane / 2 == 20
v_readfirstlane_b32 s21, v1                 //! s21 == 140
.endif

// With no lane active, the first is lane 0. A lane's number wraps at the size of the wave.
//! exec := 0; s22 := 99; v9 := 7
v_readfirstlane_b32 s21, v1                 //! s21 == 100
v_readlane_b32 s21, v1, 9                   //! s21 == 109
v_readlane_b32 s21, v1, s22                 //! s21 == 100 + 99 % wave
//! m0 := 66
v_writelane_b32 v9, 9, m0                   //! v9 == 7 + 2 * (lane == 2)

// A spill.
v_writelane_b32 v1, s20, 1
v_writelane_b32 v1, s22, 2
v_writelane_b32 v1, 8, 3
v_writelane_b32 v1, 6, 1
v_readlane_b32 s21, v1, 1                   //! s21 == 6
v_readlane_b32 s21, v1, 2                   //! s21 == 99
v_readlane_b32 s21, v1, 4                   //! s21 == 104
v_readlane_b32 s21, v1, m0                  //! s21 == 99

//! exec.bit := 1, 0; v10 := 10; v11 := 11; v12 := 12; v13 := 13; v9 := 9; m0 := 2
v_movrels_b32 v9, v11                       //! v9 == 13, 9
v_movreld_b32 v10, 50                       //! v10 == 10; v12 == 50, 12
v_movrelsd_b32 v9, v10                      //! v11 == 50, 11
//! m0 := 300
v_movrels_b32 v9, v11                       //! v9 == lane, 9
s_mov_b32 m0, 3
v_movrels_b32 v9, v10                       //! v9 == 13, 9

.if chip > 700
//! v10 := 10; v11 := 11; v12 := 12; v13 := 13; m0 := 0x10403
v_movrelsd_2_b32 v10, v10                   //! v11 == 13, 11
v_swap_b32 v10, v12                         //! v10 == 12, 10; v12 == 10, 12
v_swaprel_b32 v9, v10                       //! v10 == 13, 10; v13 == 12, 13

//! exec := -1; v1 := lane + 100; s20 := 0x87654321; s21 := 0x0fedcba9
v_permlane16_b32 v9, v1, s20, s21           //! v9 == 100 + (lane & 48) + (lane + 1) % 16
v_permlanex16_b32 v9, v1, s20, s21          //! v9 == 100 + (lane & 48 ^ 16) + (lane + 1) % 16
//! exec.bit := 0, 1 x 15; v9 := 7
v_permlane16_b32 v9, v1, s20, s21           //! v9 == 7, lane + 101 x 14, 7
v_permlane16_b32 v9, v1, s20, s21 op_sel:[0,1] //! v9 == 7, lane + 101 x 14, 0
v_permlane16_b32 v9, v1, s20, s21 op_sel:[1,0] //! v9 == 7, lane + 101 x 14, lane + 85
.endif
