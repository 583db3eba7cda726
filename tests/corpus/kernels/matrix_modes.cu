// IMMA in every shape, with saturation; BMMA; DMMA; and the short bf16 and tf32 multiplies, on exact sums.
#include "tensor.h"

KERNEL matrix_modes(const u32* factors, const u32* starts, const u32* singles, const double* doubles, u32* ints,
                    u32* reals, double* wide) {
    const u32 *a = factors + gid() * 6, *b = a + 4;
    u32* d = ints + gid() * 40;
    for (u32 i = 0; i < 40; i++) d[i] = starts[gid() * 4 + i % 4];
    MMA_211("m8n8k16.row.col.satfinite.s32.u8.s8.s32", d, a, b);
    MMA_211("m8n8k32.row.col.s32.s4.u4.s32", d + 2, a, b);
    MMA_421("m16n8k16.row.col.s32.u8.u8.s32", d + 4, a, b);
    MMA_442("m16n8k32.row.col.s32.s8.s8.s32", d + 8, a, b);
    MMA_442("m16n8k32.row.col.satfinite.s32.s8.s8.s32", d + 12, a, b);
    MMA_421("m16n8k32.row.col.s32.u4.s4.s32", d + 16, a, b);
    MMA_442("m16n8k64.row.col.satfinite.s32.s4.s4.s32", d + 20, a, b);
    MMA_211("m8n8k128.row.col.s32.b1.b1.s32.xor.popc", d + 24, a, b);
    MMA_421("m16n8k128.row.col.s32.b1.b1.s32.and.popc", d + 28, a, b);
    MMA_442("m16n8k256.row.col.s32.b1.b1.s32.xor.popc", d + 32, a, b);
    MMA_442("m16n8k32.row.col.s32.u8.u8.s32", d + 36, a, b);

    const u32* s = singles + gid() * 7;
    u32 *r = reals + gid() * 8, left[2] = {s[4] | s[5] >> 16, s[6] | s[0] >> 16}, right[1] = {s[1] | s[2] >> 16};
    for (u32 i = 0; i < 8; i++) r[i] = s[i % 4];
    MMA_421("m16n8k4.row.col.f32.tf32.tf32.f32", r, (s + 4), (s + 6));
    MMA_421("m16n8k8.row.col.f32.bf16.bf16.f32", r + 4, left, right);

    const double* x = doubles + gid() * 4;
    double* w = wide + gid() * 4;
    asm("mma.sync.aligned.m8n8k4.row.col.f64.f64.f64.f64 {%0,%1}, {%2}, {%3}, {%4,%5};"
        : "=d"(w[0]), "=d"(w[1]) : "d"(x[0]), "d"(x[1]), "d"(x[2]), "d"(x[3]));
    asm("mma.sync.aligned.m8n8k4.row.col.f64.f64.f64.f64.rm {%0,%1}, {%2}, {%3}, {%4,%5};"
        : "=d"(w[2]), "=d"(w[3]) : "d"(-x[0]), "d"(fabs(x[1])), "d"(x[2]), "d"(x[3]));
}
