// The rig and its motion, in a board's terms.
#pragma once

#include "motion/drivers/driver.h"
#include "motion/firmware/protocol.h"

typedef struct {
    BoardConfig config;
    PinSet start, signals[SIGNAL_COUNT];
    // On GPIO, the protocol's pin i is line lines[i] of the chip.
    int line_count;
    unsigned lines[32];
} DeviceSetup;

DeviceSetup requests_device_setup(const Wiring *wiring, int device);
// The part of a group that is this device's. `from` is where every joint is before it.
BoardGroup requests_board_group(const Wiring *wiring, int device, const DriverGroup *group,
                           const int32_t *from, double ns_per_tick);
