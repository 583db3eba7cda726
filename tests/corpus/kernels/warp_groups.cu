// Collectives in groups that run side by side, each with a mask of its own; and the predicate of every shuffle.
#include "portable.h"

#define SHUFFLE(MODE, i) \
    asm volatile("{.reg .pred p; shfl.sync." MODE ".b32 %0|p, %2, %3, %4, -1; selp.u32 %1, 1, 0, p;}" \
                 : "=r"(o[i]), "=r"(o[i + 1]) : "r"(x), "r"(x >> 3), "r"(x >> 8 & 0x1f1f))

KERNEL warp_groups(const u32* xs, u32* out) {
    u32 x = xs[gid()], *o = out + gid() * 16;
    SHUFFLE("idx", 0);
    SHUFFLE("up", 2);
    SHUFFLE("down", 4);
    SHUFFLE("bfly", 6);
    u32 group = __match_any_sync(~0u, x % 3);
    int agree;
    o[8] = __reduce_add_sync(group, x);
    o[9] = __reduce_max_sync(group, (i32)x);
    o[10] = __ballot_sync(group, x & 64);
    o[11] = __match_any_sync(group, x & 3);
    o[12] = __match_all_sync(group, (u64)(x % 3 ? 7 : x) << 32, &agree);
    o[13] = agree + 2 * __all_sync(group, x % 3 == 1);
    __syncwarp();
    o[14] = __reduce_xor_sync(0xffu << (tid() & 24), x);
    o[15] = __ballot_sync(~0u, x & 1);
}
