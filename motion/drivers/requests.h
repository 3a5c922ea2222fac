// Translates a rig's wiring into the configuration that a board is sent.
#pragma once

#include "motion/drivers/driver.h"
#include "motion/firmware/protocol.h"

// One device's pins, as the protocol numbers them.
typedef struct {
    BoardConfig config;
    PinSet start, signals[SIGNAL_COUNT]; // the start button, and the lamps and buzzer
    // On GPIO, the protocol's pin i is line lines[i] of the chip.
    int line_count;
    unsigned lines[32];
} DeviceSetup;

// Returns the setup of the wiring's device with this index.
DeviceSetup requests_device_setup(const Wiring *wiring, int device);
