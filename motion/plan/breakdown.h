// Where a plan's time goes, and what faster parts would save.
#pragma once

#include "motion/plan/planner.h"

typedef enum {
    ACTIVITY_TURNING, // layers
    ACTIVITY_ROTATING, // the whole cube, or flipping it
    ACTIVITY_SLIDING,
    ACTIVITY_UNWINDING, // a wrist that has let go
    ACTIVITY_WAITING, // settling, wiggling and squaring
    ACTIVITY_COUNT
} Activity;

// The first two take half their time, and the last none.
typedef enum { UPGRADE_WRISTS, UPGRADE_SLIDES, UPGRADE_WAITS, UPGRADE_COUNT } Upgrade;

typedef struct {
    int total_ms, groups;
    int ms[ACTIVITY_COUNT]; // these add up to the total
    int saved_ms[UPGRADE_COUNT]; // with the moves planned afresh
} Breakdown;

const char *breakdown_activity_name(Activity activity);
const char *breakdown_upgrade_name(Upgrade upgrade);
// What a group, which starts at this pose, is mainly for.
Activity activity_of(const Kinematics *kinematics, const Pose *pose, const Group *group);
// From the starting pose.
bool breakdown_make(const Planner *planner, const Turn *turns, int count, Breakdown *breakdown,
                    Error *error);
