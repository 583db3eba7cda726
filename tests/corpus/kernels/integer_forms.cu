// Integer instructions that plain C rarely reaches, on every pair of edge values.
#include "portable.h"

#define PTX(text) \
    [&] { u32 d; asm("{" text "}" : "=r"(d) : "r"(a), "r"(b), "r"(c), "r"(c & 63), "r"(b & 63)); return d; }()

KERNEL integer_forms(const u32* as, const u32* bs, const u32* cs, u32* out) {
    const u32 a = as[gid()], b = bs[gid()], c = cs[gid()];
    const u64 x = u64(a) << 32 | b, y = u64(c) << 32 | a;
    const u64 wide[] = {x + y + c, x - (y << 3), __umul64hi(x, y), u64(__mul64hi(x, y)), u64(i64(x) >> (c & 63))};
    const u32 results[] = {
        PTX("dp4a.u32.s32 %0, %1, %2, %3;"),
        PTX("dp4a.s32.u32 %0, %1, %2, %3;"),
        PTX("dp2a.lo.s32.s32 %0, %1, %2, %3;"),
        PTX("dp2a.hi.u32.u32 %0, %1, %2, %3;"),
        PTX("sad.s32 %0, %1, %2, %3;"),
        PTX("sad.u32 %0, %1, %2, %3;"),
        PTX("vabsdiff4.u32.u32.u32 %0, %1, %2, %3;"),
        PTX("vabsdiff4.u32.u32.u32.add %0, %1, %2, %3;"),
        PTX("bfe.s32 %0, %1, %4, %5;"),
        PTX("bfi.b32 %0, %1, %3, %4, %5;"),
        PTX("bmsk.wrap.b32 %0, %1, %2;"),
        PTX("szext.clamp.s32 %0, %1, %4;"),
        PTX("szext.wrap.u32 %0, %1, %2;"),
        PTX("bfind.s32 %0, %1;"),
        PTX("bfind.shiftamt.s32 %0, %2;"),
        PTX("prmt.b32 %0, %1, %2, %3;"),
        PTX("prmt.b32 %0, %1, %2, 0xd4a3;"),
        PTX("prmt.b32.b4e %0, %1, %2, %3;"),
        PTX("prmt.b32.ecr %0, %1, %2, %3;"),
        PTX("shf.l.clamp.b32 %0, %1, %2, %4;"),
        PTX("shf.r.clamp.b32 %0, %1, %2, %4;"),
        PTX("shf.r.wrap.b32 %0, %1, %2, %3;"),
        PTX("add.sat.s32 %0, %1, %2;"),
        PTX("mad.hi.s32 %0, %1, %2, %3;"),
        PTX(".reg .b32 t; mad.lo.cc.u32 t, %1, %2, %3; madc.hi.cc.u32 t, %1, %2, %1; addc.u32 %0, t, t;"),
        PTX(".reg .b32 t; sub.cc.u32 t, %1, %2; subc.cc.u32 t, %3, %1; subc.u32 %0, t, 0;"),
        max(a + b, c),
        u32(min(min(i32(a), i32(b)), i32(c))),
    };
    out += 38 * gid();
    for (u32 result : results) *out++ = result;
    for (u64 result : wide) *out++ = result, *out++ = result >> 32;
}
