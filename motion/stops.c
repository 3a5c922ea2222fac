// Converts between the positions of a Pose and motor steps.
#include "motion/stops.h"

#include <math.h>
#include <stdlib.h>

int32_t stops_steps(const Rig *rig, int joint, int position)
{
    const RigMotor *motor = &rig->wiring.motors[joint];
    return joint_is_slide(joint) ? motor->depth[position] : position * (motor->steps_per_turn / 4);
}

void stops_of_pose(const Rig *rig, const Pose *pose, int32_t steps[JOINT_COUNT])
{
    for (int joint = 0; joint < JOINT_COUNT; joint++)
        steps[joint] = 0;
    EACH_JOINT (joint, &rig->kinematics)
        steps[joint] = stops_steps(rig, joint, pose->at[joint]);
}

int stops_nearest(const Rig *rig, int joint, int32_t steps)
{
    const RigMotor *motor = &rig->wiring.motors[joint];
    if (!joint_is_slide(joint))
        return (int)lround((double)steps / stops_steps(rig, joint, 1));
    int nearest = 0;
    for (int depth = 1; depth <= motor->layers; depth++)
        if (abs(steps - motor->depth[depth]) < abs(steps - motor->depth[nearest]))
            nearest = depth;
    return nearest;
}

int32_t stops_distance(const Rig *rig, int joint, int32_t steps)
{
    return abs(steps - stops_steps(rig, joint, stops_nearest(rig, joint, steps)));
}

int32_t stops_wiggle_steps(const Rig *rig, int joint)
{
    const int degrees = rig->kinematics.wiggle_degrees;
    if (!degrees)
        return 0;
    return (stops_steps(rig, joint, 1) * degrees + 45) / 90 +
           rig->wiring.motors[joint].backlash / 2;
}

static int32_t larger(int32_t one, int32_t other)
{
    return one > other ? one : other;
}

int32_t stops_play_steps(const Rig *rig, int joint)
{
    // Devices do not brake at quite the same instant, so one tolerance would be too little.
    const int32_t overlap = 2 * rig_tolerance_steps(rig, joint);
    if (joint_is_slide(joint))
        return overlap;
    const int32_t take_up = wiring_take_up_steps(&rig->wiring.motors[joint]);
    return larger(overlap, larger(take_up, stops_wiggle_steps(rig, joint)));
}
