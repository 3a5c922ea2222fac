// Checks pins against their devices and against each other.
#include "common/rig/parse/sections.h"

#include <string.h>

enum {
    GPIO_LINES_MAX = 32,
    UNO_FIRST_PIN = 2,
    UNO_PINS = 20,
    UNO_FIRST_ANALOG = 14,
    UNO_MOTORS = 4,
    NOT_SHARED = -1
};

typedef struct {
    int count;
    Pin pins[JOINT_COUNT * MOTOR_PINS + DEVICE_PINS];
    int roles[JOINT_COUNT * MOTOR_PINS + DEVICE_PINS];
} Taken;

// Only motors' enable lines, and their fault lines, may be one wire.
static bool take(Taken *taken, const RigDevice *device, Pin pin, int shared_role, Error *error)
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
         pin.number >= (pin.style == 'A' ? UNO_PINS : UNO_FIRST_ANALOG)))
        return FAIL(error, ERROR_INPUT, "line %d: a board's pins are D2 to D13 and A0 to A5",
                    pin.line);
    for (int i = 0; i < taken->count; i++) {
        const Pin *other = &taken->pins[i];
        if (other->number != pin.number)
            continue;
        const bool later = pin.line > other->line;
        return (shared_role != NOT_SHARED && taken->roles[i] == shared_role &&
                other->inverted == pin.inverted) ||
               FAIL(error, ERROR_INPUT, "line %d: this pin is used twice; see line %d",
                    later ? pin.line : other->line, later ? other->line : pin.line);
    }
    taken->roles[taken->count] = shared_role;
    taken->pins[taken->count++] = pin;
    return taken->count <= GPIO_LINES_MAX ||
           FAIL(error, ERROR_INPUT, "line %d: too many pins: the limit is %d", pin.line,
                GPIO_LINES_MAX);
}

static bool check_device(const Wiring *wiring, int index, Error *error)
{
    const RigDevice *device = &wiring->devices[index];
    Taken taken = {0};
    int counts[2] = {0}; // steppers and servos
    bool has_shared = false; // a servo of two joints counts once
    for (int pin = 0; pin < DEVICE_PINS; pin++)
        if (!take(&taken, device, device->pins[pin], NOT_SHARED, error))
            return false;
    for (const RigMotor *motor = wiring->motors; motor < wiring->motors + JOINT_COUNT; motor++) {
        if (motor->device != index || (motor->is_shared && has_shared))
            continue;
        has_shared |= motor->is_shared;
        if (++counts[motor->is_servo] > UNO_MOTORS && !device->is_gpio && !device->is_maestro)
            return FAIL(error, ERROR_INPUT, "line %d: a board drives at most %d %s", motor->line,
                        UNO_MOTORS, motor->is_servo ? "servos" : "steppers");
        for (int pin = 0; pin < MOTOR_PINS; pin++)
            if (!take(&taken, device, motor->pins[pin],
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

bool wiring_check_pins(const Wiring *wiring, Error *error)
{
    for (int device = 0; device < wiring->device_count; device++)
        if (!check_device(wiring, device, error))
            return false;
    return true;
}
