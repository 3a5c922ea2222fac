// A Pololu Maestro servo controller, behind a Port that speaks the board protocol.
#pragma once

#include "common/base/clock.h"
#include "motion/drivers/link/port.h"

// Returns a Port that answers as the board with this id, and that the caller frees with its `free`,
// or NULL. It takes over `serial`, the Maestro's own port, also after a failure. The clock must
// outlive the Port.
Port *maestro_port_open(Port *serial, int id, const Clock *clock, Error *error);
