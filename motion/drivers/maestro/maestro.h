// A Pololu Maestro servo controller as a kind of device.
#pragma once

#include "motion/drivers/device.h"
#include "motion/drivers/link/port.h"

// Returns the wiring's device with this index, which the caller frees with its `free`, or NULL. It
// takes over `serial`, the Maestro's command port, also after a failure. The wiring must outlive
// it.
Device *maestro_new(const Wiring *wiring, int device, Port *serial, Error *error);
