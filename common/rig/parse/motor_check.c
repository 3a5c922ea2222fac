// Checks that a motor's keys fit together, and fit its arm.
#include "common/puzzle/text/names.h"
#include "common/rig/parse/sections.h"

#include <stdlib.h>
#include <string.h>

static bool is_pulse(int us)
{
    return us >= SERVO_PULSE_US_LEAST && us <= SERVO_PULSE_US_MOST;
}

static bool check_depths(const RigMotor *motor, Error *error)
{
    for (int depth = 0; depth <= motor->layers; depth++) {
        const int at = motor->depth[depth];
        if (motor->is_servo && !is_pulse(at))
            return FAIL(error, ERROR_INPUT, "depth_%d must be a pulse of %d to %d microseconds",
                        depth, SERVO_PULSE_US_LEAST, SERVO_PULSE_US_MOST);
        if (depth &&
            (int64_t)(at - motor->depth[depth - 1]) * (motor->depth[1] - motor->depth[0]) <= 0)
            return FAIL(error, ERROR_INPUT, "depth_0 to depth_%d must all rise or all fall",
                        motor->layers);
    }
    return true;
}

bool wiring_check_motor(const RigMotor *motor, const RigArm *arm, Error *error)
{
    if (motor->homing_speed > motor->speed)
        return FAIL(error, ERROR_INPUT, "homing_speed is over speed");
    if (motor->layers)
        return check_depths(motor, error);
    if (motor->steps_per_turn < 16 || motor->steps_per_turn % 4)
        return FAIL(error, ERROR_INPUT, "needs a steps_per_turn that 4 divides");
    const int quarter = motor->steps_per_turn / 4;
    const int beyond = wiring_take_up_steps(motor);
    if (motor->is_servo &&
        !(is_pulse(wiring_to_device(motor, arm->least_quarters * quarter - beyond)) &&
          is_pulse(wiring_to_device(motor, arm->most_quarters * quarter + beyond))))
        return FAIL(error, ERROR_INPUT, "its range needs pulses outside %d to %d microseconds",
                    SERVO_PULSE_US_LEAST, SERVO_PULSE_US_MOST);
    return 16 * beyond <= motor->steps_per_turn ||
           FAIL(error, ERROR_INPUT,
                "half the backlash and the overshoot add up to over a sixteenth of a turn");
}

static bool check_servo(RigMotor *motor, const RigDevice *device, Error *error)
{
    const bool on_gpio = device->is_gpio;
    for (int pin = 0; pin < MOTOR_PINS; pin++)
        if (motor->pins[pin].line && (pin != PIN_SERVO || on_gpio || motor->pins[pin].inverted))
            return FAIL(error, ERROR_INPUT, "is a servo, and cannot have the %s of line %d",
                        MOTOR_PIN_KEYS[pin], motor->pins[pin].line);
    if (on_gpio != (*motor->pwm_chip != '\0') || on_gpio != (motor->pwm_channel != UNSET))
        return FAIL(
            error, ERROR_INPUT,
            "a servo needs pwm_chip and pwm_channel on GPIO, and servo_pin alone on a board");
    if (!device->is_maestro || motor->acceleration == UNSET)
        motor->acceleration = 0;
    return true;
}

static bool complete_wrist(const RigArm *arm, MotorDraft *draft, Error *error)
{
    RigMotor *motor = &draft->motor;
    if (arm->is_limited && motor->pins[PIN_HOME].line)
        return FAIL(error, ERROR_INPUT, "has a range, and so cannot turn round to find a home_pin");
    if (!motor->is_servo) {
        motor->pwm_channel = 0;
        return (draft->pulse_0 == UNSET && draft->pulse_90 == UNSET) ||
               FAIL(error, ERROR_INPUT, "has pulses, but no servo_pin or pwm_chip");
    }
    if (!arm->is_limited)
        return FAIL(error, ERROR_INPUT,
                    "is a servo, so its [arm] needs least_degrees or most_degrees");
    if (draft->pulse_0 == UNSET || draft->pulse_90 == UNSET ||
        abs(draft->pulse_90 - draft->pulse_0) < 100)
        return FAIL(error, ERROR_INPUT,
                    "needs pulse_0 and pulse_90, at least 100 microseconds apart");
    motor->home_offset = draft->pulse_0;
    motor->steps_per_turn = 4 * abs(draft->pulse_90 - draft->pulse_0);
    motor->pins[PIN_DIR].inverted = draft->pulse_90 < draft->pulse_0;
    return true;
}

