// A serial port as a Port.
#pragma once

#include "motion/drivers/link/port.h"

// Opens the port at the board protocol's speed, which resets an Uno. Returns a Port that the caller
// frees with its `free`, or NULL.
Port *serial_port_open(const char *path, Error *error);
// Sets the speed of a port from serial_port_open. Without `resets`, closing the port leaves its DTR
// line up, so that the next opening does not reset an Arduino.
bool serial_port_adapt(Port *port, int baud, bool resets, Error *error);
