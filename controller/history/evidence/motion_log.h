// The `groups` of an attempt's record, read back as motion on its rig.
#pragma once

#include "common/rig/rig.h"
#include "motion/mechanisms/mechanism.h"

#include <jansson.h>

typedef struct {
    Group group;
    double at_ms, planned_ms, actual_ms;
    // These two are set by motion_log_check.
    Effect effect;
    bool squares;
} RecordedGroup;

typedef struct {
    const Kinematics *kinematics;
    Pose start; // at the start signal
    RecordedGroup *groups;
    size_t count;
} MotionLog;

// Reads a record's groups. A record does not say where earlier motion had left the wrists, so the
// start pose is one from which the rig can make all the groups, or else as many as possible.
// The rig must outlive the log. End it with motion_log_release, also after a failure.
bool motion_log_read(MotionLog *log, const json_t *record, const Kinematics *kinematics,
                     Error *error);
// Frees what motion_log_read has read.
void motion_log_release(MotionLog *log);
// Fails, naming the group, unless the interlock allows each group from rest, and the cube is
// squared as the rig requires. The functions below need its success.
bool motion_log_check(MotionLog *log, const Rig *rig, Error *error);

// Returns the index of the first group from `first` on that turns layers against each other, or
// the count of groups if none does.
size_t motion_log_next_twist(const MotionLog *log, size_t first);
// Returns how the groups from `first` to before `end` rotate the cube. None of them may twist it.
Symmetry motion_log_rotation(const MotionLog *log, size_t first, size_t end);
// Gives what those groups do to the cube, as turns in the rig's frame. A detour for a face that has
// no motor counts as the turn of that face. Fails if there are too many.
bool motion_log_moves(const MotionLog *log, size_t first, size_t end, Moves *moves, Error *error);
