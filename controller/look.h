// A look: one reading of the cube that the robot holds, from all the stops of a scan plan.
#pragma once

#include "controller/captured_frames.h"
#include "controller/controller.h"
#include "motion/plan/scan_plan.h"

// After an unsure look the scan plan is complete, and the robot can look again.
typedef enum { LOOK_SURE, LOOK_UNSURE, LOOK_FAILED } LookResult;

// Follows a scan plan, which must start from the controller's state, and gives the cube in its own
// frame. Stickers that are in doubt or weak are photographed again. Keeps the frames in `frames`,
// which may be NULL.
LookResult look_at_cube(Controller *controller, const ScanPlan *scan_plan, CapturedFrames *frames,
                        Scan *scan, Error *error);
// Fails if the scan's hidden centres were assumed, and it shows the `expected` cube but for them.
// The cube then lies another way up than in calibration. `expected` may be NULL.
bool look_check_way_up(const Scan *scan, const Cube *expected, Error *error);
// Makes the last look the controller's `scan_look`, which later looks do not replace.
void look_keep_as_scan(Controller *controller);
