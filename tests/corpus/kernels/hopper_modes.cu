// What sm_90 adds: STSM, ELECT, the larger DMMA shapes, and atomics on vectors and bf16.
#include "tensor.h"

#define ELECT(mask, to) \
    asm volatile("{.reg .pred p; .reg .u32 n; elect.sync n|p, %1; selp.u32 %0, n, 99, p;}" : "=r"(to) : "r"(mask))

KERNEL hopper_modes(const u32* xs, const double* doubles, u32* cells, u32* out, double* wide) {
    SHARED __align__(16) u32 rows[2][64][4];
    const u32* x = xs + gid() * 4;
    u32 lane = tid() & 31, (*mine)[4] = rows[tid() / 32], *o = out + gid() * 12, *cell = cells + gid() * 8;
    u32 at = shared_address(mine[lane * 13 % 32]);
    asm volatile("stmatrix.sync.aligned.m8n8.x4.trans.shared.b16 [%0], {%1,%2,%3,%4};"
                 :: "r"(at), "r"(x[0]), "r"(x[1]), "r"(x[2]), "r"(x[3]) : "memory");
    at = shared_address(mine[32 + lane * 5 % 16]);
    asm volatile("stmatrix.sync.aligned.m8n8.x2.shared.b16 [%0], {%1,%2};" :: "r"(at), "r"(x[1]), "r"(x[2]) : "memory");
    __syncwarp();
    for (u32 i = 0; i < 6; i++) o[i] = mine[8 * i + lane / 4][lane % 4];

    ELECT(~0u, o[6]);
    u32 some = __ballot_sync(~0u, lane > 2 && x[0] & 1);
    if (some >> lane & 1) ELECT(some, o[7]);
    __syncwarp();

    asm volatile("atom.global.add.v4.f32 {%0,%1,%2,%3}, [%4], {%5,%6,%7,%8};"
                 : "=r"(o[8]), "=r"(o[9]), "=r"(o[10]), "=r"(o[11])
                 : "l"(cell), "r"(x[0]), "r"(x[1]), "r"(x[2] & 0x80ffffff), "r"(x[3]) : "memory");
    asm volatile("red.global.max.noftz.v2.f16x2 [%0+16], {%1,%2};" :: "l"(cell), "r"(x[0]), "r"(x[1]) : "memory");
    asm volatile("red.global.add.noftz.v2.bf16x2 [%0+24], {%1,%2};" :: "l"(cell), "r"(x[2]), "r"(x[3]) : "memory");

    const double* d = doubles + gid() * 10;
    double* w = wide + gid() * 4;
    asm("mma.sync.aligned.m16n8k8.row.col.f64.f64.f64.f64 {%0,%1,%2,%3}, {%4,%5,%6,%7}, {%8,%9}, {%10,%11,%12,%13};"
        : "=d"(w[0]), "=d"(w[1]), "=d"(w[2]), "=d"(w[3])
        : "d"(d[0]), "d"(d[1]), "d"(d[2]), "d"(d[3]), "d"(d[4]), "d"(d[5]), "d"(d[6]), "d"(d[7]), "d"(d[8]), "d"(d[9]));
}
