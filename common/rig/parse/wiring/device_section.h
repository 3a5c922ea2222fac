// The sections of a rig file's devices, such as [gpio] and [board NAME].
#pragma once

#include "common/base/io/ini_file.h"
#include "common/rig/keys/drafts.h"

// Reads an entry of that kind of section, and adds the device if it is new. Fails as entry_read
// does, or if there are too many devices or two of one name.
bool device_section_read(Wiring *wiring, const DeviceKind *kind, const IniEntry *entry,
                         Error *error);
// Fills in the devices' defaults. Fails if a board has no port, or two have one id.
bool device_section_complete(Wiring *wiring, Error *error);
// Notes a section's heading, if it is that of the device which needs no keys: [gpio].
void device_section_note_heading(RigDraft *draft, const IniEntry *heading);
// Adds the device of a [gpio] that has no keys, if a motor is on it. Otherwise it is ignored, as
// any other empty section is.
bool device_section_add_empty(RigDraft *draft, Error *error);
