// The motors of a rig file that describes none. They exist only in plans and on the twin.
#pragma once

#include "common/rig/keys/drafts.h"

// Gives each joint a motor with the stops and the acceleration of [slide] or [turn], and with no
// top speed. For a rig that has motors, it only refuses those keys.
bool ideal_motors_complete(RigDraft *draft, Error *error);
// Sets those motors' speeds from the rig's finished times. It leaves real motors alone.
void ideal_motors_set_speeds(Rig *rig);
