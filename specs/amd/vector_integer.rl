// Integer arithmetic in each lane.
dialect amd;

instruction v_mov_b32: vector(u32, [u32]) encoding VOP1 + 0x01 means |a| a;
instruction v_lshlrev_b32: vector(u32, [u32, u32]) encoding VOP2 + 0x1a means |n, a| a << (n & 31);
