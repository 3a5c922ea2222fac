// The quickest way from every pose to every pose and orientation, turning only the whole cube.
#pragma once

#include "motion/plan/poses/graph.h"

enum { ROUTE_NONE = 1 << 28 }; // longer than any way

typedef struct {
    uint16_t pose;
    Symmetry orientation;
} RouteNode;

typedef struct {
    int ms;
    RouteNode place;
} Arrival;

typedef struct {
    PoseGraph graph;
    Symmetry then[ROTATION_COUNT][ROTATION_COUNT];
    Symmetry between[ROTATION_COUNT]
                    [ROTATION_COUNT]; // the rotation from one orientation to another
    int (*ms)[ROTATION_COUNT]; // by the first pose and the last, and then by the rotation
} Routes;

// It starts zeroed. End it with routes_release, also after a failure.
bool routes_init(Routes *routes, const Kinematics *kinematics, Error *error);
void routes_release(Routes *routes);

// Fails if the state is not at one of the graph's poses, as those that plans leave are.
bool routes_find_node(const Routes *routes, const RigState *state, RouteNode *place, Error *error);
// Each adds the groups to a plan, and moves the state along.
bool routes_follow(const Routes *routes, RouteNode to, RigState *state, Plan *plan, Error *error);
// To the quickest pose whose slides are as these, with the cube lying so.
bool routes_reach(const Routes *routes, const Pose *slides, Symmetry orientation, RigState *state,
                  Plan *plan, Error *error);

static inline int routes_ms(const Routes *routes, RouteNode from, RouteNode to)
{
    return routes->ms[from.pose * routes->graph.pose_count + to.pose]
                     [routes->between[from.orientation][to.orientation]];
}

// Whether `one` can be at the other's place as soon as it is, which makes that not worth following.
static inline bool routes_dominates(const Routes *routes, Arrival one, Arrival other)
{
    return one.ms + routes_ms(routes, one.place, other.place) <= other.ms;
}
