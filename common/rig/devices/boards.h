// The models of board that have our firmware, and the shields that fit on them.
#pragma once

#include "common/rig/wiring.h"

// The words of the keys `model`, `shield` and `socket`, in the order of their tables.
#define BOARD_MODEL_WORDS "uno|nano|nano-old|mega"
#define SHIELD_WORDS "none|cnc|ramps"
#define SOCKET_WORDS "X|Y|Z|A|E0|E1"
enum { BOARD_MODEL_COUNT = 4, SHIELD_COUNT = 3, SOCKET_COUNT = 6 };
enum { BOARD_FIRST_PIN = 2 }; // D0 and D1 are the serial link

typedef struct {
    const char *name; // as the key `model` has it
    const char *noun; // for messages, such as "an Uno"
    int channels; // the most motors that it drives
    // Its pins' numbers, as the Arduino software has them. Those from `digital_end` on can only be
    // analogue inputs.
    int first_analogue, digital_end, end;
    const char *pin_rule; // says which pins it has
    const char *chip; // as avr-gcc and avrdude name it; also the name of its firmware's image
    const char *programmer; // avrdude's name for its bootloader's protocol
    int upload_baud;
    int flash_bytes; // that its bootloader leaves free
    const char *other_bootloader; // the model that differs only in its bootloader, or NULL
} BoardModel;

// The pins of one stepper driver on a shield. They are 0 if the shield has no such socket.
typedef struct {
    int step, dir, enable; // `enable` is active when low
} ShieldSocket;

typedef struct {
    const char *name; // as the key `shield` has it
    unsigned models; // those that it fits on, as bits; the first is the usual one
    ShieldSocket sockets[SOCKET_COUNT];
} Shield;

extern const BoardModel BOARD_MODELS[BOARD_MODEL_COUNT];
extern const Shield SHIELDS[SHIELD_COUNT];
extern const char *const SOCKET_NAMES[SOCKET_COUNT];

// Returns a device's model, which is static, or NULL if the device is not a board.
const BoardModel *board_model_of(const RigDevice *device);
// Returns the model with this name, in either case, or NULL.
const BoardModel *board_model_named(const char *name);
// Returns a device's shield, which is static, or NULL if it has none.
const Shield *board_shield_of(const RigDevice *device);
// Returns the most motors that a device of any kind drives.
int device_channel_count(const RigDevice *device);

typedef struct {
    char text[16];
} PinName;

// Returns a pin's name, as its device's markings have it: "D2", "A0", "GPIO4", or a number.
PinName pin_name(const RigDevice *device, Pin pin);
