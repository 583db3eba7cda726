// Correctly rounded quotients and roots, with the kinds of operand that change how they are compiled.
#include "portable.h"

template <class T> DEV void all_forms(T a, T b, T uniform, T* out) {
    out[0] = a / b;
    out[1] = -b / fabs(a);
    out[2] = a / T(3);
    out[3] = T(5) / b;
    out[4] = a / uniform;
    out[5] = T(1) / b;
    out[6] = T(-1) / a;
    out[7] = sqrt(a);
    out[8] = b / sqrt(fabs(a));
    out[9] = a < b ? sqrt(-b) : b / a;
}

KERNEL quotients(const float* xs, const float* ys, const double* tops, const double* bottoms, float uniform,
                 float* singles, double* doubles) {
    all_forms<float>(xs[gid()], ys[gid()], uniform, singles + gid() * 10);
    all_forms<double>(tops[gid()], bottoms[gid()], uniform, doubles + gid() * 10);
}
