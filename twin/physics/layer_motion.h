// Follows motion that happens elsewhere, and says what the cube's layers do meanwhile.
#pragma once

#include "twin/physics/mechanics.h"

// One joint's action, in quarter turns or layers.
typedef struct {
    int joint;
    double from, to;
    int start_ms, ms;
} JointMotion;

// In right-handed quarter turns, from the axis's negative end.
typedef struct {
    Axis axis;
    double from[SIZE_LARGEST], to[SIZE_LARGEST];
    int start_ms, ms;
} LayerMotion;

// Plays one group. Where that would drop or jam the cube, the joints go on without it.
LayerMotion layer_motion_of_group(Mechanics *mechanics, const JointMotion *strokes, int count);
