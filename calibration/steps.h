// The steps of calibration, for calibration.c to run. Each changes the calibrator's rig, adds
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
// Returns why the overlap step cannot run with these options, or NULL if it can. The text is
// static.
const char *overlap_step_obstacle(const Calibrator *calibrator);
// Widens the tolerances until their ceilings or a fault. It takes several motions, so it is given
// the robot at rest, and a calibrator with no motion.
bool overlap_step_run(const Calibrator *calibrator, Robot *robot, json_t *report, Error *error);
