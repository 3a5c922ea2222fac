// Calibration as a whole: its steps in order, what stands in their way, and saving after each.
#pragma once

#include "calibration/calibrator.h"
#include "calibration/rig_calibration.h"

typedef struct {
    Robot *robot; // which has the calibration's rig
    RigCalibration *calibration;
    const char *step; // the one step to run, in any case; NULL for all but overlap
    bool has_ideal_motors; // it is a twin with no flaws
    // Is called, with the options' context, before each step that needs a homed robot.
    bool (*before_homed_step)(void *context, Error *error);
    CalibrationOptions options;
} CalibrationRequest;

// Runs one step, or all those that can run, and saves after each. Returns false at the first that
// fails, whose changes are taken back.
bool calibration_run(const CalibrationRequest *request, Error *error);
