// Finds out from a look's frames why it was refused. This takes much longer than reading them did,
// so it is for after the attempt.
#pragma once

#include "controller/captured_frames.h"
#include "vision/robot/observations.h"

// Adds the frames of the last look to empty observations, and resolves them as the robot did. Fails
// unless the reading is sure; `scan` then has the best guess, or a cube of size 0.
bool diagnosis_read_again(const CapturedFrames *frames, Observations *observations, Scan *scan,
                          Error *error);
// If a fault of some camera explains why the last look was refused, puts the camera, the fault and
// the next step before the error's message. `calibration` may be NULL.
void diagnosis_explain(const CapturedFrames *frames, const Rig *rig,
                       const VisionCalibration *calibration, Error *error);
