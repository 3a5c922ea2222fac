// The [arm R] and [arm all] sections of a rig file.
#pragma once

#include "common/base/io/ini_file.h"
#include "common/rig/keys/drafts.h"

// Marks every key of the zeroed [arm] sections as not given.
void arm_section_clear(ArmsDraft *draft);
// Reads an entry of an [arm] section. Fails as entry_read does.
bool arm_section_read(ArmsDraft *draft, const IniEntry *entry, Error *error);
// Fills in the mechanism and the arms, for the cube of `kinematics->size`. Fails if their keys do
// not fit together.
bool arm_section_complete(Kinematics *kinematics, ArmsDraft *draft, Error *error);
