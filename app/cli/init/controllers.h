// The devices that `init` offers for driving the motors, with the pins that it suggests on each.
#pragma once

#include "app/cli/init/ask.h"
#include "common/rig/devices/device_kinds.h"

// Each list has spaces between its entries, in the order in which they are suggested.
typedef struct {
    const char *shield; // its word in a rig file; NULL for the bare device
    const char *sockets; // of stepper drivers
    const char *stepper_pins, *servo_pins, *input_pins;
} PinLayout;

typedef struct {
    AskChoice choice;
    const char *kind; // its name in common/rig/devices/device_kinds.h
    const char *model; // of a board; otherwise NULL
    const char *remark; // for a comment under the model; may be NULL
    const char *pin_prefix; // for a pin that is typed as a bare number
    PinLayout bare, shielded;
    const char *shield_question; // NULL if there is no shield for it
} ControllerOffer;

enum { CONTROLLER_OFFERS = 5 };
extern const ControllerOffer CONTROLLER_OFFER_ROWS[CONTROLLER_OFFERS];
// Returns the offer's kind of device, which is static.
const DeviceKind *controller_offer_kind(const ControllerOffer *offer);
// The channels of a PCA9685 that are suggested. One must stay free.
extern const char PCA9685_CHANNEL_LIST[];
