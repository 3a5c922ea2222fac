// A rig's tolerances as one list, for the steps that change them.
#pragma once

#include "common/rig/kinematics.h"

// In the order in which they are calibrated.
typedef enum { TOLERANCE_REVERSE, TOLERANCE_TURN, TOLERANCE_SLIDE, TOLERANCE_COUNT } ToleranceKind;

typedef struct {
    int hundredths[TOLERANCE_COUNT]; // of a degree, or for slides of a percent
} Tolerances;

// Returns the rig's tolerances.
static inline Tolerances tolerances_of(const Kinematics *kinematics)
{
    return (Tolerances){{[TOLERANCE_REVERSE] = kinematics->reverse_tolerance_hundredths,
                         [TOLERANCE_TURN] = kinematics->turn_tolerance_hundredths,
                         [TOLERANCE_SLIDE] = kinematics->slide_tolerance_hundredths}};
}

// Gives the rig these tolerances. A planner that was made for it is then out of date.
static inline void tolerances_apply(const Tolerances *tolerances, Kinematics *kinematics)
{
    kinematics->reverse_tolerance_hundredths = tolerances->hundredths[TOLERANCE_REVERSE];
    kinematics->turn_tolerance_hundredths = tolerances->hundredths[TOLERANCE_TURN];
    kinematics->slide_tolerance_hundredths = tolerances->hundredths[TOLERANCE_SLIDE];
}
