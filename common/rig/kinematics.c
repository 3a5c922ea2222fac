// What follows from a rig's geometry and times.
#include "common/rig/kinematics.h"

bool kinematics_has_joint(const Kinematics *kinematics, int joint)
{
    const RigArm *arm = &kinematics->arms[joint_arm(joint)];
    return joint_is_slide(joint) ? arm->layers > 0 : arm->turns;
}

void kinematics_remove_joint(Kinematics *kinematics, int joint)
{
    RigArm *arm = &kinematics->arms[joint_arm(joint)];
    if (joint_is_slide(joint))
        arm->layers = 0;
    else
        arm->turns = false;
}

int kinematics_next_joint(const Kinematics *kinematics, int joint)
{
    do
        joint++;
    while (joint < JOINT_COUNT && !kinematics_has_joint(kinematics, joint));
    return joint;
}

Arm kinematics_next_arm(const Kinematics *kinematics, int arm)
{
    do
        arm++;
    while (arm < ARM_COUNT && !kinematics->arms[arm].part.name);
    return (Arm)arm;
}

int kinematics_slide_ms(const Kinematics *kinematics, Arm arm, int from, int to)
{
    const int layer_ms = kinematics->arms[arm].layer_ms;
    return layer_ms ? layer_ms * (to > from ? to - from : from - to)
                    : kinematics->slide_ms[from][to];
}

static int steps_of_angle(const JointProfile *wrist, int hundredths)
{
    return wrist->quarter_steps * hundredths / 9000;
}

int kinematics_tolerance_steps(const Kinematics *kinematics, int joint)
{
    const JointProfile *profile = &kinematics->profiles[joint];
    if (!joint_is_slide(joint))
        return steps_of_angle(profile, kinematics->turn_tolerance_hundredths);
    int shortest = profile->stops[1];
    for (int depth = 2; depth <= kinematics->arms[joint_arm(joint)].layers; depth++)
        if (profile->stops[depth] - profile->stops[depth - 1] < shortest)
            shortest = profile->stops[depth] - profile->stops[depth - 1];
    return shortest * kinematics->slide_tolerance_hundredths / 10000;
}

int kinematics_reverse_tolerance_steps(const Kinematics *kinematics, int joint)
{
    const int forward = kinematics_tolerance_steps(kinematics, joint);
    const int reverse =
        steps_of_angle(&kinematics->profiles[joint], kinematics->reverse_tolerance_hundredths);
    return reverse < forward ? reverse : forward;
}

double kinematics_position_at(const Kinematics *kinematics, int joint, double steps)
{
    const JointProfile *profile = &kinematics->profiles[joint];
    if (!kinematics_has_joint(kinematics, joint))
        return steps;
    if (!joint_is_slide(joint))
        return steps / profile->quarter_steps;
    int depth = 0;
    while (depth < kinematics->arms[joint_arm(joint)].layers - 1 &&
           steps > profile->stops[depth + 1])
        depth++;
    return depth +
           (steps - profile->stops[depth]) / (profile->stops[depth + 1] - profile->stops[depth]);
}

bool kinematics_has_tolerances(const Kinematics *kinematics)
{
    return kinematics->turn_tolerance_hundredths || kinematics->slide_tolerance_hundredths;
}

int kinematics_hold_depth(const Kinematics *kinematics, Arm arm)
{
    return kinematics->arms[arm].part.needs_hold_depth ? kinematics->hold_depth : 1;
}

bool kinematics_arm_squares(const Kinematics *kinematics, Arm arm)
{
    bool has_holders = false;
    EACH_ARM (other, kinematics)
        has_holders |= kinematics->arms[other].part.only_holds;
    const RigArm *own = &kinematics->arms[arm];
    return has_holders ? own->part.only_holds : own->layers && !own->part.tips_cube;
}

bool kinematics_carries_cube(const Kinematics *kinematics)
{
    EACH_ARM (arm, kinematics)
        if (kinematics->arms[arm].part.carries_cube)
            return true;
    return false;
}

bool kinematics_fixes_centres(const Kinematics *kinematics)
{
    EACH_ARM (arm, kinematics)
        if (kinematics->arms[arm].part.is_fixed_to_centre)
            return true;
    return false;
}
