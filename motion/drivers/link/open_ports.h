// Opens the serial ports that a rig's devices name, each only once. Several boards may name the
// same ports, and one port may have several names.
#pragma once

#include "common/rig/wiring.h"
#include "motion/drivers/link/port.h"

#include <limits.h>

enum { PORTS_MAX = 16 };

// The ports that have been opened so far. It starts zeroed, and owns none of them.
typedef struct OpenPorts OpenPorts;
struct OpenPorts {
    int count;
    char paths[PORTS_MAX][PATH_MAX]; // with links resolved
};

// Opens the ports that the device names, but for those that are open already, and appends them to
// the `*count` in `ports`. The caller frees those, also after a failure.
bool open_ports_take(OpenPorts *open, const RigDevice *device, Port *ports[PORTS_MAX], int *count,
                     Error *error);
