// A keyframe: a stretch of a rig's motion, with all that a display needs to draw it.
#pragma once

#include "twin/physics/layer_motion.h"

typedef struct {
    const Kinematics *kinematics;
    bool knows_cube;
    Cube cube; // at the start
    JointMotion joints[JOINT_COUNT]; // one that rests goes from its position to the same
    LayerMotion layers;
    int ms; // with the settling
} Keyframe;

// Plays a group on the mechanics, and returns its keyframe. With no joint motions it is a still.
Keyframe keyframe_play_group(Mechanics *mechanics, bool knows_cube, const JointMotion *motions,
                             int count, int ms);
// Cuts off a keyframe's start, which overlaps the keyframe before it. A motion that had begun by
// then starts with the keyframe, and still ends on time.
void keyframe_cut_start(Keyframe *keyframe, int ms);
