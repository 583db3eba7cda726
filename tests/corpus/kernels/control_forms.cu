// Jump tables, function pointers, assertions, warp operations under divergence, and barriers that count.
#include "portable.h"
#include <cassert>

CALLED u32 squared(u32 x) { return x * x + 1; }
CALLED u32 shuffled_digits(u32 x) {
    volatile u32 digits[8];
    for (u32 i = 0; i < 8; i++) digits[i] = x >> 4 * i & 15;
    return digits[x & 7] << 4 | digits[x >> 3 & 7];
}
__device__ u32 (*steps[])(u32) = {squared, shuffled_digits};
__device__ u32 primes[] = {2, 3, 5, 7, 11, 13, 17, 19};
__device__ u32* later_primes = primes + 4;

KERNEL control_forms(const u32* xs, u32* out) {
    const u32 x = xs[gid()], lane = tid() & 31;
    assert(x != 0x12345678);
    out += 6 * gid();

    switch (i32(x) >> 27) {
    case 0: out[0] = xs[x & 63]; break;
    case 1: out[0] = x / (lane + 1); break;
    case 2: out[0] = primes[x & 7]; break;
    case 3: out[0] = later_primes[x & 3] * x; break;
    case 4: out[0] = squared(x);
    case 5: out[0] ^= xs[lane]; break;
    case 6: out[0] = xs[xs[lane] & 63]; break;
    case 7: out[0] = x % (lane + 3); break;
    case 8: out[0] = shuffled_digits(~x); break;
    }
    out[1] = steps[x >> 31](x);

    // Masks that only the run knows: each group of 8 lanes, then the lanes with an odd value.
    const u32 group = 0xffu << (lane & 24), odd = __ballot_sync(~0u, x & 1);
    out[2] = __ballot_sync(group, x & 2) ^ __shfl_xor_sync(group, x, 5);
    if (x & 1) out[3] = __shfl_sync(odd, x, __ffs(odd) - 1) + __reduce_add_sync(odd, x);

    // The compiler cannot tell that all lanes of a warp leave this loop together.
    u32 sum = x;
    for (u32 turns = xs[gid() & ~31u] & 3; turns; turns--) sum += __shfl_down_sync(~0u, sum, turns);
    __syncwarp();
    out[4] = sum;

    const u32 counted = __syncthreads_count(x & 4), all = __syncthreads_and(x >> 7), any = __syncthreads_or(x < 9);
    out[5] = counted << 2 | !!all << 1 | !!any;
}
