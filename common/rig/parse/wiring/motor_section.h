// The [wrist ARM] and [slide ARM] sections of a rig file.
#pragma once

#include "common/base/io/ini_file.h"
#include "common/rig/keys/drafts.h"
#include "common/rig/keys/key.h"

// Marks every key of the zeroed motor sections as not given.
void motor_section_clear(MotorsDraft *drafts);
// Reads an entry of WRIST_SECTION or SLIDE_SECTION. Fails as entry_read does.
bool motor_section_read(MotorsDraft *drafts, const Section *section, const IniEntry *entry,
                        Error *error);
// Fills in the motors of `wiring`, whose devices have been read. `file_size` is the size of the
// cube that the file's numbers are for. Fails if the motors do not fit the joints or the devices.
bool motor_section_complete(Wiring *wiring, MotorsDraft *drafts, const Kinematics *kinematics,
                            int file_size, Error *error);
