// The replanner, which keeps a plan of the best solution ready while the search goes on. It has a
// thread of its own, so taking the next part of the plan never waits for planning or for the
// search.
#pragma once

#include "controller/rig_score.h"

// The part of a solution that has been taken, and where it leaves the rig.
typedef struct {
    Solution solution; // the whole one that is planned now
    int taken; // how many of its turns
    RigState state;
} PlanProgress;

typedef struct Replanner Replanner;

// Returns a replanner for replanner_free, or NULL with the error set. The search must have a
// solution, from the score's first state. Both must outlive the replanner, and only it may commit
// moves. Without `has_thread` it does nothing between calls of replanner_update.
Replanner *replanner_new(Search *search, RigScore *score, bool has_thread, Error *error);
// Ends the thread, and frees the replanner, which may be NULL.
void replanner_free(Replanner *replanner);

// Commits the search to the turns that have been taken, and plans its best solution if that is new.
// A quicker plan replaces the present one. It does nothing if a thread does this work.
void replanner_update(Replanner *replanner);
// Waits at most `ms` for the first plan, and sets `is_ready`. Fails if there will be none.
bool replanner_wait(Replanner *replanner, int ms, bool *is_ready, Error *error);
// Returns how far the present plan has been taken. The first plan must be ready.
PlanProgress replanner_progress(Replanner *replanner);
// Takes the next run of turns about one axis, if any is left, and appends its groups to `plan`.
// Those turns can no longer change. Fails only if memory is short.
bool replanner_take(Replanner *replanner, Plan *plan, Error *error);
