// Reads one `key = value` line of a rig file.
#pragma once

#include "common/base/io/ini_file.h"
#include "common/rig/joints.h"
#include "common/rig/keys/key.h"

// Reads the entry into its key's field of `draft`. Fails if the section has no such key, if the key
// has been given already, or if the value is not of the key's type or is out of its bounds.
bool entry_read(const IniEntry *entry, const Section *section, void *draft, Error *error);
// Sets `arm` to the arm that a section such as [wrist R] names, or to ARM_COUNT for [wrist all].
// Fails if it names neither.
bool entry_section_arm(const IniEntry *entry, Arm *arm, Error *error);
