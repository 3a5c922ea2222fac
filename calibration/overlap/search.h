// The search for the widest tolerances that work. It only chooses the trials, and moves nothing.
//
// Each tolerance in turn climbs from 0 in small steps, up to its ceiling or its first fault. It
// never tries to find the limit more exactly, since every fault may harm the cube. A longer trial
// then confirms all the results together.
#pragma once

#include "calibration/tolerances.h"

typedef enum {
    STAGE_BASELINE, // with none of the tolerances that are sought
    STAGE_CLIMB,
    STAGE_CONFIRM,
    STAGE_DONE,
    STAGE_GIVEN_UP,
} OverlapStage;

typedef struct {
    OverlapStage stage;
    ToleranceKind kind; // that is climbing
    Tolerances ceilings; // below 0 for a tolerance that is not sought
    Tolerances best; // that have passed, less the margin after a fault
    Tolerances faults; // at which each one's climb had its fault; 0 if it had none
    int retreats; // after faults in the confirmation
} OverlapSearch;

// Returns a search that leaves each tolerance whose ceiling is below 0 as it is in `present`.
OverlapSearch overlap_search_start(const Tolerances *present, const Tolerances *ceilings);
// Returns the tolerances to try next. None that is sought is ever above its ceiling.
Tolerances overlap_search_next(const OverlapSearch *search);
// Notes that this trial has passed.
void overlap_search_pass(OverlapSearch *search);
// Notes that this trial has had a fault.
void overlap_search_fault(OverlapSearch *search);
