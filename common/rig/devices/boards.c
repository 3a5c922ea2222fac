// The tables of boards and shields. A bootloader's protocol, speed and size are those in the
// Arduino software's boards.txt.
#include "common/rig/devices/boards.h"

#include <stdio.h>
#include <strings.h>

enum { UNO, NANO, NANO_OLD, MEGA };

#define ATMEGA328P                                                                                 \
    .channels = 8, .first_analogue = 14, .digital_end = 20, .chip = "atmega328p",                  \
    .programmer = "arduino"
#define ANY_NANO                                                                                   \
    ATMEGA328P, .noun = "a Nano", .end = 22, .flash_bytes = 30720,                                 \
                .pin_rule = "a Nano's pins are D2 to D13 and A0 to A7"

const BoardModel BOARD_MODELS[] = {
    [UNO] = {"uno", "an Uno", ATMEGA328P, .end = 20, .upload_baud = 115200, .flash_bytes = 32256,
             .pin_rule = "a board's pins are D2 to D13 and A0 to A5, unless its section says "
                         "model = nano or model = mega"},
    [NANO] = {"nano", ANY_NANO, .upload_baud = 115200, .other_bootloader = "nano-old"},
    [NANO_OLD] = {"nano-old", ANY_NANO, .upload_baud = 57600, .other_bootloader = "nano"},
    [MEGA] = {"mega", "a Mega", .channels = JOINT_COUNT, .first_analogue = 54, .digital_end = 70,
              .end = 70, .pin_rule = "a Mega's pins are D2 to D53 and A0 to A15",
              .chip = "atmega2560", .programmer = "wiring", .upload_baud = 115200,
              .flash_bytes = 253952},
};

enum { SOCKET_X, SOCKET_Y, SOCKET_Z, SOCKET_A, SOCKET_E0, SOCKET_E1 };
const char *const SOCKET_NAMES[] = {"X", "Y", "Z", "A", "E0", "E1"};

const Shield SHIELDS[] = {
    {"none", .models = (1 << BOARD_MODEL_COUNT) - 1},
    // Version 3. Its socket A has pins of its own only with jumpers on D12 and D13.
    {"cnc",
     1 << UNO | 1 << MEGA,
     {[SOCKET_X] = {2, 5, 8},
      [SOCKET_Y] = {3, 6, 8},
      [SOCKET_Z] = {4, 7, 8},
      [SOCKET_A] = {12, 13, 8}}},
    {"ramps",
     1 << MEGA,
     {[SOCKET_X] = {54, 55, 38},
      [SOCKET_Y] = {60, 61, 56},
      [SOCKET_Z] = {46, 48, 62},
      [SOCKET_E0] = {26, 28, 24},
      [SOCKET_E1] = {36, 34, 30}}},
};

const Shield *board_shield_of(const RigDevice *device)
{
    return device->shield > 0 ? &SHIELDS[device->shield] : NULL;
}

const BoardModel *board_model_of(const RigDevice *device)
{
    if (!device->kind->has_models)
        return NULL;
    if (device->model >= 0)
        return &BOARD_MODELS[device->model];
    const Shield *shield = board_shield_of(device);
    return &BOARD_MODELS[shield ? __builtin_ctz(shield->models) : UNO];
}

const BoardModel *board_model_named(const char *name)
{
    for (const BoardModel *model = BOARD_MODELS; model < BOARD_MODELS + BOARD_MODEL_COUNT; model++)
        if (strcasecmp(model->name, name) == 0)
            return model;
    return NULL;
}

int device_channel_count(const RigDevice *device)
{
    const BoardModel *model = board_model_of(device);
    return model ? model->channels : DEVICE_CHANNELS;
}

PinName pin_name(const RigDevice *device, Pin pin)
{
    const BoardModel *model = board_model_of(device);
    PinName name;
    if (!model)
        snprintf(name.text, sizeof name.text, "%s%d", device->kind->has_port ? "" : "GPIO",
                 pin.number);
    else if (pin.number >= model->first_analogue)
        snprintf(name.text, sizeof name.text, "A%d", pin.number - model->first_analogue);
    else
        snprintf(name.text, sizeof name.text, "D%d", pin.number);
    return name;
}
