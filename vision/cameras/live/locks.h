// The controls that fix a camera's exposure, gain, white balance and focus.
#pragma once

#include "common/rig/rig.h"
#include "vision/cameras/live/shot.h"

// For the start: the frame rate, and the automatics whose choice is wanted.
Controls locks_opening(const RigCamera *settings);
// Turns every automatic off.
Controls locks_manual(void);
// The same, with the rig's values, and for the rest what the camera had `chosen`.
Controls locks_final(const RigCamera *settings, const ShotFacts *chosen);

bool locks_focus_is_moving(const ShotFacts *facts);
