// The interface of a port: a stream of bytes to and from a device.
#pragma once

#include "common/base/error.h"

#include <stddef.h>
#include <stdint.h>

// Neither `read` nor `write` blocks.
typedef struct Port Port;
struct Port {
    // Reads the bytes that have arrived. Returns how many, or -1 with the error set.
    int (*read)(Port *port, uint8_t *bytes, size_t room, Error *error);
    // Sends bytes. What does not fit is lost, as it could be on the wire.
    bool (*write)(Port *port, const uint8_t *bytes, size_t count, Error *error);
    // Closes the port, and frees it.
    void (*free)(Port *port);
    // Returns whether the port's own thread has run lately. NULL for a port that has none.
    bool (*is_alive)(Port *port);
    // Switches a scan light that is on none of the device's pins. NULL for a port that has none.
    void (*switch_light)(Port *port, bool is_on);
    int64_t byte_ns; // the time of one byte on the wire
    char name[192];
};
