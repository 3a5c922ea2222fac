// Look-ups in the table of the kinds of mechanism.
#pragma once

#include "common/rig/kinds/kind.h"

// Returns the kind in that row of the table. It is static.
const Mechanism *kind_at(int row);
// Returns the word of the first kind that takes a key, such as TAKES_FLIPPER. It is static.
const char *kind_that_takes(unsigned key);
