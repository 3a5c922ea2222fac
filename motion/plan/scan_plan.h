// The scan moves: a quick tour of stances in which the cameras together see every sticker.
#pragma once

#include "motion/plan/poses/routes.h"

enum { SCAN_STOPS_MAX = 32 };

typedef struct {
    Plan approach; // from the stop before; empty if the cameras can look at once
    RigState state;
} ScanStop;

typedef struct {
    int count;
    ScanStop stops[SCAN_STOPS_MAX];
} ScanPlan;

// End it with scan_plan_release, also after a failure.
bool scan_plan_make(const Routes *routes, const RigCameras *cameras, const RigState *start, ScanPlan *tour,
               Error *error);
// The same for less: only the `wanted` stickers, if that is not NULL; and if it `infers`, it may
// leave out those that only one cube can have. Both do that where the cameras can see no more.
bool scan_plan_make_partial(const Routes *routes, const RigCameras *cameras, const RigState *start,
                   const bool *wanted, bool infers, ScanPlan *tour, Error *error);
void scan_plan_release(ScanPlan *tour);

// Which sticker of the cube a camera sees at a place in the rig's frame, or -1 if it sees none.
int scan_plan_sticker_seen(const Kinematics *kinematics, const RigCamera *camera, const RigState *state,
                      int place);
