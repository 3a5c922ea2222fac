// The host's own pins as one more board, with id 0.
#pragma once

#include "common/rig/wiring.h"
#include "motion/drivers/link/port.h"

Port *gpio_port_open(const Wiring *wiring, int device, Error *error);
// Makes every output inactive, and leaves the servos alone.
bool gpio_port_disable(const Wiring *wiring, int device, Error *error);
