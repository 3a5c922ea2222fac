// The data of a scan plan: the stops at which the cameras take their pictures.
#pragma once

#include "motion/action.h"

enum { SCAN_STOPS_MAX = 32 };

// One state of the rig in which the cameras take their pictures.
typedef struct {
    Plan approach; // from the stop before; empty if the cameras can look at once
    RigState state;
} ScanStop;

typedef struct {
    int count;
    ScanStop stops[SCAN_STOPS_MAX];
    ScanStop end; // where the scan leaves the rig; only a sketch may need commands to get there
} ScanPlan;
