// What the cube's layers do during a group of joint motions, for displays that follow a robot or a
// record of one.
#pragma once

#include "twin/physics/mechanics.h"

// One joint's motion. Positions are in quarter turns for a wrist, and in layers for a slide.
typedef struct {
    double from, to;
    int joint;
    int start_ms, ms;
    int command; // the sketch's command that it stands for, or 0
} JointMotion;

// The layers' motion. Angles are right-handed quarter turns about the axis, and the layers count
// from its negative end.
typedef struct {
    Axis axis;
    double from[SIZE_LARGEST], to[SIZE_LARGEST];
    int start_ms, ms; // those of the longest joint motion that moves layers
} LayerMotion;

// Plays one group's motions on the mechanics, and returns what the layers did. Where the motion
// would drop or jam the cube, the joints go on and the cube stays.
LayerMotion layer_motion_of_group(Mechanics *mechanics, const JointMotion *motions, int count);
