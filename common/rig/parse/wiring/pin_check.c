// Checks pins against their devices and against each other.
#include "common/rig/parse/wiring/pin_check.h"

#include <string.h>

enum { GPIO_LINES_MAX = 32, UNO_FIRST_PIN = 2, UNO_PINS = 20, UNO_MOTORS = 4, NOT_SHARED = -1 };

// The pins of one device that have been met so far.
typedef struct {
    int count;
    Pin pins[JOINT_COUNT * MOTOR_PINS + DEVICE_PINS];
    int roles[JOINT_COUNT * MOTOR_PINS + DEVICE_PINS];
} UsedPins;

// Checks a pin, and adds it to those used. Only motors' enable lines may be one wire, and likewise
// their fault lines: `shared_role` is PIN_ENABLE or PIN_FAULT for those, and else NOT_SHARED.
static bool use_pin(UsedPins *used, const RigDevice *device, Pin pin, int shared_role, Error *error)
{
    if (!pin.line)
        return true;
    if (device->is_gpio && pin.style && pin.style != 'G')
        return FAIL(error, ERROR_INPUT, "line %d: a pin on GPIO looks like GPIO17", pin.line);
    if (device->is_maestro && (pin.style || pin.number >= MAESTRO_CHANNELS))
        return FAIL(error, ERROR_INPUT, "line %d: a Maestro's pins are its channels, 0 to %d",
                    pin.line, MAESTRO_CHANNELS - 1);
    if (!device->is_gpio && !device->is_maestro &&
        (pin.style == 'G' || pin.number < UNO_FIRST_PIN ||
         pin.number >= (pin.style == 'A' ? UNO_PINS : BOARD_FIRST_ANALOG_PIN)))
        return FAIL(error, ERROR_INPUT, "line %d: a board's pins are D2 to D13 and A0 to A5",
                    pin.line);
    for (int i = 0; i < used->count; i++) {
        const Pin *other = &used->pins[i];
        if (other->number != pin.number)
            continue;
        const bool later = pin.line > other->line;
        return (shared_role != NOT_SHARED && used->roles[i] == shared_role &&
                other->inverted == pin.inverted) ||
               FAIL(error, ERROR_INPUT, "line %d: this pin is used twice; see line %d",
                    later ? pin.line : other->line, later ? other->line : pin.line);
    }
    used->roles[used->count] = shared_role;
    used->pins[used->count++] = pin;
    return used->count <= GPIO_LINES_MAX ||
           FAIL(error, ERROR_INPUT, "line %d: too many pins: the limit is %d", pin.line,
                GPIO_LINES_MAX);
}

static bool check_device(const Wiring *wiring, int index, Error *error)
{
    const RigDevice *device = &wiring->devices[index];
    UsedPins used = {0};
    int counts[2] = {0}; // steppers and servos
    bool has_shared = false; // a servo of two joints counts once
    for (int pin = 0; pin < DEVICE_PINS; pin++)
        if (!use_pin(&used, device, device->pins[pin], NOT_SHARED, error))
            return false;
    for (const RigMotor *motor = wiring->motors; motor < wiring->motors + JOINT_COUNT; motor++) {
        if (motor->device != index || (motor->is_shared && has_shared))
            continue;
        has_shared |= motor->is_shared;
        if (++counts[motor->is_servo] > UNO_MOTORS && !device->is_gpio && !device->is_maestro)
            return FAIL(error, ERROR_INPUT, "line %d: a board drives at most %d %s", motor->line,
                        UNO_MOTORS, motor->is_servo ? "servos" : "steppers");
        for (int pin = 0; pin < MOTOR_PINS; pin++)
            if (!use_pin(&used, device, motor->pins[pin],
                         pin == PIN_ENABLE || pin == PIN_FAULT ? pin : NOT_SHARED, error))
                return false;
        for (const RigMotor *other = wiring->motors; other < motor && *motor->pwm_chip; other++)
            if (strcmp(other->pwm_chip, motor->pwm_chip) == 0 &&
                other->pwm_channel == motor->pwm_channel)
                return FAIL(error, ERROR_INPUT,
                            "line %d: this PWM channel is used twice; see line %d", motor->line,
                            other->line);
    }
    return true;
}

bool pin_check_wiring(const Wiring *wiring, Error *error)
{
    for (int device = 0; device < wiring->device_count; device++)
        if (!check_device(wiring, device, error))
            return false;
    return true;
}
