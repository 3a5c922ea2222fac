// Reads the cube that the robot holds.
#pragma once

#include "controller/captured_frames.h"
#include "controller/controller.h"
#include "motion/plan/scan_plan.h"

// After an unsure sight the tour is complete, and the robot can look again.
typedef enum { LOOK_SURE, LOOK_UNSURE, LOOK_FAILED } LookResult;

// The tour must start from the robot's stance. The cube is given in its own frame. Stickers in
// doubt are photographed again. `album` may be NULL.
LookResult look_at_cube(Controller *controller, const ScanPlan *tour, CapturedFrames *album, Scan *scan, Error *error);
