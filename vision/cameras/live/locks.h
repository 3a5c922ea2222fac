// Locks: the controls that fix a camera's exposure, gain, white balance and focus.
#pragma once

#include "common/rig/rig.h"
#include "vision/cameras/live/request.h"

// Returns the controls to start with: the frame rate, and the automatic modes whose choice is
// wanted.
Controls locks_opening(const RigCamera *settings);
// Returns the controls that turn every automatic mode off.
Controls locks_manual(void);
// Returns locks_manual with the values to hold: the rig's, and for the rest what the camera had
// `chosen`.
Controls locks_final(const RigCamera *settings, const FrameMetadata *chosen);

// Returns whether a frame's metadata says that the autofocus is still searching.
bool locks_focus_is_moving(const FrameMetadata *metadata);
