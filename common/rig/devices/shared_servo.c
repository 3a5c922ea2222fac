// Which joints share a servo, and which of its pulses are whose.
#include "common/rig/devices/shared_servo.h"

int shared_servo_partner(const Wiring *wiring, int joint)
{
    const RigMotor *motors = wiring->motors;
    for (int other = 0; motors[joint].is_shared && other < JOINT_COUNT; other++)
        if (other != joint && motors[other].is_shared)
            return other;
    return NO_JOINT;
}

bool shared_servo_is_past_rest(const RigMotor *motor, int32_t pulse_us)
{
    return motor->is_shared && (motor->depth[1] > motor->depth[0] ? pulse_us < motor->depth[0]
                                                                  : pulse_us > motor->depth[0]);
}

bool shared_servo_check_stops(const Wiring *wiring, Error *error)
{
    const int partner = shared_servo_partner(wiring, joint_of_slide(ARM_U));
    if (partner == NO_JOINT)
        return true;
    const RigMotor *cover = &wiring->motors[joint_of_slide(ARM_U)];
    const RigMotor *flipper = &wiring->motors[partner];
    if (cover->depth[0] != flipper->depth[0])
        return FAIL(error, ERROR_INPUT,
                    "the cover and the flipper share a servo, so their depth_0 must be the same");
    return shared_servo_is_past_rest(cover, flipper->depth[1]) ||
           FAIL(
               error, ERROR_INPUT,
               "the cover and the flipper share a servo, so depth_0 must be between their depth_1");
}
