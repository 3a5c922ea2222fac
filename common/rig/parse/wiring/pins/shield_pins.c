// Chooses a motor's socket: the one that it names, else the one that has its step_pin, else for a
// wrist the first that is free.
#include "common/rig/parse/wiring/pins/shield_pins.h"

#include "common/rig/devices/boards.h"
#include "common/rig/keys/key.h"

static bool is_taken(const Wiring *wiring, int device, int joint, const ShieldSocket *socket)
{
    for (const RigMotor *other = wiring->motors; other < wiring->motors + joint; other++)
        if (other->device == device && other->pins[PIN_STEP].number == socket->step)
            return true;
    return false;
}

static int number_on(const RigDevice *device, Pin pin)
{
    const int shift = board_model_of(device)->first_analogue - BOARD_FIRST_ANALOG_PIN;
    return pin.number + (pin.style == 'A' ? shift : 0);
}

// Returns the socket of a motor that names none, or NULL.
static const ShieldSocket *implied_socket(const RigMotor *motor, const Wiring *wiring, int joint)
{
    const RigDevice *device = &wiring->devices[motor->device];
    const Shield *shield = board_shield_of(device);
    const Pin step = motor->pins[PIN_STEP];
    for (const ShieldSocket *socket = shield->sockets; socket < shield->sockets + SOCKET_COUNT;
         socket++) {
        if (!socket->step)
            continue;
        if (step.line ? number_on(device, step) == socket->step
                      : !joint_is_slide(joint) && !is_taken(wiring, motor->device, joint, socket))
            return socket;
    }
    return NULL;
}

static bool fail_with_sockets(const Shield *shield, Error *error)
{
    error_append(error, "; the sockets of shield %s are", shield->name);
    for (int socket = 0; socket < SOCKET_COUNT; socket++)
        if (shield->sockets[socket].step)
            error_append(error, " %s", SOCKET_NAMES[socket]);
    return false;
}

static void fill_pin(Pin *pin, int number, bool inverted, int line)
{
    if (!pin->line)
        *pin = (Pin){.line = line, .number = number, .inverted = inverted, .style = 'D'};
}

bool shield_pins_fill(MotorDraft *draft, const Wiring *wiring, int joint, Error *error)
{
    RigMotor *motor = &draft->motor;
    const Shield *shield = board_shield_of(&wiring->devices[motor->device]);
    const bool is_servo = motor->pins[PIN_SERVO].line || *motor->pwm_chip;
    const bool is_named = draft->socket != UNSET;
    if (is_named && is_servo)
        return FAIL(error, ERROR_INPUT, "is a servo, and cannot have the socket of line %d",
                    draft->socket_line);
    if (is_named && !shield)
        return FAIL(error, ERROR_INPUT,
                    "has a socket, so its [board] needs shield = cnc or shield = ramps");
    if (!shield || is_servo)
        return true;
    const ShieldSocket *socket =
        is_named ? &shield->sockets[draft->socket] : implied_socket(motor, wiring, joint);
    if (!socket && motor->pins[PIN_STEP].line) // its driver is beside the shield
        return true;
    if (!socket || !socket->step) {
        error_record(error, ERROR_INPUT, "needs a free socket, or its own step_pin and dir_pin");
        return fail_with_sockets(shield, error);
    }
    const int line = is_named ? draft->socket_line : motor->line;
    fill_pin(&motor->pins[PIN_STEP], socket->step, false, line);
    fill_pin(&motor->pins[PIN_DIR], socket->dir, false, line);
    fill_pin(&motor->pins[PIN_ENABLE], socket->enable, true, line);
    return true;
}

bool shield_pins_are_offered(const Wiring *wiring)
{
    for (int device = 0; device < wiring->device_count; device++)
        if (board_shield_of(&wiring->devices[device]))
            return true;
    return false;
}
