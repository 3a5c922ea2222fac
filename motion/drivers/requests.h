// Translates a rig's wiring, and a driver's groups, into the requests of the board protocol.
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
// Returns the part of a group that is this device's, timed in ticks of the device's own clock.
// `from` is where every joint is before the group.
BoardGroup requests_board_group(const Wiring *wiring, int device, const Batch *group,
                                const int32_t *from, double ns_per_tick);
