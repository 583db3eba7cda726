// The modes of f32 and f64 arithmetic: directed rounding, flushing, saturation, and which NaN comes out.
#include "ptx.h"

#define ROUNDINGS(X, name, type, ...) \
    X(name ".rz" type, __VA_ARGS__); X(name ".rm" type, __VA_ARGS__); X(name ".rp" type, __VA_ARGS__)

KERNEL float_modes(const float* singles, const double* doubles, u32* words, u64* longs) {
    float x = singles[gid() * 3], y = singles[gid() * 3 + 1], z = singles[gid() * 3 + 2];
    double a = doubles[gid() * 3], b = doubles[gid() * 3 + 1], c = doubles[gid() * 3 + 2];
    u32 n = bits(y);
    u64 m = __double_as_longlong(b);
    words += gid() * 40;
    longs += gid() * 24;

    ROUNDINGS(WORD, "add", ".f32 %0, %1, %2", "f"(x), "f"(y));
    ROUNDINGS(WORD, "mul", ".f32 %0, %1, %2", "f"(x), "f"(y));
    ROUNDINGS(WORD, "fma", ".f32 %0, %1, %2, %3", "f"(x), "f"(y), "f"(z));
    WORD("add.rn.ftz.f32 %0, %1, %2", "f"(x), "f"(y));
    WORD("mul.rn.ftz.f32 %0, %1, %2", "f"(x), "f"(y));
    WORD("fma.rp.ftz.f32 %0, %1, %2, %3", "f"(x), "f"(y), "f"(z));
    WORD("fma.rn.sat.f32 %0, %1, %2, %3", "f"(x), "f"(y), "f"(z));
    WORD("min.f32 %0, %1, %2", "f"(x), "f"(y));
    WORD("max.ftz.f32 %0, %1, %2", "f"(x), "f"(y));
    WORD("max.NaN.f32 %0, %1, %2", "f"(x), "f"(y));
    WORD("set.ltu.ftz.f32.f32 %0, %1, %2", "f"(x), "f"(y));
    WORD("div.rn.f32 %0, %1, %2", "f"(x), "f"(y));
    WORD("div.rp.f32 %0, %1, %2", "f"(x), "f"(y));
    WORD("rcp.rn.f32 %0, %1", "f"(y));
    WORD("sqrt.rz.f32 %0, %1", "f"(y));
    WORD("cvt.rmi.ftz.f32.f32 %0, %1", "f"(y));
    WORD("cvt.rni.s32.f32 %0, %1", "f"(y));
    WORD("cvt.rpi.u32.f32 %0, %1", "f"(y));
    WORD("cvt.rmi.s16.f32 %0, %1", "f"(y));
    WORD("cvt.rni.s32.f64 %0, %1", "d"(b));
    WORD("cvt.rn.f32.f64 %0, %1", "d"(b));
    WORD("cvt.rn.f32.u64 %0, %1", "l"(m));
    ROUNDINGS(WORD, "cvt", ".f32.f64 %0, %1", "d"(b));
    ROUNDINGS(WORD, "cvt", ".f32.s32 %0, %1", "r"(n));
    ROUNDINGS(WORD, "cvt", ".f32.s64 %0, %1", "l"(m));

    ROUNDINGS(LONG, "add", ".f64 %0, %1, %2", "d"(a), "d"(b));
    ROUNDINGS(LONG, "mul", ".f64 %0, %1, %2", "d"(a), "d"(b));
    ROUNDINGS(LONG, "fma", ".f64 %0, %1, %2, %3", "d"(a), "d"(b), "d"(c));
    LONG("fma.rn.f64 %0, %1, %2, %3", "d"(a), "d"(b), "d"(c));
    LONG("min.f64 %0, %1, %2", "d"(a), "d"(b));
    LONG("max.f64 %0, %1, %2", "d"(a), "d"(b));
    LONG("rcp.rn.f64 %0, %1", "d"(b));
    LONG("sqrt.rn.f64 %0, %1", "d"(b));
    LONG("cvt.rni.f64.f64 %0, %1", "d"(b));
    LONG("cvt.rpi.f64.f64 %0, %1", "d"(b));
    LONG("cvt.f64.f32 %0, %1", "f"(y));
    LONG("cvt.rzi.s64.f32 %0, %1", "f"(y));
    LONG("cvt.rni.u64.f64 %0, %1", "d"(b));
    LONG("cvt.rn.f64.s64 %0, %1", "l"(m));
    ROUNDINGS(LONG, "cvt", ".f64.u64 %0, %1", "l"(m));
}
