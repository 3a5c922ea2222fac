// What follows from a rig's motors.
#include "common/rig/rig.h"

void rig_use_twin_motors(Rig *rig)
{
    EACH_JOINT (joint, &rig->kinematics) {
        const int unit = rig->twin.steps_per_unit[joint];
        const int unit_ms = joint_is_slide(joint)
                                ? kinematics_slide_ms(&rig->kinematics, joint_arm(joint), 0, 1)
                                : rig->kinematics.turn_ms[1][1];
        RigMotor *motor = &rig->wiring.motors[joint];
        *motor = (RigMotor){.is_shared = rig->kinematics.flipper_on_cover && joint_is_slide(joint),
                            .steps_per_turn = 4 * unit,
                            .layers = rig->kinematics.arms[joint_arm(joint)].layers,
                            .speed = (1000 * unit + unit_ms - 1) / unit_ms};
        rig->kinematics.device_of[joint] = motor->device;
        motor->homing_speed = (motor->speed + 3) / 4;
        for (int depth = 0; depth < DEPTH_COUNT; depth++)
            motor->depth[depth] = (depth < motor->layers ? depth : motor->layers) * unit;
    }
}

bool rig_has_steppers(const Rig *rig)
{
    EACH_JOINT (joint, &rig->kinematics)
        if (!rig->wiring.motors[joint].is_servo)
            return true;
    return false;
}
