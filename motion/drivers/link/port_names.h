// The names of serial ports. Nothing here opens a port, since that resets many devices.
// `root` is the folder that holds dev and sys: "" on a real machine.
#pragma once

#include "common/rig/wiring.h"

#include <glob.h>
#include <limits.h>

// A USB serial device that is plugged in.
typedef struct {
    char node[PATH_MAX]; // such as /dev/ttyUSB0, which depends on the order of plugging in
    // For a rig file: by-id if no other device can have that name, else by-path.
    char name[PATH_MAX];
    char product[128]; // what it calls itself
    bool shares_id; // another one that is plugged in has the same by-id name
} UsbPort;

// Calls `found` for each USB serial device, and returns how many there are.
int port_names_list(const char *root, void (*found)(void *context, const UsbPort *port),
                    void *context);
// Finds the ports that a board's `port` key names. It refuses a name that leaves the choice of
// device to chance. The caller passes `paths` to globfree, also after a failure.
bool port_names_find(const char *root, const RigDevice *device, glob_t *paths, Error *error);
// Returns whether `path`, with its links followed, is this device.
bool port_names_lead_to(const char *path, const UsbPort *port);
