// What a code object finds at entry. Every offset is known, so a translation needs no buffer of arguments.
//! runs gfx700 gfx1030 threads=72 shared_bytes=256 local_bytes=48
//! v0 == lane; v1 == 0; exec.bit == 1
//! s[0:1] == 0x8000ffff00000000; s2 == -1; s10 == 48; s11 == 0; s13 == 0
s_and_b32 s20, s12, 0x80000fff  //! s20 == (lane < wave) << 31 | lane / wave << 6 | (71 + wave) / wave

.macro load_at to, from, bytes
    s_load_dwordx2 \to, \from, \bytes / (1 + 3 * ((chip == 700) & 1))
.endm

load_at s[20:21], s[8:9], 8     //! s[20:21] == 0x0123456789abcdef
load_at s[20:21], s[8:9], 24    //! s20 == 1; s21 == 1 << 16 | 72           // Workgroups, and their size.
load_at s[20:21], s[8:9], 32    //! s[20:21] == 0                           // The grid's offset.
load_at s[20:21], s[8:9], 40    //! s20 == 3; s21 == 0x7ffe0000             // Its axes, and the private aperture.
load_at s[20:21], s[8:9], 48    //! s20 == 0x7fff0000; s21 == 0

// The dispatch packet and the queue.
load_at s[20:21], s[4:5], 0     //! s20 == 3 << 16 | 2; s21 == 1 << 16 | 72
load_at s[20:21], s[4:5], 8     //! s20 == 1; s21 == 72
load_at s[20:21], s[4:5], 24    //! s20 == 48; s21 == 256
load_at s[20:21], s[6:7], 64    //! s20 == 0x7fff0000; s21 == 0x7ffe0000

.if chip != 700
v_mov_b32 v1, 0
global_load_ubyte v2, v1, s[8:9] offset:11      //! v2 == 0x89
global_load_sshort v2, v1, s[8:9] offset:10     //! v2 == 0xffff89ab
global_load_ushort v2, v1, s[4:5] offset:4      //! v2 == 72
global_load_ushort v2, v1, s[4:5] offset:6      //! v2 == 1
.endif
