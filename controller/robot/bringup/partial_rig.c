// Cuts a rig down to a portion, and slows its motors.
#include "controller/robot/bringup/partial_rig.h"

#include "common/rig/devices/shared_servo.h"

#include <stdlib.h>

// A test moves a stepper by at most this share of a turn or of a layer, in a second or more.
enum { TURN_PARTS = 8, LIMITED_TURN_PARTS = 24, LAYER_PARTS = 2 };
enum { SERVO_US_PER_SECOND = 400 };

int partial_rig_most_steps(const Rig *rig, int joint)
{
    const RigMotor *motor = &rig->wiring.motors[joint];
    const bool is_limited = rig->kinematics.arms[joint_arm(joint)].is_limited;
    const int steps = joint_is_slide(joint)
                          ? abs(wiring_least_layer(motor)) / LAYER_PARTS
                          : motor->steps_per_turn / (is_limited ? LIMITED_TURN_PARTS : TURN_PARTS);
    return steps > 1 ? steps : 1;
}

int partial_rig_test_speed(const Rig *rig, int joint)
{
    const RigMotor *motor = &rig->wiring.motors[joint];
    const int speed = motor->is_servo ? SERVO_US_PER_SECOND : partial_rig_most_steps(rig, joint);
    return speed < motor->homing_speed ? speed : motor->homing_speed;
}

// A motor that is not tested stays in the wiring where it can, so that its pins are driven and
// cannot float. A servo on a PWM chip is left out, since that chip may not be wired yet.
static bool keeps_its_pins(const Rig *whole, RigPortion portion, int joint)
{
    const RigMotor *motor = &whole->wiring.motors[joint];
    const int partner = shared_servo_partner(&whole->wiring, joint);
    if (portion.joints >> joint & 1)
        return true;
    if (!(portion.devices >> motor->device & 1))
        return false;
    if (partner != NO_JOINT && portion.joints >> partner & 1)
        return false;
    return !(motor->is_servo && whole->wiring.devices[motor->device].kind->has_pwm_servos);
}

static RigDevice device_for(RigDevice device, RigPortion portion)
{
    if (*device.light.pwm_chip && !portion.has_pwm_light) {
        *device.light.pwm_chip = '\0';
        device.pins[PIN_FIRST_SIGNAL + SIGNAL_LIGHT] = (Pin){0};
    }
    return device;
}

void partial_rig_make(const Rig *whole, RigPortion portion, PartialRig *partial)
{
    *partial = (PartialRig){portion, *whole};
    Wiring *wiring = &partial->rig.wiring;
    int index_of[DEVICES_MAX] = {0};
    wiring->device_count = 0;
    for (int device = 0; device < whole->wiring.device_count; device++)
        if (portion.devices >> device & 1) {
            index_of[device] = wiring->device_count;
            wiring->devices[wiring->device_count++] =
                device_for(whole->wiring.devices[device], portion);
        }
    EACH_JOINT (joint, &whole->kinematics) {
        RigMotor *motor = &wiring->motors[joint];
        if (keeps_its_pins(whole, portion, joint)) {
            motor->device = index_of[motor->device];
            motor->is_shared = false;
            motor->speed = motor->homing_speed = partial_rig_test_speed(whole, joint);
        } else {
            *motor = (RigMotor){.device = NO_DEVICE};
        }
        partial->rig.kinematics.device_of[joint] = motor->device;
        if (!(portion.joints >> joint & 1))
            kinematics_remove_joint(&partial->rig.kinematics, joint);
    }
}
