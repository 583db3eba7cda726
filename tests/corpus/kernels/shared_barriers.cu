// Both sides of a branch diverge again and call a function, so they use the same convergence barrier at once.
#include "portable.h"

CALLED u32 collatz_steps(u32 n) {
    u32 steps = 0;
    for (; n > 1; steps++) n = n & 1 ? 3 * n + 1 : n / 2;
    return steps;
}
KERNEL shared_barriers(const u32* xs, u32* out) {
    u32 x = xs[gid()], steps = 0;
    if (x & 1) {
        if (x & 2) steps = collatz_steps(x >> 24);
        steps = collatz_steps(steps + 7) * 3;
    } else {
        if (x & 4) steps = collatz_steps(x >> 16 & 255) + 1;
        steps += collatz_steps(steps ^ 9);
    }
    out[gid()] = steps + shuffle_xor<1>(steps);
}
