// What follows from more than one part of a rig.
#include "common/rig/rig.h"

#include <stdlib.h>

void rig_use_twin_motors(Rig *rig)
{
    Kinematics *kinematics = &rig->kinematics;
    EACH_JOINT (joint, kinematics) {
        const Arm arm = joint_arm(joint);
        const bool is_slide = joint_is_slide(joint);
        // A unit is a layer of a slide, or a quarter turn of a wrist.
        const int unit_steps = rig->twin.steps_per_unit[joint];
        const int unit_ms =
            is_slide ? kinematics_slide_ms(kinematics, arm, 0, 1) : kinematics->turn_ms[1][1];
        RigMotor *motor = &rig->wiring.motors[joint];
        *motor = (RigMotor){.is_shared = kinematics->flipper_on_cover && is_slide,
                            .steps_per_turn = 4 * unit_steps,
                            .layers = kinematics->arms[arm].layers,
                            .speed = (1000 * unit_steps + unit_ms - 1) / unit_ms};
        kinematics->device_of[joint] = motor->device;
        motor->homing_speed = (motor->speed + 3) / 4;
        for (int depth = 0; depth < DEPTH_COUNT; depth++)
            motor->depth[depth] = (depth < motor->layers ? depth : motor->layers) * unit_steps;
    }
}

int rig_tolerance_steps(const Rig *rig, int joint)
{
    const RigMotor *motor = &rig->wiring.motors[joint];
    if (joint_is_slide(joint))
        return abs(wiring_least_layer(motor)) * rig->kinematics.slide_tolerance_hundredths / 10000;
    return motor->steps_per_turn * rig->kinematics.turn_tolerance_hundredths / 36000;
}

bool rig_has_steppers(const Rig *rig)
{
    EACH_JOINT (joint, &rig->kinematics)
        if (!rig->wiring.motors[joint].is_servo)
            return true;
    return false;
}
