// The scan of a robot that keeps its own sketch: the commands round it, and any poses that its rig
// file lists.
#pragma once

#include "common/rig/cameras/camera_settings.h"
#include "motion/plan/scan_stops.h"

// Fills an empty scan plan with the rig's listed poses. Call scan_plan_release, also after a
// failure.
bool scan_poses_plan(const Kinematics *kinematics, const RigState *start, ScanPlan *scan_plan,
                     Error *error);
// Puts the sketch's before_scan at the start of a scan plan, and its after_scan at the end. It does
// nothing on a rig that has neither.
bool scan_poses_enclose(const Kinematics *kinematics, const RigState *start, ScanPlan *scan_plan,
                        Error *error);
