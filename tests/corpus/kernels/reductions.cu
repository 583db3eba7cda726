// The usual ways to reduce over a warp by shuffles, and who reads the result.
#include "portable.h"

template <class T, class F> DEV T butterfly(T x, F f) {
    for (int bit = 16; bit; bit /= 2) x = f(x, __shfl_xor_sync(~0u, x, bit));
    return x;
}

template <class T, class F> DEV T downwards(T x, F f) {
    for (int distance = 16; distance; distance /= 2) x = f(x, __shfl_down_sync(~0u, x, distance));
    return x;
}

KERNEL reductions(const u32* xs, const float* ys, u32* words, float* floats) {
    u32 x = xs[gid()];
    float y = ys[gid()];
    auto sum = [](u32 a, u32 b) { return a + b; };
    auto least = [](float a, float b) { return fminf(a, b); };
    auto most = [](float a, float b) { return fmaxf(a, b); };
    words += gid() * 5;
    floats += gid() * 4;

    floats[0] = butterfly(y, most);
    floats[1] = butterfly(y * 2, least);
    // Every lane's partial result is seen here, and the second lane's below.
    words[0] = downwards(x, sum);
    words[1] = __shfl_sync(~0u, downwards(x >> 1, sum), 0);
    u32 second = downwards(x >> 2, sum), total = downwards(x >> 3, sum);
    int smallest = downwards(int(x), [](int a, int b) { return min(a, b); });
    float largest = downwards(-y, most);
    if (threadIdx.x % 32 == 1) words[2] = second;
    if (threadIdx.x % 32 == 0) words[3] = total, floats[2] = largest;
    if (threadIdx.x == 0) words[4] = smallest;

    // The compiler puts the last steps of these after the exit.
    u32 parity = butterfly(x * 3, [](u32 a, u32 b) { return a ^ b; });
    float nearest = downwards(y * y, least);
    if (threadIdx.x % 32 != 0) return;
    atomicAdd(&words[2], parity);
    floats[3] = nearest;
}
