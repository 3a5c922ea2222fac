// The wiring of a rig whose robot keeps its own sketch.
#pragma once

#include "common/rig/keys/drafts.h"

// Adds the sketch to the rig's devices if it has a port, and puts every joint on it. It takes the
// place of the motors' sections and of the times that follow from them.
bool sketch_wiring_complete(RigDraft *draft, Error *error);
