// Finds the greatest overlap that the interlock admits, by bisection. Like a plan's, it is a whole
// number of milliseconds at full speed.
#include "controller/history/evidence/overlaps.h"

#include "motion/timeline/compile.h"

#include <math.h>

Overlaps overlaps_start(const MotionLog *log, const Rig *rig, int speed_percent)
{
    return (Overlaps){.log = log,
                      .speed_percent = speed_percent,
                      .interlock = compile_interlock_at(rig, &log->start),
                      .pose = log->start};
}

static bool admit(const Overlaps *overlaps, Interlock *interlock, int overlap_ms, Error *error)
{
    Group group = overlaps->log->groups[overlaps->next].group;
    group.overlap_ms = overlap_ms;
    return compile_and_admit(interlock, &overlaps->pose, &group, overlaps->speed_percent, error);
}

// Groups start and end in their order, and none cuts short the pause of a squaring.
static int upper_bound_ms(const Overlaps *overlaps)
{
    if (!overlaps->next || !kinematics_has_tolerances(overlaps->log->kinematics))
        return 0;
    const RecordedGroup *next = &overlaps->log->groups[overlaps->next];
    if (next[-1].squares)
        return 0;
    return (int)fmin(group_ms(&next[-1].group), group_ms(&next->group));
}

double overlaps_most_ms(const Overlaps *overlaps)
{
    int admitted_ms = 0;
    int refused_ms = upper_bound_ms(overlaps) + 1;
    while (refused_ms - admitted_ms > 1) {
        const int tried_ms = (admitted_ms + refused_ms) / 2;
        Interlock trial = overlaps->interlock;
        Error ignored;
        if (admit(overlaps, &trial, tried_ms, &ignored))
            admitted_ms = tried_ms;
        else
            refused_ms = tried_ms;
    }
    return admitted_ms * 100.0 / overlaps->speed_percent;
}

bool overlaps_pass(Overlaps *overlaps, double overlap_ms, Error *error)
{
    static const double ROUNDING_MS = 0.01; // of a record's times
    const int planned_ms = (int)(fmax(0, overlap_ms) * overlaps->speed_percent / 100 + ROUNDING_MS);
    if (!admit(overlaps, &overlaps->interlock, planned_ms, error))
        return false;
    group_apply(&overlaps->log->groups[overlaps->next++].group, &overlaps->pose);
    return true;
}
