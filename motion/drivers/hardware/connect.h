// The handshake with a rig's devices.
#pragma once

#include "motion/drivers/hardware/state.h"

// Finds which port is which device, and configures their pins. It takes the ports over, also after
// a failure: it frees those that are no device's, and leaves the others in the devices' links. The
// caller holds the lock.
bool connect_devices(Hardware *hardware, Port **ports, int count, Error *error);
