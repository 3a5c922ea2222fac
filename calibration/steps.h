// The five steps of calibration, for calibration.c to run. Each changes the calibrator's rig, adds
// what it found to `report`, and returns false if it fails or is stopped.
#pragma once

#include "calibration/calibrator.h"

// Finds the motors' directions, steps, offsets, backlash and depths, with a person who nudges them.
bool motor_step_run(const Calibrator *calibrator, json_t *report, Error *error);
// Sets each camera's exposure and focus, and finds its stickers and what the fingers hide.
bool camera_step_run(const Calibrator *calibrator, json_t *report, Error *error);
// Learns how each colour looks at each place in the pictures.
bool colour_step_run(const Calibrator *calibrator, json_t *report, Error *error);
// Finds how fast each motor can go.
bool speed_step_run(const Calibrator *calibrator, json_t *report, Error *error);
// Measures how long each camera's picture takes to settle after a motion at full speed.
bool settling_step_run(const Calibrator *calibrator, json_t *report, Error *error);
