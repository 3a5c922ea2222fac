// Checks pins against their devices and against each other.
#include "common/rig/parse/wiring/pins/pin_check.h"

#include "common/rig/devices/boards.h"

#include <string.h>

enum { GPIO_PINS_MAX = 32, NOT_SHARED = -1 };

// What a key allows of its pin.
typedef struct {
    bool is_input;
    bool may_be_analogue;
    int shared_role; // pins that have the same one may be one wire; else NOT_SHARED
} PinUse;

// The pins of one device that have been met so far.
typedef struct {
    int count;
    Pin pins[JOINT_COUNT * MOTOR_PINS + DEVICE_PINS];
    int roles[JOINT_COUNT * MOTOR_PINS + DEVICE_PINS];
} UsedPins;

static bool kind_has_pin(const DeviceKind *kind, Pin pin)
{
    for (const PinRange *range = kind->pins; range < kind->pins + PIN_RANGES_MAX; range++)
        if (pin.style == range->style && pin.number >= range->first && pin.number < range->end)
            return true;
    return false;
}

// A sketch may call A0 by its number, such as 14 on an Uno.
static bool model_has_pin(const BoardModel *model, Pin pin)
{
    return pin.style != 'G' && pin.number >= BOARD_FIRST_PIN && pin.number < model->end;
}

static bool check_threshold(const RigDevice *device, Pin pin, PinUse use, Error *error)
{
    const BoardModel *model = board_model_of(device);
    if (!model)
        return FAIL(error, ERROR_INPUT, "only a board has analogue inputs, and this pin is on %s",
                    device->kind->noun);
    if (!use.may_be_analogue)
        return FAIL(error, ERROR_INPUT,
                    "a stop or fault input cannot have a threshold, because an analogue input is "
                    "read too slowly to stop the motors within 1 ms");
    if (pin.number < model->first_analogue)
        return FAIL(error, ERROR_INPUT, "%s cannot have a threshold; use one of A0 to A%d",
                    pin_name(device, pin).text, model->end - model->first_analogue - 1);
    return true;
}

static bool check_pin(const RigDevice *device, Pin pin, PinUse use, Error *error)
{
    const BoardModel *model = board_model_of(device);
    if (model ? !model_has_pin(model, pin) : !kind_has_pin(device->kind, pin))
        return FAIL(error, ERROR_INPUT, "%s", model ? model->pin_rule : device->kind->pin_rule);
    if (!use.is_input && (pin.pull != PULL_UNSAID || pin.threshold))
        return FAIL(error, ERROR_INPUT, "this pin is an output, so it has no pull or threshold");
    if (pin.pull != PULL_UNSAID && !device->kind->has_pulls)
        return FAIL(error, ERROR_INPUT, "fourfold cannot set the pull of a pin on %s",
                    device->kind->noun);
    if (pin.threshold && !check_threshold(device, pin, use, error))
        return false;
    if (model && pin.number >= model->digital_end && (!pin.threshold || pin.pull == PULL_UP))
        return FAIL(error, ERROR_INPUT,
                    "%s can only be an analogue input, with no pull-up. Use it as a home_pin or a "
                    "start_pin with a threshold, as in %s below 500",
                    pin_name(device, pin).text, pin_name(device, pin).text);
    return true;
}

// Each motor may have its own `!` on a direction pin.
static bool may_be_one_wire(Pin pin, int role, Pin other, int other_role)
{
    if (role == NOT_SHARED || role != other_role)
        return false;
    return role == PIN_DIR || (pin.inverted == other.inverted && pin_pull(pin) == pin_pull(other));
}

// Checks a pin, and adds it to those used.
static bool use_pin(UsedPins *used, const RigDevice *device, Pin pin, PinUse use, Error *error)
{
    if (!pin.line)
        return true;
    if (!check_pin(device, pin, use, error))
        return FAIL_IN(error, "line %d", pin.line);
    for (int i = 0; i < used->count; i++) {
        const Pin *other = &used->pins[i];
        if (other->number != pin.number)
            continue;
        const bool later = pin.line > other->line;
        return may_be_one_wire(pin, use.shared_role, *other, used->roles[i]) ||
               FAIL(error, ERROR_INPUT, "line %d: this pin is used twice; see line %d",
                    later ? pin.line : other->line, later ? other->line : pin.line);
    }
    used->roles[used->count] = use.shared_role;
    used->pins[used->count++] = pin;
    return device->kind->has_port || used->count <= GPIO_PINS_MAX ||
           FAIL(error, ERROR_INPUT, "line %d: too many pins: the limit is %d", pin.line,
                GPIO_PINS_MAX);
}

static PinUse use_by_device(int pin)
{
    return (PinUse){pin < PIN_FIRST_SIGNAL, pin == PIN_START, NOT_SHARED};
}

static PinUse use_by_motor(int pin)
{
    const bool may_be_shared = pin == PIN_DIR || pin == PIN_ENABLE || pin == PIN_FAULT;
    return (PinUse){pin == PIN_HOME || pin == PIN_FAULT, pin == PIN_HOME,
                    may_be_shared ? pin : NOT_SHARED};
}

static bool check_device(const Wiring *wiring, int index, Error *error)
{
    const RigDevice *device = &wiring->devices[index];
    UsedPins used = {0};
    bool has_shared = false; // a servo of two joints counts once
    for (int pin = 0; pin < DEVICE_PINS; pin++)
        if (!use_pin(&used, device, device->pins[pin], use_by_device(pin), error))
            return false;
    for (const RigMotor *motor = wiring->motors; motor < wiring->motors + JOINT_COUNT; motor++) {
        if (motor->device != index || (motor->is_shared && has_shared))
            continue;
        has_shared |= motor->is_shared;
        for (int pin = 0; pin < MOTOR_PINS; pin++)
            if (!use_pin(&used, device, motor->pins[pin], use_by_motor(pin), error))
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
