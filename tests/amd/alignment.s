// Wide accesses whose alignment the translator can see, wholly or in part.
.if chip == 700
    .macro add_low d, a, b
    v_add_i32 \d, vcc, \a, \b
    .endm
.else
    .macro add_low d, a, b
    v_add_nc_u32 \d, \a, \b
    .endm
.endif
s_load_dwordx2 s[10:11], s[8:9], 0          //! m0 := -1
v_and_b32 v1, 3, v0
v_lshlrev_b32 v1, 4, v1
add_low v2, s10, v1
v_mov_b32 v3, s11
flat_load_dwordx4 v[4:7], v[2:3]            //! v7 == 0x0f0e0d0c + lane % 4 * 0x10101010
v_or_b32 v2, 4, v2
flat_load_dwordx4 v[8:11], v[2:3]           //! v11 == 0x13121110 + lane % 4 * 0x10101010
v_or_b32 v2, 0x80, v2
flat_store_dwordx2 v[2:3], v[4:5]           //! memory[132, 136, 184] == 0x03020100, 0x07060504, 0x37363534

ds_write_b128 v1, v[4:7]
ds_read_b96 v[8:10], v1                     //! v10 == 0x0b0a0908 + lane % 4 * 0x10101010
ds_read_b64 v[8:9], v1 offset:8             //! v9 == 0x0f0e0d0c + lane % 4 * 0x10101010
// The last of these lanes is out of range.
ds_write_b64 v1, v[4:5] offset:976
ds_read_b64 v[8:9], v1 offset:976           //! v9 == 0x07060504, 0x17161514, 0x27262524, 0
