// The scan plan: a quick sequence of stops at which the cameras together see every sticker.
#pragma once

#include "motion/plan/poses/routes.h"
#include "motion/plan/scan_stops.h"

// Plans a scan of every sticker. Where the cameras cannot see them all, it settles for enough to
// infer the rest. Fails if they cannot see even that. Call scan_plan_release, also after a failure.
bool scan_plan_make(const Routes *routes, const RigCameras *cameras, const RigState *start,
                    ScanPlan *scan_plan, Error *error);
// Plans a scan as scan_plan_make does, but of fewer stickers. If `wanted` is not NULL, only those
// stickers need be seen. With `infers`, it leaves out stickers that follow from the others whenever
// that is quicker. Call scan_plan_release, also after a failure.
bool scan_plan_make_partial(const Routes *routes, const RigCameras *cameras, const RigState *start,
                            const bool *wanted, bool infers, ScanPlan *scan_plan, Error *error);
// Fails, with the reason and what to change, unless a scan can be planned from the starting pose.
bool scan_plan_check(const Routes *routes, const RigCameras *cameras, Error *error);
// Frees the plans of the stops, and leaves none.
void scan_plan_release(ScanPlan *scan_plan);

// Returns which sticker of the cube the camera sees at a place in the rig's frame, or -1 if that
// place is hidden from it.
int scan_plan_sticker_seen(const Kinematics *kinematics, const RigCamera *camera,
                           const RigState *state, int place);
