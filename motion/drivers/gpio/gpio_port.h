// The host's own GPIO pins and PWM channels, behind a Port that answers as a board with id 0.
#pragma once

#include "common/rig/wiring.h"
#include "motion/drivers/link/port.h"

// Takes the device's lines and PWM channels, and starts the stepping thread. Nothing moves. Returns
// a Port that the caller frees with its `free`, or NULL.
Port *gpio_port_open(const Wiring *wiring, int device, Error *error);
// Makes every output of the device inactive, and leaves the servos alone. Fails if the lines are in
// use.
bool gpio_port_disable(const Wiring *wiring, int device, Error *error);
