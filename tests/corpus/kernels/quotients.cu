// Correctly rounded quotients and roots, with the kinds of operand that change how they are compiled.
#include "portable.h"

DEV float root(float x) { return __builtin_sqrtf(x); }
DEV double root(double x) { return __builtin_sqrt(x); }
DEV float size(float x) { return __builtin_fabsf(x); }
DEV double size(double x) { return __builtin_fabs(x); }

template <class T> DEV void all_forms(T a, T b, T uniform, T* out) {
    out[0] = a / b;
    out[1] = -b / size(a);
    out[2] = a / T(3);
    out[3] = T(5) / b;
    out[4] = a / uniform;
    out[5] = T(1) / b;
    out[6] = T(-1) / a;
    out[7] = root(a);
    out[8] = b / root(size(a));
    out[9] = a < b ? root(b - a) : b / a;
}

KERNEL quotients(const float* xs, const float* ys, const double* tops, const double* bottoms, float uniform,
                 float* singles, double* doubles) {
    all_forms<float>(xs[gid()], ys[gid()], uniform, singles + gid() * 10);
    all_forms<double>(tops[gid()], bottoms[gid()], uniform, doubles + gid() * 10);
}
