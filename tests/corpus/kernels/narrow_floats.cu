// The modes of f16 and bf16 arithmetic, and conversions to narrow types.
#include "ptx.h"

KERNEL narrow_floats(const u32* halves, const u32* brains, const float* singles, u32* words) {
    u32 x = halves[gid() * 3], y = halves[gid() * 3 + 1], z = halves[gid() * 3 + 2];
    u32 a = brains[gid() * 3], b = brains[gid() * 3 + 1], c = brains[gid() * 3 + 2];
    float f = singles[gid() * 2], g = singles[gid() * 2 + 1];
    i32 n = (i32)bits(f) >> (y & 31), m = (i32)bits(g) >> (x & 31);
    words += gid() * 32;

    WORD("add.rn.ftz.f16x2 %0, %1, %2", "r"(x), "r"(y));
    WORD("sub.rn.sat.f16x2 %0, %1, %2", "r"(x), "r"(y));
    WORD("mul.rn.ftz.f16x2 %0, %1, %2", "r"(x), "r"(y));
    WORD("fma.rn.ftz.f16x2 %0, %1, %2, %3", "r"(x), "r"(y), "r"(z));
    WORD("fma.rn.relu.f16x2 %0, %1, %2, %3", "r"(x), "r"(y), "r"(z));
    WORD("max.f16x2 %0, %1, %2", "r"(x), "r"(0));
    WORD("fma.rn.bf16x2 %0, %1, %2, %3", "r"(a), "r"(b), "r"(c));
    WORD("fma.rn.relu.bf16x2 %0, %1, %2, %3", "r"(a), "r"(b), "r"(c));
    WORD("fma.rn.bf16x2 %0, %1, %2, %3", "r"(a), "r"(0x3f803f80), "r"(b));
    WORD("fma.rn.bf16x2 %0, %1, %2, %3", "r"(a), "r"(b), "r"(0x80008000));
    WORD("min.bf16x2 %0, %1, %2", "r"(a), "r"(b));
    WORD("max.NaN.bf16x2 %0, %1, %2", "r"(a), "r"(b));

    WORD("cvt.rn.f16x2.f32 %0, %1, %2", "f"(f), "f"(g));
    WORD("cvt.rz.relu.f16x2.f32 %0, %1, %2", "f"(f), "f"(g));
    WORD("cvt.rn.satfinite.f16x2.f32 %0, %1, %2", "f"(f), "f"(g));
    WORD("cvt.rn.bf16x2.f32 %0, %1, %2", "f"(f), "f"(g));
    WORD("cvt.rz.bf16x2.f32 %0, %1, %2", "f"(f), "f"(g));
    WORD("cvt.rn.relu.satfinite.bf16x2.f32 %0, %1, %2", "f"(f), "f"(g));
    WORD("cvt.rna.tf32.f32 %0, %1", "f"(f));
    HALF("cvt.rm.f16.f32 %0, %1", "f"(f));
    HALF("cvt.rp.f16.f32 %0, %1", "f"(f));
    HALF("cvt.rn.f16.f64 %0, %1", "d"(__fma_rn(f, 1.0000000001, 0.0)));
    HALF("cvt.rn.f16.s32 %0, %1", "r"(n));
    HALF("cvt.rz.f16.u32 %0, %1", "r"(n));
    HALF("cvt.rni.f16.f16 %0, %1", "h"((u16)x));
    WORD("cvt.f32.f16 %0, %1", "h"((u16)(x >> 16)));
    WORD("cvt.rmi.s32.f16 %0, %1", "h"((u16)x));
    WORD("cvt.rni.u8.f32 %0, %1", "f"(f));
    WORD("cvt.sat.s8.s32 %0, %1", "r"(n));
    WORD("cvt.pack.sat.s16.s32 %0, %1, %2", "r"(n), "r"(m));
    WORD("cvt.pack.sat.u8.s32.b32 %0, %1, %2, %3", "r"(n), "r"(m), "r"(z));
    WORD("cvt.pack.sat.s4.s32.b32 %0, %1, %2, %3", "r"(n), "r"(m), "r"(z));
}
