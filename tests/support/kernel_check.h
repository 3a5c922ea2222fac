// A check of the solver's SIMD kernels against the stickers. It needs no test library, so it also
// runs cross-built.
#pragma once

#include "solver/tables/table_set.h"
#include "solver/vector/dispatch.h"

// Follows seeded random moves. Every child must match the cube that the move really makes, and the
// portable kernels' child. Returns NULL if all do, and else the name of what differed.
const char *kernel_check(const Tables *tables, const Kernels *kernels);
