// A copy of the rig file whose devices were opened last. After a crash it says which pins to
// switch off, whatever has become of the file itself.
#pragma once

#include "common/base/error.h"

#include <stdint.h>

// Writes the rig file's text into the state folder, unless the copy there is the same.
bool last_rig_save(const char *folder, const char *text, Error *error);
// Returns the copy's text for free(), or NULL if there is none. Sets `since_ns` to the date from
// which no other rig has been opened.
char *last_rig_read(const char *folder, int64_t *since_ns);
// Switches off the last rig's stepper drivers, and sets `found` if there is such a rig. Sets
// `has_sketch` if its motors are a sketch's, which stay on. Sets `still_on` to the joints, as bits,
// whose drivers have no enable pin. Fails while a program has the robot.
bool last_rig_disable(bool *found, bool *has_sketch, unsigned *still_on, Error *error);
