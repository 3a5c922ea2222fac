// What the cube's layers do during a group of joint motions.
//
// The mechanics keep a layer's angle only modulo a quarter turn. So the group is played in steps
// that are just small enough to tell which way each layer went, and the changes are added up.
#include "twin/physics/layer_motion.h"

#include <math.h>
#include <string.h>

enum { STEPS_PER_UNIT = 4 }; // for each quarter turn or layer

// A slide moves layers only if it is a flipper's. A wrist does unless its fingers are out.
static bool moves_layers(const Mechanics *mechanics, const JointMotion *motion)
{
    const Arm arm = joint_arm(motion->joint);
    const RigArm *rig_arm = &mechanics->kinematics->arms[arm];
    if (joint_is_slide(motion->joint))
        return rig_arm->part.tips_cube;
    return !rig_arm->layers || mechanics->effective[joint_of_slide(arm)] > 0;
}

LayerMotion layer_motion_of_group(Mechanics *mechanics, const JointMotion *motions, int count)
{
    LayerMotion layers = {.axis = mechanics->axis};
    memcpy(layers.from, mechanics->off_square, sizeof layers.from);
    memcpy(layers.to, mechanics->off_square, sizeof layers.to);
    int steps = 1;
    for (const JointMotion *motion = motions; motion < motions + count; motion++) {
        mechanics->command = motion->command ? motion->command : mechanics->command;
        steps = (int)fmax(steps, ceil(STEPS_PER_UNIT * fabs(motion->to - motion->from)));
        if (moves_layers(mechanics, motion) && motion->ms > layers.ms) {
            layers.start_ms = motion->start_ms;
            layers.ms = motion->ms;
        }
    }
    double joint[JOINT_COUNT];
    memcpy(joint, mechanics->joint, sizeof joint);
    for (int step = 1; step <= steps; step++) {
        for (const JointMotion *motion = motions; motion < motions + count; motion++)
            joint[motion->joint] = motion->from + (motion->to - motion->from) * step / steps;
        if (!mechanics_move(mechanics, joint, &(Error){0}))
            mechanics_set_positions(mechanics, joint);
        for (int layer = 0; layer < SIZE_LARGEST; layer++)
            layers.to[layer] += remainder(mechanics->off_square[layer] - layers.to[layer], 1);
    }
    layers.axis = mechanics->axis;
    return layers;
}
