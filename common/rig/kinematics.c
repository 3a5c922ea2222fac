// What follows from a rig's geometry and times.
#include "common/rig/kinematics.h"

bool kinematics_has_joint(const Kinematics *kinematics, int joint)
{
    const RigArm *arm = &kinematics->arms[joint_arm(joint)];
    return joint_is_slide(joint) ? arm->layers > 0 : arm->turns;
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
