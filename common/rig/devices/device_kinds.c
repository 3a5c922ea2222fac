// The rows of the table of the kinds of device.
#include "common/rig/devices/device_kinds.h"

#define KIND_OF_ROW(name, ...) {__VA_ARGS__},
const DeviceKind DEVICE_KIND_ROWS[] = {DEVICE_KINDS(KIND_OF_ROW){0}};
