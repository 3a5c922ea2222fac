// The rows of the table of the kinds of device.
#include "common/rig/device_kinds.h"

#include <string.h>

#define KIND_OF_ROW(name, ...) {__VA_ARGS__},
const DeviceKind DEVICE_KIND_ROWS[] = {DEVICE_KINDS(KIND_OF_ROW){0}};

const DeviceKind *device_kind_named(const char *name)
{
    for (const DeviceKind *kind = DEVICE_KIND_ROWS; kind->name; kind++)
        if (strcmp(kind->name, name) == 0)
            return kind;
    return NULL;
}
