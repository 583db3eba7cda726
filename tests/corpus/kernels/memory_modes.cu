// Every atomic in global, shared and generic memory; generic pointers to all three spaces; partial asynchronous copies.
#include "tensor.h"

#define ATOMIC(OP, CONSTRAINT, old, value) \
    asm volatile("atom." OP " %0, [%1], %2;" : "=" CONSTRAINT(old) : "l"(cell), CONSTRAINT(value) : "memory")

/// Chains the atomics on one cell, and keeps each old value.
DEV void atomics(u64* cell, const u32* x, u32* o) {
    u64 wide = (u64)x[1] << 32 | x[2], old;
    *cell = (u64)x[3] << 32 | (x[0] & 7);
    o[0] = atomicInc((u32*)cell, x[1] & 7);
    o[1] = atomicDec((u32*)cell, x[2] & 7);
    o[2] = atomicOr((u32*)cell, x[0]);
    o[3] = atomicMax((i32*)cell, x[1]);
    o[4] = atomicMin((u32*)cell, x[2]);
    o[5] = atomicAnd((u32*)cell, x[3]);
    o[6] = atomicMin((i64*)cell, (i64)wide) >> 16;
    o[7] = atomicAdd(cell, wide) >> 16;
    o[8] = atomicCAS(cell, x[0] & 1 ? *cell : wide, ~wide) >> 16;
    o[9] = atomicExch(cell, bits((float)x[0]) | 0x3c004400ull << 32) >> 16;
    o[10] = bits(atomicAdd((float*)cell, (float)x[1]));
    ATOMIC("add.noftz.f16x2", "r", o[11], x[2] & 0xb7ffb7ff);
    o[12] = atomicExch(cell, __double_as_longlong((double)wide));
    ATOMIC("add.f64", "l", old, __double_as_longlong((double)x[3]));
    o[13] = old, o[14] = *cell, o[15] = *cell >> 32;
}

KERNEL memory_modes(const u32* xs, u64* cells, u32* out) {
    SHARED __align__(16) u32 copies[64][8];
    SHARED u64 near[64];
    SHARED u32 counts[4];
    const u32* x = xs + gid() * 4;
    u32 *o = out + gid() * 64, own[4] = {x[0], x[1], x[2], x[3]};
    atomics(cells + gid(), x, o);
    atomics(near + tid(), x, o + 16);
    atomics(x[3] & 2 ? cells + gid() : near + tid(), x, o + 32);

    u32* generic = x[0] % 3 == 0 ? own : x[0] % 3 == 1 ? copies[tid()] : o + 48;
    generic[x[1] & 3] = x[2];
    o[52] = ((volatile i8*)generic)[(x[1] & 3) * 4 + (x[3] & 3)];
    o[53] = own[x[2] & 3];
    o[54] = __isLocal(generic) + 2 * __isShared(generic) + 4 * __isGlobal(generic);

    if (tid() < 4) counts[tid()] = 0;
    barrier();
    atomicAdd(counts + (x[0] & 3), 1);
    __threadfence();
    u32 to = shared_address(copies[tid()]);
    asm volatile("cp.async.cg.shared.global [%0], [%1], 16, %2;" :: "r"(to), "l"(x), "r"(x[0] % 17) : "memory");
    asm volatile("cp.async.ca.shared.global [%0+16], [%1], 8, 3;" :: "r"(to), "l"(x) : "memory");
    asm volatile("cp.async.commit_group;");
    asm volatile("cp.async.ca.shared.global [%0+24], [%1], 4, %2;" :: "r"(to), "l"(x), "r"(x[1] & 4) : "memory");
    asm volatile("cp.async.ca.shared.global [%0+28], [%1+4], 4;" :: "r"(to), "l"(x) : "memory");
    asm volatile("cp.async.wait_all;" ::: "memory");
    barrier();
    o[55] = counts[tid() & 3];
    for (u32 i = 0; i < 8; i++) o[56 + i] = copies[tid() ^ 37][i];
}
