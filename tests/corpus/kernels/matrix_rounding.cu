// HMMA bit for bit, on sums that round, cancel, overflow and underflow. Each input has ten words for a thread.
#include "tensor.h"

KERNEL matrix_rounding(const u32* halves, const u32* bfloats, const u32* singles, u32* packed, u32* reals) {
    const u32 *h = halves + gid() * 10, *g = bfloats + gid() * 10, *s = singles + gid() * 10;
    u32 a[4] = {h[0], h[1], h[2], h[3]}, p[2] = {h[6], h[7]}, *r = reals + gid() * 12;
    mma(p, a, h[4], h[5]);
    packed[gid() * 2] = p[0], packed[gid() * 2 + 1] = p[1];
    for (u32 i = 0; i < 12; i++) r[i] = s[6 + i % 4];
    MMA_442("m16n8k16.row.col.f32.f16.f16.f32", r, h, (h + 4));
    MMA_442("m16n8k16.row.col.f32.bf16.bf16.f32", r + 4, g, (g + 4));
    MMA_442("m16n8k8.row.col.f32.tf32.tf32.f32", r + 8, s, (s + 4));
}
