// One step of the twin's physics: the rules about fingers that several kinds of mechanism share.
#include "twin/physics/physics_step.h"

double physics_depth(const PhysicsStep *step, Arm arm)
{
    return step->joint[joint_of_slide(arm)] + fmax(0, -physics_slide_change(step, arm));
}

int physics_layers_gripped(const PhysicsStep *step, Arm arm)
{
    return (int)lround(physics_depth(step, arm));
}

bool physics_is_engaged(const PhysicsStep *step, Arm arm)
{
    return physics_depth(step, arm) > MECHANICS_EPSILON;
}

void physics_carry_layers(PhysicsStep *step, Arm arm, int layers)
{
    const int size = step->mechanics->cubelets.size;
    const int side = face_side(arm_face(arm));
    step->axis = face_axis(arm_face(arm));
    for (int from_arm = 0; from_arm < layers; from_arm++) {
        const int layer = side > 0 ? size - 1 - from_arm : from_arm;
        step->layer_quarters[layer] = -side * physics_wrist_change(step, arm);
    }
}

bool physics_jam(const PhysicsStep *step, Arm arm, const char *what)
{
    return FAIL(step->error, ERROR_FAILED, "jammed: arm %c %s", arm_letter(arm), what);
}

bool physics_jam_with(const PhysicsStep *step, Arm arm, const char *what, Arm other)
{
    return FAIL(step->error, ERROR_FAILED, "jammed: arm %c %s arm %c", arm_letter(arm), what,
                arm_letter(other));
}

static bool rests_at_whole_depth(const PhysicsStep *step, Arm arm)
{
    return !physics_slide_moves(step, arm) && mechanics_is_whole(step->joint[joint_of_slide(arm)]);
}

bool physics_check_whole_depths(const PhysicsStep *step, Arm turning_arm)
{
    for (Arm other = ARM_R; other < ARM_COUNT; other++)
        if (!rests_at_whole_depth(step, other))
            return FAIL(step->error, ERROR_FAILED,
                        "jammed: arm %c turned with arm %c between layers", arm_letter(turning_arm),
                        arm_letter(other));
    return true;
}

bool physics_slide_fingers(PhysicsStep *step, Arm arm)
{
    if (!mechanics_is_square(step->mechanics))
        return physics_jam(step, arm, "slid while out of square");
    if (!mechanics_is_whole(step->joint[joint_of_wrist(arm)]))
        return physics_jam(step, arm, "slid while out of square");
    return true;
}

bool physics_is_held_by_pair(const Kinematics *kinematics, const double *joint)
{
    for (Arm arm = ARM_R; arm < ARM_COUNT; arm += 2) { // opposite arms are numbered in pairs
        const double least_depth =
            fmin(joint[joint_of_slide(arm)], joint[joint_of_slide(arm_opposite(arm))]);
        if (least_depth > kinematics_hold_depth(kinematics, arm) - MECHANICS_EPSILON)
            return true;
    }
    return false;
}
