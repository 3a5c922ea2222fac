// Holds the vector kernels to the stickers. It needs no test library, so it also runs cross-built.
#pragma once

#include "solver/tables/set.h"

// Follows seeded random moves. Every child must match the cube that the move really makes, and the
// portable kernels' child. Returns NULL, or what differed.
const char *kernel_check(const Tables *tables, const Kernels *kernels);
