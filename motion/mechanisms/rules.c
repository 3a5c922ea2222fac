// The rules that mechanisms share.
#include "motion/mechanisms/rules.h"

const Rules *rules_of(const Kinematics *kinematics)
{
    static const Rules *const rules[MECHANISM_COUNT] = {&RULES_OF_GRIPPERS, &RULES_OF_CLAWS,
                                                        &RULES_OF_TURNTABLE, &RULES_OF_DIRECT};
    return rules[kinematics->mechanism];
}

bool rules_have_pair(unsigned arms)
{
    return arms & arms >> 1 & (1U << ARM_R | 1U << ARM_F | 1U << ARM_U);
}

int motion_quarters(const Motion *motion, Arm arm)
{
    return motion->to->at[joint_of_wrist(arm)] - motion->from->at[joint_of_wrist(arm)];
}

int motion_depth(const Motion *motion, Arm arm)
{
    const int from = pose_depth(motion->from, arm);
    const int to = pose_depth(motion->to, arm);
    return from > to ? from : to;
}

void motion_carry(const Motion *motion, Arm arm, int layers)
{
    const int side = face_side(arm_face(arm));
    motion->effect->axis = face_axis(arm_face(arm));
    for (int layer = 0; layer < layers; layer++)
        motion->effect->quarters[side > 0 ? layer : motion->kinematics->size - 1 - layer] =
            (uint8_t)(side * motion_quarters(motion, arm) & 3);
}

bool motion_refuse(const Motion *motion, Arm arm, const char *why)
{
    if (motion->error)
        error_record(motion->error, ERROR_FAILED, "arm %c would turn %s", arm_letter(arm), why);
    return false;
}

bool motion_refuse_for(const Motion *motion, Arm arm, Arm other, const char *why)
{
    motion_refuse(motion, arm, "");
    if (motion->error)
        error_append(motion->error, "while arm %c %s", arm_letter(other), why);
    return false;
}

bool motion_check_no_slides(const Motion *motion, Arm arm)
{
    for (Arm other = ARM_R; other < ARM_COUNT; other++)
        if (pose_depth(motion->from, other) != pose_depth(motion->to, other))
            return motion_refuse_for(motion, arm, other, "slides");
    return true;
}

bool motion_turn_in_pair(const Motion *motion, Arm arm)
{
    const Arm opposite = arm_opposite(arm);
    const int depth = motion_depth(motion, arm);
    const int gripped = depth + motion_depth(motion, opposite);
    const bool together = motion_quarters(motion, opposite) == -motion_quarters(motion, arm);
    if (gripped > motion->kinematics->size && !together) {
        motion_refuse(motion, arm, "a layer that ");
        if (motion->error)
            error_append(motion->error, "arm %c holds too", arm_letter(opposite));
        return false;
    }
    motion_carry(motion, arm, together ? motion->kinematics->size : depth);
    return gripped >= motion->kinematics->size ||
           motion_refuse(motion, arm, "while a layer is loose");
}
