// What a motion of the joints does to the cube.
#pragma once

#include "common/puzzle/moves.h"

// The turn of each layer about one axis, in the rig's frame.
typedef struct {
    Axis axis;
    uint8_t quarters[SIZE_LARGEST]; // of each layer from the R, U or F side, clockwise from there
} Effect;

// Returns whether some layers turn against others. If not, the cube at most rotates as a whole.
static inline bool effect_twists(const Effect *effect, int size)
{
    for (int layer = 1; layer < size; layer++)
        if (effect->quarters[layer] != effect->quarters[0])
            return true;
    return false;
}
