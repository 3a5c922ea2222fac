// What fingers do alike in every mechanism.
#include "twin/physics/physics_step.h"

double shift_of_wrist(const Shift *shift, Arm arm)
{
    return shift->joint[joint_of_wrist(arm)] - shift->mechanics->joint[joint_of_wrist(arm)];
}

double shift_of_slide(const Shift *shift, Arm arm)
{
    return shift->joint[joint_of_slide(arm)] - shift->mechanics->joint[joint_of_slide(arm)];
}

double shift_reach(const Shift *shift, Arm arm)
{
    return shift->joint[joint_of_slide(arm)] + fmax(0, -shift_of_slide(shift, arm));
}

void shift_carry(Shift *shift, Arm arm, int layers)
{
    const int size = shift->mechanics->cubelets.size;
    const int side = face_side(arm_face(arm));
    shift->axis = face_axis(arm_face(arm));
    for (int layer = 0; layer < layers; layer++)
        shift->turned[side > 0 ? size - 1 - layer : layer] = -side * shift_of_wrist(shift, arm);
}

bool shift_jam(const Shift *shift, Arm arm, const char *how, Arm other, const char *more)
{
    error_record(shift->error, ERROR_FAILED, "jammed: arm %c %s", arm_letter(arm), how);
    if (other != ARM_COUNT)
        error_append(shift->error, " arm %c%s", arm_letter(other), more);
    return false;
}

bool shift_check_depths(const Shift *shift, Arm arm)
{
    for (Arm other = ARM_R; other < ARM_COUNT; other++)
        if (fabs(shift_of_slide(shift, other)) > 0 ||
            !is_whole(shift->joint[joint_of_slide(other)]))
            return shift_jam(shift, arm, "turned with", other, " between layers");
    return true;
}

bool shift_turn_in_pair(Shift *shift, Arm arm)
{
    const Arm opposite = arm_opposite(arm);
    const int depth = (int)lround(shift_reach(shift, arm));
    const int spare =
        depth + (int)lround(shift_reach(shift, opposite)) - shift->mechanics->cubelets.size;
    if (spare < 0)
        return shift_jam(shift, arm, "dragged a loose layer", ARM_COUNT, "");
    if (spare > 0 && fabs(shift_of_wrist(shift, arm) + shift_of_wrist(shift, opposite)) > PLAY)
        return shift_jam(shift, arm, "fought over a layer with", opposite, "");
    shift_carry(shift, arm, depth);
    return true;
}

bool shift_slide_finger(Shift *shift, Arm arm)
{
    return (mechanics_is_square(shift->mechanics) && is_whole(shift->joint[joint_of_wrist(arm)])) ||
           shift_jam(shift, arm, "slid while out of square", ARM_COUNT, "");
}

bool physics_pair_holds(const Kinematics *kinematics, const double *joint)
{
    bool held = false;
    for (Arm arm = ARM_R; arm < ARM_COUNT; arm += 2)
        held |= fmin(joint[joint_of_slide(arm)], joint[joint_of_slide(arm_opposite(arm))]) >
                kinematics_hold_depth(kinematics, arm) - PLAY;
    return held;
}
