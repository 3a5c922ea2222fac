// The times that a rig's motors need, which the planner must allow them.
#pragma once

#include "common/rig/keys/drafts.h"

// Raises each time that is UNSET or too quick to what the motors need, and sets the settling times
// and the handover margin. Fails if a motor is too slow, or if a wait that the file gives is too
// short. A rig without motors only gets 0 for the waits that are UNSET.
bool motor_times_apply(Kinematics *kinematics, const Wiring *wiring, const MarginLines *lines,
                       Error *error);
