// What follows from more than one part of a rig.
#include "common/rig/rig.h"

#include <string.h>

void rig_use_twin_motors(Rig *rig)
{
    Kinematics *kinematics = &rig->kinematics;
    EACH_JOINT (joint, kinematics) {
        const JointProfile *profile = &kinematics->profiles[joint];
        RigMotor *motor = &rig->wiring.motors[joint];
        *motor = (RigMotor){.is_shared = kinematics->flipper_on_cover && joint_is_slide(joint),
                            .steps_per_turn = 4 * profile->quarter_steps,
                            .layers = motor->layers,
                            .speed = motor->speed,
                            .acceleration = profile->acceleration,
                            .homing_speed = (motor->speed + 3) / 4};
        memcpy(motor->depth, profile->stops, sizeof motor->depth);
        kinematics->device_of[joint] = motor->device;
    }
}

int rig_tolerance_steps(const Rig *rig, int joint)
{
    return kinematics_tolerance_steps(&rig->kinematics, joint);
}

bool rig_has_steppers(const Rig *rig)
{
    EACH_JOINT (joint, &rig->kinematics)
        if (!rig->wiring.motors[joint].is_servo)
            return true;
    return false;
}
