// Works out a motor's kind, pulses and depths from its keys, and checks that none is missing.
#include "common/rig/parse/wiring/motor_draft.h"

#include "common/puzzle/text/names.h"
#include "common/rig/keys/tables.h"

#include <stdlib.h>
#include <string.h>

static const char *pin_key_name(int pin)
{
    const size_t offset = offsetof(MotorDraft, motor.pins) + (size_t)pin * sizeof(Pin);
    EACH_KEY (key, &WRIST_SECTION)
        if (key->offset == offset)
            return key->name;
    __builtin_unreachable();
}

// A servo on a plain GPIO pin has a PWM chip of its own, whatever chip the other servos share.
static bool put_on_pwm_of_pin(RigMotor *motor, Error *error)
{
    const Pin pin = motor->pins[PIN_SERVO];
    if (motor->pwm_channel != UNSET && wiring_pin_of_pwm(motor->pwm_chip) != pin.number)
        return FAIL(error, ERROR_INPUT,
                    "has a pwm_channel, and also the servo_pin of line %d; keep only servo_pin for "
                    "a servo on a plain pin, or only pwm_chip and pwm_channel",
                    pin.line);
    wiring_name_pwm_of_pin(pin, motor->pwm_chip);
    motor->pwm_channel = 0;
    return true;
}

static bool check_servo(RigMotor *motor, const RigDevice *device, Error *error)
{
    const bool on_pwm = device->kind->has_pwm_servos;
    for (int pin = 0; pin < MOTOR_PINS; pin++)
        if (motor->pins[pin].line && (pin != PIN_SERVO || motor->pins[pin].inverted))
            return FAIL(error, ERROR_INPUT, "is a servo, and cannot have the %s of line %d",
                        pin_key_name(pin), motor->pins[pin].line);
    if (on_pwm && motor->pins[PIN_SERVO].line && !put_on_pwm_of_pin(motor, error))
        return false;
    if (on_pwm != (*motor->pwm_chip != '\0') || on_pwm != (motor->pwm_channel != UNSET))
        return FAIL(error, ERROR_INPUT,
                    "a servo needs a servo_pin. On GPIO, it may have both pwm_chip and pwm_channel "
                    "instead");
    if (!device->kind->has_servo_ramps || motor->acceleration == UNSET)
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

// Chooses a slide's positions for the cube in use. Those for one cube would crush another, or miss
// it.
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
            return FAIL(error, ERROR_INPUT,
                        "needs depth_%d, the %s at that stop; find it with fourfold %s", depth,
                        motor->is_servo ? "pulse in microseconds" : "steps from home",
                        motor->is_servo ? "servo" : "motor");
    }
    return true;
}

bool motor_draft_share_servo(MotorDraft *flipper, const MotorDraft *cover, Error *error)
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

static bool check_stepper(const RigMotor *motor, const RigDevice *device, Error *error)
{
    if (!device->kind->has_steppers)
        return FAIL(error, ERROR_INPUT, "needs servo_pin: %s drives only servos",
                    device->kind->noun);
    for (int pin = PIN_STEP; pin <= PIN_DIR; pin++)
        if (!motor->pins[pin].line)
            return FAIL(error, ERROR_INPUT, "needs %s", pin_key_name(pin));
    return true;
}

bool motor_draft_complete(MotorDraft *draft, const RigDevice *device, const Kinematics *kinematics,
                          int joint, int file_size, Error *error)
{
    RigMotor *motor = &draft->motor;
    const RigArm *arm = &kinematics->arms[joint_arm(joint)];
    const bool is_slide = joint_is_slide(joint);
    motor->is_servo = motor->pins[PIN_SERVO].line || *motor->pwm_chip;
    motor->layers = is_slide ? arm->layers : 0;
    if (motor->is_servo && !check_servo(motor, device, error))
        return false;
    if (!motor->is_servo && !check_stepper(motor, device, error))
        return false;
    if (motor->is_servo && draft->reverse)
        return FAIL(error, ERROR_INPUT,
                    "is a servo, so its pulses say which way it goes; leave reverse out");
    motor->pins[PIN_DIR].inverted ^= draft->reverse == true;
    if (motor->speed == UNSET)
        return FAIL(error, ERROR_INPUT, "needs speed, in %s",
                    motor->is_servo ? "microseconds of pulse a second; try 1000"
                                    : "steps a second; try 400");
    if (motor->acceleration == UNSET)
        return FAIL(error, ERROR_INPUT, "needs acceleration; try 20 times its speed");
    if (motor->homing_speed == UNSET)
        motor->homing_speed = (motor->speed + 7) / 8;
    if (is_slide && !complete_slide(kinematics->size, file_size, draft, error))
        return false;
    if (!is_slide && !complete_wrist(arm, draft, error))
        return false;
    return wiring_check_motor(motor, arm, error);
}
