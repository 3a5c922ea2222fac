// A quick estimate of the planner's time, with which the solver prices its solutions.
#pragma once

#include "motion/plan/search/beam.h"
#include "motion/plan/search/twist_index.h"

// How a twist may be made.
typedef enum { MADE_BY_ONE_EDGE, MADE_BY_ANY_EDGES, TWIST_MAKING_COUNT } TwistMaking;

typedef struct {
    const TwistIndex *twists;
    // The cache of each twist's outcomes: by the pose, and then by making, face and twist.
    _Atomic(Beam *) (*outcomes)[TWIST_MAKING_COUNT * FACE_COUNT * TWISTS_OF_AXIS];
} Estimator;

// Starts an estimator with an empty cache. The index must outlive it. Fails only if memory is
// short.
bool estimate_init(Estimator *estimator, const TwistIndex *twists, Error *error);
// Frees the cache. The estimator may also be zeroed.
void estimate_release(Estimator *estimator);
// Returns the time of some way to make these twists from `start`, with the last one's settling, or
// ROUTE_NONE if it found none. Safe from any thread.
int estimate_ms(const Estimator *estimator, RouteNode start, const Twist *twists, int count);
