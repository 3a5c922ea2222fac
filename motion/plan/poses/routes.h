// The table of routes. A route is the quickest way from one pose and orientation of the cube to
// another that twists nothing: it only regrips the cube, rotates it, and turns wrists back.
#pragma once

#include "motion/plan/poses/graph.h"

enum { ROUTE_NONE = 1 << 28 }; // the time of a route that does not exist; longer than any other

// A RigState in short, with its pose as an index into the graph.
typedef struct {
    uint16_t pose;
    Symmetry orientation;
} RouteNode;

// A node, and when it is reached.
typedef struct {
    int ms;
    RouteNode node;
} Arrival;

typedef struct {
    PoseGraph graph;
    // symmetry_compose, as a table.
    Symmetry then[ROTATION_COUNT][ROTATION_COUNT];
    // The rotation from one orientation to another.
    Symmetry between[ROTATION_COUNT][ROTATION_COUNT];
    // Each route's time: by its first and last pose, and then by its rotation.
    int (*ms)[ROTATION_COUNT];
} Routes;

// Builds the rig's pose graph, as graph_init does, and its routes in a zeroed struct. The
// kinematics must outlive them. Call routes_release, also after a failure.
bool routes_init(Routes *routes, const Kinematics *kinematics, int most_poses, Error *error);
// Frees the graph and the table.
void routes_release(Routes *routes);

// Sets `node` to the state's node. Fails if the state's pose is not in the graph. The starting pose
// is, and so is every pose that a plan or entry_plan leaves.
bool routes_find_node(const Routes *routes, const RigState *state, RouteNode *node, Error *error);
// Sets `entry` to the node at which routes from this state begin, and to the time that it takes to
// get there. That is the state's own node, if it has one. Fails as entry_plan does.
bool routes_find_entry(const Routes *routes, RigState state, Arrival *entry, Error *error);
// Appends the route from `state` to `to` to a plan, and moves the state there. A route from a pose
// that is not in the graph begins with entry_plan's groups.
bool routes_follow(const Routes *routes, RouteNode to, RigState *state, Plan *plan, Error *error);
// Appends the quickest route to `to` that squares the cube on the way, and moves the state there.
// It is for graphs whose poses omit the squaring.
bool routes_follow_squaring(const Routes *routes, RouteNode to, RigState *state, Plan *plan,
                            Error *error);
// Appends the quickest route that ends with the slides as in `slides` and the cube in this
// orientation, wherever the wrists then are, and moves the state there.
bool routes_reach(const Routes *routes, const Pose *slides, Symmetry orientation, RigState *state,
                  Plan *plan, Error *error);

// Returns the time of the route between two nodes, or ROUTE_NONE.
static inline int routes_ms(const Routes *routes, RouteNode from, RouteNode to)
{
    return routes->ms[from.pose * routes->graph.pose_count + to.pose]
                     [routes->between[from.orientation][to.orientation]];
}

// Returns whether some route leads from one pose to another, with the cube in any orientation.
bool routes_connect(const Routes *routes, int from, int to);

// Returns whether `one` dominates `other`: a route from it reaches the other's node no later. Any
// plan that goes on from `other` could go on as quickly from `one`, so a search may drop `other`.
static inline bool routes_dominates(const Routes *routes, Arrival one, Arrival other)
{
    return one.ms + routes_ms(routes, one.node, other.node) <= other.ms;
}
