// Steps the twin's mechanics just finely enough to tell which way each layer goes.
#include "twin/physics/layer_motion.h"

#include <math.h>
#include <string.h>

enum { STEPS_A_UNIT = 4 };

// Wrists that are out of the cube may turn while slides move, and slides move no layer but a
// flipper's.
static bool moves_layers(const Mechanics *mechanics, const JointMotion *stroke)
{
    const RigArm *arm = &mechanics->kinematics->arms[joint_arm(stroke->joint)];
    return joint_is_slide(stroke->joint) ? arm->part == PART_FLIPPER
                                         : !arm->layers || mechanics->joint[stroke->joint + 1] > 0;
}

LayerMotion layer_motion_of_group(Mechanics *mechanics, const JointMotion *strokes, int count)
{
    LayerMotion layers = {.axis = mechanics->axis};
    memcpy(layers.from, mechanics->off_square, sizeof layers.from);
    memcpy(layers.to, mechanics->off_square, sizeof layers.to);
    int steps = 1;
    for (const JointMotion *stroke = strokes; stroke < strokes + count; stroke++) {
        steps = (int)fmax(steps, ceil(STEPS_A_UNIT * fabs(stroke->to - stroke->from)));
        if (moves_layers(mechanics, stroke) && stroke->ms > layers.ms) {
            layers.start_ms = stroke->start_ms;
            layers.ms = stroke->ms;
        }
    }
    double joint[JOINT_COUNT];
    memcpy(joint, mechanics->joint, sizeof joint);
    for (int step = 1; step <= steps; step++) {
        for (const JointMotion *stroke = strokes; stroke < strokes + count; stroke++)
            joint[stroke->joint] = stroke->from + (stroke->to - stroke->from) * step / steps;
        if (!mechanics_move(mechanics, joint, &(Error){0}))
            mechanics_set_positions(mechanics, joint);
        for (int layer = 0; layer < SIZE_LARGEST; layer++)
            layers.to[layer] += remainder(mechanics->off_square[layer] - layers.to[layer], 1);
    }
    layers.axis = mechanics->axis;
    return layers;
}
