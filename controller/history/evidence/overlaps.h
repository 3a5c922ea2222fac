// How far the groups of a record may overlap. A record gives only their times, so this asks the
// interlock, group by group.
#pragma once

#include "controller/history/evidence/motion_log.h"
#include "motion/interlock/interlock.h"

// A log, as far as it has been followed. There is nothing to free.
typedef struct {
    const MotionLog *log;
    int speed_percent;
    Interlock interlock;
    Pose pose;
    size_t next; // the index of the next group
} Overlaps;

// Starts at the first group of a log that has passed motion_log_check. The log and the rig must
// outlive the result.
Overlaps overlaps_start(const MotionLog *log, const Rig *rig, int speed_percent);
// Returns how long before the groups ahead of it have settled the next group may start.
double overlaps_most_ms(const Overlaps *overlaps);
// Goes past the next group, which overlapped by so much. Fails if the interlock refuses that.
bool overlaps_pass(Overlaps *overlaps, double overlap_ms, Error *error);
