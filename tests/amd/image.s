// A code object's constants, variables and relocations, found from the program counter.
.macro address_of symbol, kind
    s_getpc_b64 s[20:21]
    s_add_u32 s20, s20, \symbol@\kind\()32@lo + 4
    s_addc_u32 s21, s21, \symbol@\kind\()32@hi + 12
.endm

address_of constants, rel
s_load_dword s22, s[20:21], s30                 //! s30 := 4; s22 == 22

// Through the global offset table to a variable, and through the pointer that it holds.
address_of pointer, gotpcrel
s_load_dwordx2 s[20:21], s[20:21], 0
s_load_dwordx2 s[20:21], s[20:21], 0
s_load_dword s22, s[20:21], 0                   //! s22 == 33

// Variables that take no room in the file start as zeros.
address_of zeros, rel
v_lshlrev_b32 v2, 2, v0
v_or_b32 v2, s20, v2
v_mov_b32 v3, s21
flat_atomic_add v4, v[2:3], v0 glc              //! v4 == 0
flat_atomic_add v4, v[2:3], v0 glc              //! v4 == lane

// A call through a table reaches the functions that relocations name.
address_of table, rel
s_load_dwordx2 s[22:23], s[20:21], s30          //! s30 := 8
s_swappc_b64 s[24:25], s[22:23]                 //! s26 == 2
s_load_dwordx2 s[22:23], s[20:21], s30          //! s30 := 0
s_swappc_b64 s[24:25], s[22:23]                 //! s26 == 1
s_endpgm

.type first,@function
first:
    s_mov_b32 s26, 1
    s_setpc_b64 s[24:25]
.globl second
.type second,@function
second:
    s_mov_b32 s26, 2
    s_setpc_b64 s[24:25]

.rodata
.p2align 2
constants: .long 11, 22, 33
.data
.p2align 3
.globl pointer
pointer: .quad constants + 8
table: .quad first, second
.bss
.p2align 8
zeros: .zero 256
.text
