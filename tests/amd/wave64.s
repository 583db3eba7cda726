// Scalar instructions on both halves of EXEC. The end digits of the operands spell each truth table.
//! runs gfx700 gfx1013w64 gfx1030w64
//! s[10:11] := 0xc00000000000000c; s[14:15] := 0xa00000000000000a
s_and_saveexec_b64 s[12:13], s[10:11]       //! exec := 0xa00000000000000a; exec == 0x8000000000000008
s_or_saveexec_b64 s[12:13], s[10:11]        //! exec := 0xa00000000000000a; exec == 0xe00000000000000e
s_xor_saveexec_b64 s[12:13], s[10:11]       //! exec := 0xa00000000000000a; exec == 0x6000000000000006
s_andn2_saveexec_b64 s[12:13], s[10:11]     //! exec := 0xa00000000000000a; exec == 0x4000000000000004
s_orn2_saveexec_b64 s[12:13], s[10:11]      //! exec := 0xa00000000000000a; exec == 0xdffffffffffffffd
s_nand_saveexec_b64 s[12:13], s[10:11]      //! exec := 0xa00000000000000a; exec == 0x7ffffffffffffff7
s_nor_saveexec_b64 s[12:13], s[10:11]       //! exec := 0xa00000000000000a; exec == 0x1ffffffffffffff1
s_xnor_saveexec_b64 s[12:13], s[10:11]      //! exec := 0xa00000000000000a; exec == 0x9ffffffffffffff9
.if chip >= 1000
s_andn1_saveexec_b64 s[12:13], s[10:11]     //! exec := 0xa00000000000000a; exec == 0x2000000000000002
s_orn1_saveexec_b64 s[12:13], s[10:11]      //! exec := 0xa00000000000000a; exec == 0xbffffffffffffffb
s_andn1_wrexec_b64 s[12:13], s[10:11]       //! exec := 0xa; exec == 2; s[12:13] == 2
s_andn2_wrexec_b64 s[12:13], s[14:15]       //! exec == 0xa000000000000008; s[12:13] == 0xa000000000000008
.endif
s_and_saveexec_b64 s[10:11], s[10:11]       //! exec := 3; exec == 0; s[10:11] == 3; scc == 0

.if chip >= 1000
// Counts the passes in s12, and gives each lane the number of its pass.
.macro by_halves
    s_mov_b32 s12, 0
    v_mov_b32 v1, 0
    s_subvector_loop_begin s13, 3
    s_add_u32 s12, s12, 1
    v_mov_b32 v1, s12
    s_subvector_loop_end s13, -3
.endm
by_halves                   //! exec := -1; v1 == 1 x 32, 2 x 32; s12 == 2; exec == -1
by_halves                   //! exec := 5; s12 == 1; exec == 5
by_halves                   //! exec := 5 << 32; s12 == 1; exec == 5 << 32
by_halves                   //! exec := 0; s12 == 0; exec == 0
.endif
