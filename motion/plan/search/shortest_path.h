// The planner's shortest path, a level for each twist.
#pragma once

#include "motion/plan/planner.h"

enum { CUTS = SIZE_LARGEST - 1 };

// The moment just after a step that twists.
typedef struct {
    int ms;
    RouteNode place;
    Symmetry before; // how the cube lay for that step
    uint16_t level;
    uint32_t previous;
    uint32_t step;
} PathNode;

// A front is the nodes at which the same turns have been made. None of them is as quick by way of
// another, and the quickest is first.
typedef struct {
    size_t first, count;
} Front;

typedef struct Approach Approach;

typedef struct {
    const Planner *planner;
    PathNode *nodes; // the first is the start, and the only one of level 0
    size_t count, capacity;
    Front last; // after every twist so far; it is empty if the rig cannot make them
    uint16_t level;
    size_t weeded_count; // of nodes, when those that lead nowhere were last dropped
    uint16_t (*index_of)[ROTATION_COUNT]; // of each place in the front being gathered, from 1
    Approach *approaches; // for each front of a level, to each place
} Levels;

// The steps that make a twist, for one way that the cube lies.
typedef struct {
    const TwistEdge *first, *end;
    bool is_ahead; // its axis points to the rig's R, U or F side
} Fitting;

Fitting level_fitting_steps(const Planner *planner, Twist twist, Symmetry held);
int twist_key(Axis axis, const uint8_t quarters[CUTS]);

// Fails only if memory is short. End it with levels_release, also after a failure.
bool levels_search(Levels *levels, const Planner *planner, RouteNode start, const Twist *twists,
                   int count, Error *error);
void levels_release(Levels *levels);