// One cube's stops would crush another, or miss it.
static bool complete_slide(int size, int file_size, MotorDraft *draft, Error *error)
{
    RigMotor *motor = &draft->motor;
    for (int depth = 0; depth < DEPTH_COUNT; depth++) {
        int *at = &motor->depth[depth];
        if (depth > motor->layers)
            *at = motor->depth[motor->layers];
        else if (draft->depths_of[size][depth] != UNSET)
            *at = draft->depths_of[size][depth];
        else if (size != file_size && depth > 0)
            return FAIL(error, ERROR_INPUT, "needs depth_%d_%s, since its stops are for the %s",
                        depth, puzzle_name((Puzzle)size), puzzle_name((Puzzle)file_size));
        else if (*at == UNSET)
            return FAIL(error, ERROR_INPUT, "needs depth_%d", depth);
    }
    return true;
}

bool motor_share_servo(MotorDraft *flipper, const MotorDraft *cover, Error *error)
{
    RigMotor *motor = &flipper->motor;
    bool has_own =
        *flipper->on || *motor->pwm_chip || motor->pwm_channel != UNSET || motor->depth[0] != UNSET;
    for (int pin = 0; pin < MOTOR_PINS; pin++)
        has_own |= motor->pins[pin].line != 0;
    for (int size = SIZE_SMALLEST; size <= SIZE_LARGEST; size++) {
        has_own |= flipper->depths_of[size][0] != UNSET;
        flipper->depths_of[size][0] = cover->depths_of[size][0];
    }
    if (has_own)
        return FAIL(error, ERROR_INPUT,
                    "is on the cover's servo, and takes its device, its pin and its depth_0 from "
                    "[slide U]; leave them out here");
    if (!cover->motor.is_servo)
        return FAIL(error, ERROR_INPUT, "is on the cover's servo, but [slide U] is a stepper");
    memcpy(flipper->on, cover->on, sizeof flipper->on);
    memcpy(motor->pwm_chip, cover->motor.pwm_chip, sizeof motor->pwm_chip);
    motor->pwm_channel = cover->motor.pwm_channel;
    motor->pins[PIN_SERVO] = cover->motor.pins[PIN_SERVO];
    motor->depth[0] = cover->motor.depth[0];
    return true;
}

bool motor_complete(const Rig *rig, int joint, int file_size, MotorDraft *draft, Error *error)
{
    RigMotor *motor = &draft->motor;
    const RigArm *arm = &rig->kinematics.arms[joint_arm(joint)];
    const RigDevice *device = &rig->wiring.devices[motor->device];
    motor->is_servo = motor->pins[PIN_SERVO].line || *motor->pwm_chip;
    motor->layers = joint_is_slide(joint) ? arm->layers : 0;
    if (device->is_maestro && !motor->is_servo)
        return FAIL(error, ERROR_INPUT, "needs servo_pin: a Maestro drives only servos");
    if (motor->is_servo && !check_servo(motor, device, error))
        return false;
    for (int pin = PIN_STEP; pin <= PIN_ENABLE && !motor->is_servo; pin++)
        if (!motor->pins[pin].line)
            return FAIL(error, ERROR_INPUT, "needs %s", MOTOR_PIN_KEYS[pin]);
    if (motor->speed == UNSET || motor->acceleration == UNSET)
        return FAIL(error, ERROR_INPUT, "needs %s",
                    motor->speed == UNSET ? "speed" : "acceleration");
    if (motor->homing_speed == UNSET)
        motor->homing_speed = (motor->speed + 7) / 8;
    return (joint_is_slide(joint) ? complete_slide(rig->kinematics.size, file_size, draft, error)
                                  : complete_wrist(arm, draft, error)) &&
           wiring_check_motor(motor, arm, error);
}
