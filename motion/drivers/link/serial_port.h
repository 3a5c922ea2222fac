// A serial port as a Port.
#pragma once

#include "motion/drivers/link/port.h"

// Opens the port at the board protocol's speed, which resets an Uno. Returns a Port that the caller
// frees with its `free`, or NULL.
Port *serial_port_open(const char *path, Error *error);
