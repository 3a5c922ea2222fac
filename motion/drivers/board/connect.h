// Motor boards on serial ports, as a kind of device.
#pragma once

#include "motion/drivers/device.h"
#include "motion/drivers/link/port.h"

extern const DeviceDriver BOARD_DRIVER;

// Finds the request's devices among ports that are open, in any order, and gives each its pins. It
// takes the ports over, also after a failure. It sets `devices` as DeviceDriver's `open` does.
bool board_devices_connect(const DeviceRequest *request, Port **ports, int count,
                           Device *devices[DEVICES_MAX], Error *error);
