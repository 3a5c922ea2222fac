// A copy of the rig file whose devices were opened last. After a crash it says which pins to
// switch off, whatever has become of the file itself.
#pragma once

#include "common/base/error.h"

bool last_rig_save(const char *folder, const char *text, Error *error);
// Sets `found` if there is such a rig. It fails while a program has the robot.
bool last_rig_disable(bool *found, Error *error);
