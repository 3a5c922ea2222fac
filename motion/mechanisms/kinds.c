// The table of the kinds of mechanism.
#include "motion/mechanisms/kinds.h"

const Rules *kinds_rules(const Kinematics *kinematics)
{
#define ROW(word, NAME) &RULES_OF_##NAME,
    static const Rules *const rules[] = {MECHANISM_TABLE(ROW)};
    return rules[kinematics->mechanism];
}

bool kinds_pose_holds(const Kinematics *kinematics, const Pose *pose)
{
    unsigned arms_in = 0;
    for (Arm arm = ARM_R; arm < ARM_COUNT; arm++)
        if (pose_depth(pose, arm) >= kinematics_hold_depth(kinematics, arm))
            arms_in |= 1U << arm;
    return kinds_rules(kinematics)->holds(kinematics, arms_in);
}
