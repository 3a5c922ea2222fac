// Finds the steppers that share a direction pin.
#include "common/rig/devices/shared_direction.h"

static bool have_one_pin(const RigMotor *one, const RigMotor *other)
{
    if (one->device != other->device)
        return false;
    if (!one->pins[PIN_DIR].line || !other->pins[PIN_DIR].line)
        return false;
    return one->pins[PIN_DIR].number == other->pins[PIN_DIR].number;
}

// A pin is numbered after the first joint that has it, from 1.
static int dir_line_of(const Kinematics *kinematics, const Wiring *wiring, int joint)
{
    const RigMotor *motor = &wiring->motors[joint];
    const bool counts_down = motor->layers && motor->depth[1] < motor->depth[0];
    const int sign = motor->pins[PIN_DIR].inverted == counts_down ? 1 : -1;
    EACH_JOINT (other, kinematics)
        if (other != joint && have_one_pin(motor, &wiring->motors[other]))
            return sign * (1 + (other < joint ? other : joint));
    return 0;
}

bool shared_direction_apply(Kinematics *kinematics, const Wiring *wiring, Error *error)
{
    EACH_JOINT (joint, kinematics)
        kinematics->profiles[joint].dir_line = dir_line_of(kinematics, wiring, joint);
    for (Arm arm = ARM_R; arm < ARM_COUNT && !kinematics_fixes_centres(kinematics); arm += 2) {
        const int wrist = joint_of_wrist(arm);
        const int opposite = joint_of_wrist(arm_opposite(arm));
        if (shared_direction_clashes(shared_direction_of(kinematics, wrist, 1),
                                     shared_direction_of(kinematics, opposite, -1)))
            return FAIL(
                error, ERROR_INPUT,
                "line %d: %s and %s rotate the cube by turning opposite ways at once, which "
                "their one dir_pin does not allow. Give one of them a pin of its own, or "
                "turn its motor's plug round and reverse it in this file",
                wiring->motors[opposite].pins[PIN_DIR].line, joint_name(wrist).text,
                joint_name(opposite).text);
    }
    return true;
}
