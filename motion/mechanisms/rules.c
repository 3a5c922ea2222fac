// Helpers that the rules of several kinds of mechanism share.
#include "motion/mechanisms/rules.h"

bool rules_have_pair(unsigned arms)
{
    return arms & arms >> 1 & (1U << ARM_R | 1U << ARM_F | 1U << ARM_U);
}

int transition_quarters(const Transition *transition, Arm arm)
{
    return transition->to->at[joint_of_wrist(arm)] - transition->from->at[joint_of_wrist(arm)];
}

int transition_depth(const Transition *transition, Arm arm)
{
    const int from = pose_depth(transition->from, arm);
    const int to = pose_depth(transition->to, arm);
    return from > to ? from : to;
}

void transition_turn_layers(const Transition *transition, Arm arm, int layers)
{
    const int side = face_side(arm_face(arm));
    transition->effect->axis = face_axis(arm_face(arm));
    for (int layer = 0; layer < layers; layer++)
        transition->effect->quarters[side > 0 ? layer : transition->kinematics->size - 1 - layer] =
            (uint8_t)(side * transition_quarters(transition, arm) & 3);
}

bool transition_refuse(const Transition *transition, Arm arm, const char *why)
{
    if (transition->error)
        error_record(transition->error, ERROR_FAILED, "arm %c would turn %s", arm_letter(arm), why);
    return false;
}

bool transition_refuse_for(const Transition *transition, Arm arm, Arm other, const char *why)
{
    transition_refuse(transition, arm, "");
    if (transition->error)
        error_append(transition->error, "while arm %c %s", arm_letter(other), why);
    return false;
}

bool transition_check_no_slides(const Transition *transition, Arm arm)
{
    for (Arm other = ARM_R; other < ARM_COUNT; other++)
        if (pose_depth(transition->from, other) != pose_depth(transition->to, other))
            return transition_refuse_for(transition, arm, other, "slides");
    return true;
}

bool transition_turn_in_pair(const Transition *transition, Arm arm)
{
    const Arm opposite = arm_opposite(arm);
    const int depth = transition_depth(transition, arm);
    const int gripped = depth + transition_depth(transition, opposite);
    const bool together =
        transition_quarters(transition, opposite) == -transition_quarters(transition, arm);
    if (gripped > transition->kinematics->size && !together) {
        transition_refuse(transition, arm, "a layer that ");
        if (transition->error)
            error_append(transition->error, "arm %c holds too", arm_letter(opposite));
        return false;
    }
    transition_turn_layers(transition, arm, together ? transition->kinematics->size : depth);
    if (gripped < transition->kinematics->size)
        return transition_refuse(transition, arm, "while a layer is loose");
    return true;
}
