// The choice of SIMD kernels at run time, by what the processor can do.
#pragma once

#include "solver/vector/kernels.h"

enum { KERNELS_MAX = 3 };

// Lists the kernels that this processor can run, from the portable ones to the fastest, and returns
// how many. Kernels last as long as the program.
int kernels_available(const Kernels *kernels[KERNELS_MAX]);
// Returns the fastest kernels that this processor can run.
const Kernels *kernels_fastest(void);
