// Checks pins against their devices and against each other.
#include "common/rig/parse/wiring/pin_check.h"

#include <string.h>

enum { PINS_MAX = 32, NOT_SHARED = -1 };

// The pins of one device that have been met so far.
typedef struct {
    int count;
    Pin pins[JOINT_COUNT * MOTOR_PINS + DEVICE_PINS];
    int roles[JOINT_COUNT * MOTOR_PINS + DEVICE_PINS];
} UsedPins;

static bool has_pin(const DeviceKind *kind, Pin pin)
{
    for (const PinRange *range = kind->pins; range < kind->pins + PIN_RANGES_MAX; range++)
        if (pin.style == range->style && pin.number >= range->first && pin.number < range->end)
            return true;
    return false;
}

// Checks a pin, and adds it to those used. Only motors' enable lines may be one wire, and likewise
// their fault lines: `shared_role` is PIN_ENABLE or PIN_FAULT for those, and else NOT_SHARED.
static bool use_pin(UsedPins *used, const RigDevice *device, Pin pin, int shared_role, Error *error)
{
    if (!pin.line)
        return true;
    if (!has_pin(device->kind, pin))
        return FAIL(error, ERROR_INPUT, "line %d: %s", pin.line, device->kind->pin_rule);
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
    return used->count <= PINS_MAX ||
           FAIL(error, ERROR_INPUT, "line %d: too many pins: the limit is %d", pin.line, PINS_MAX);
}

static bool check_device(const Wiring *wiring, int index, Error *error)
{
    const RigDevice *device = &wiring->devices[index];
    UsedPins used = {0};
    bool has_shared = false; // a servo of two joints counts once
    for (int pin = 0; pin < DEVICE_PINS; pin++)
        if (!use_pin(&used, device, device->pins[pin], NOT_SHARED, error))
            return false;
    for (const RigMotor *motor = wiring->motors; motor < wiring->motors + JOINT_COUNT; motor++) {
        if (motor->device != index || (motor->is_shared && has_shared))
            continue;
        has_shared |= motor->is_shared;
        for (int pin = 0; pin < MOTOR_PINS; pin++)
            if (!use_pin(&used, device, motor->pins[pin],
                         pin == PIN_ENABLE || pin == PIN_FAULT ? pin : NOT_SHARED, error))
                return false;
        if (*motor->pwm_chip && strcmp(motor->pwm_chip, device->light.pwm_chip) == 0 &&
            motor->pwm_channel == device->light.pwm_channel)
            return FAIL(error, ERROR_INPUT, "line %d: this PWM channel is also the light's",
                        motor->line);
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
