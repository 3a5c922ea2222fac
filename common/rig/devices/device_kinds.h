// The table of the kinds of device that drive motors. Other files read a kind's row, and never ask
// which kind it is.
//
// To add a kind:
// 1. Write a file under motion/drivers/ that defines NAME_DRIVER, as motion/drivers/device.h says.
// 2. Add a row for NAME to DEVICE_KINDS below.
#pragma once

#include <limits.h>
#include <stdbool.h>

enum {
    DEVICE_CHANNELS = 8, // the most motors of a device that has no model; see boards.h
    MAESTRO_CHANNELS = 24,
    BOARD_FIRST_ANALOG_PIN = 14, // the number of A0, until its board's model is known
    PIN_RANGES_MAX = 3,
};

// The pins that are written in one style, which is as in a Pin.
typedef struct {
    char style;
    int first, end; // `end` is one past the last
} PinRange;

// What a rig file may say of one kind of device.
typedef struct {
    const char *name; // the first word of its section
    const char *noun; // for messages, such as "a board"
    const char *port_mark; // if not NULL, a port whose name has this is surely of this kind
    const char *pin_rule; // says what `pins` allows
    PinRange pins[PIN_RANGES_MAX];
    // It is on a serial port, and a rig may have several, each with a name. A device without a port
    // is one of the computer's own chips.
    bool has_port;
    // It says its id when it is asked, so its `port` may list the ports of several.
    bool has_id;
    bool has_models; // its pins are those of a BoardModel, and not `pins`
    bool has_pulls; // the rig file chooses its inputs' pull resistors
    bool has_steppers; // it can drive them; every kind can drive servos
    bool has_pwm_servos; // its servos are on the kernel's PWM channels, and not on its pins
    bool has_servo_ramps; // its servos may have an acceleration
    // It takes whole moves as text, and has no pins. It watches the time of each itself. Its
    // section is read with the rig's moves, and its `port` may be a Unix socket.
    bool takes_moves;
} DeviceKind;

// Calls ROW(NAME, the fields of its DeviceKind) for each kind.
#define DEVICE_KINDS(ROW)                                                                          \
    ROW(GPIO, .name = "gpio", .noun = "GPIO", .pins = {{0, 0, INT_MAX}, {'G', 0, INT_MAX}},        \
        .pin_rule = "a pin on GPIO looks like GPIO17", .has_steppers = true,                       \
        .has_pwm_servos = true, .has_pulls = true)                                                 \
    ROW(BOARD, .name = "board", .noun = "a board", .has_port = true, .has_id = true,               \
        .has_models = true, .has_pulls = true, .has_steppers = true)                               \
    ROW(MAESTRO, .name = "maestro", .noun = "a Maestro", .has_port = true,                         \
        .port_mark = "_Maestro_", .pins = {{0, 0, MAESTRO_CHANNELS}},                              \
        .pin_rule = "a Maestro's pins are its channels, 0 to 23", .has_servo_ramps = true)         \
    ROW(SKETCH, .name = "sketch", .noun = "a sketch", .has_port = true, .takes_moves = true)

// The rows of DEVICE_KINDS, in their order. The list ends with a NULL name.
extern const DeviceKind DEVICE_KIND_ROWS[];
