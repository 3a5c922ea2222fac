// Translates a rig's wiring into the configuration that a board is sent.
#pragma once

#include "motion/drivers/driver.h"
#include "motion/firmware/protocol.h"

enum { SETUP_PINS_MAX = JOINT_COUNT * MOTOR_PINS + DEVICE_PINS };

// One device's pins, as the protocol numbers them.
typedef struct {
    BoardConfig config;
    PinSet start, signals[SIGNAL_COUNT]; // the start button, and the lamps and buzzer
    PinSet faults[JOINT_COUNT]; // each joint's driver's fault input
    // On a board, which pin each output and input is.
    int pin_count;
    BoardPin pins[SETUP_PINS_MAX];
    // On GPIO, output or input i is line lines[i] of the chip. No output has an input's number, and
    // `config.inverted` has the outputs too.
    int line_count;
    unsigned lines[32];
    PinSet pulled_up, pulled_down;
} DeviceSetup;

// Returns the setup of the wiring's device with this index.
DeviceSetup requests_device_setup(const Wiring *wiring, int device);
