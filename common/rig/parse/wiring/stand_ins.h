// Stand-ins for what an unfinished rig file still lacks, so that its wiring can be tested.
#pragma once

#include "common/rig/keys/drafts.h"

// Gives each camera a face and hidden fingers, where the file says nothing of them.
void stand_ins_fill_cameras(CamerasDraft *cameras);
// Takes the joints that have no section out of the kinematics. The other motors get the speeds,
// steps and pulses that they lack, but never a pin.
void stand_ins_fill_motors(RigDraft *draft);
