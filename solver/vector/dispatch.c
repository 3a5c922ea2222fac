// The choice of SIMD kernels at run time. loops/variant.c defines each set of kernels.
#include "solver/vector/dispatch.h"

extern const Kernels kernels_portable, kernels_baseline, kernels_avx2;

int kernels_available(const Kernels *kernels[KERNELS_MAX])
{
    int count = 0;
    kernels[count++] = &kernels_portable;
    kernels[count++] = &kernels_baseline;
#ifdef __x86_64__
    if (__builtin_cpu_supports("avx2"))
        kernels[count++] = &kernels_avx2;
#endif
    return count;
}

const Kernels *kernels_fastest(void)
{
    const Kernels *kernels[KERNELS_MAX];
    return kernels[kernels_available(kernels) - 1];
}
