// The breakdown of a plan: where its time goes, and what faster parts would save.
#pragma once

#include "motion/plan/planner.h"

// What a stretch of a plan's time is spent on.
typedef enum {
    ACTIVITY_TURNING, // layers
    ACTIVITY_ROTATING, // the whole cube, or flipping it
    ACTIVITY_SLIDING,
    ACTIVITY_UNWINDING, // a wrist that has let go
    ACTIVITY_WAITING, // settling, wiggling and squaring
    ACTIVITY_COUNT
} Activity;

// A change to the rig: wrists twice as fast, slides twice as fast, or no waiting at all.
typedef enum { UPGRADE_WRISTS, UPGRADE_SLIDES, UPGRADE_WAITS, UPGRADE_COUNT } Upgrade;

typedef struct {
    int total_ms, groups;
    int ms[ACTIVITY_COUNT]; // these add up to the total
    int saved_ms[UPGRADE_COUNT]; // with the moves planned afresh
} Breakdown;

// Returns the activity's name, as users see it. The text is static.
const char *breakdown_activity_name(Activity activity);
// Returns the upgrade's name, as users see it. The text is static.
const char *breakdown_upgrade_name(Upgrade upgrade);
// Plans the turns from the starting pose, on this rig and on each upgraded one, and fills
// `breakdown`. There is nothing to free.
bool breakdown_make(const Planner *planner, const Turn *turns, int count, Breakdown *breakdown,
                    Error *error);
