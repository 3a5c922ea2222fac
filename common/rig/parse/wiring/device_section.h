// The sections of a rig file's devices, such as [gpio] and [board NAME].
#pragma once

#include "common/base/io/ini_file.h"
#include "common/rig/wiring.h"

// Reads an entry of that kind of section, and adds the device if it is new. Fails as entry_read
// does, or if there are too many devices or two of one name.
bool device_section_read(Wiring *wiring, const DeviceKind *kind, const IniEntry *entry,
                         Error *error);
// Fills in the devices' defaults. Fails if a board has no port, or two have one id.
bool device_section_complete(Wiring *wiring, Error *error);
