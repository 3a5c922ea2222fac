// A stream of bytes to and from something that speaks the board protocol.
#pragma once

#include "common/base/error.h"

#include <stddef.h>
#include <stdint.h>

// Neither call blocks.
typedef struct Port Port;
struct Port {
    // Returns how many, or -1 with the error set.
    int (*read)(Port *port, uint8_t *bytes, size_t room, Error *error);
    // What does not fit is lost, as it could be on the wire.
    bool (*write)(Port *port, const uint8_t *bytes, size_t count, Error *error);
    void (*free)(Port *port);
    bool (*is_alive)(Port *port); // for a port with a thread of its own; else NULL
    int64_t byte_ns; // on the wire
    char name[192];
};

Port *serial_port_open(const char *path, Error *error);
