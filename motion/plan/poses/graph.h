// The pose graph of a rig. Its nodes are the poses that plans pass through, and each edge is a
// motion, usually one group, that leads safely from one pose to another.
#pragma once

#include "motion/mechanisms/mechanism.h"

enum { POSES_MAX = 640 };

// One motion from a pose to a pose.
typedef struct {
    uint16_t from, to; // indexes into the graph's poses
    int ms; // with its settling
    Effect effect;
    int8_t quarters[ARM_COUNT]; // by which each wrist turns
    bool is_detour; // several groups; see mechanism_detour
} PoseEdge;

// To keep the graph finite, a wrist that turns without limit is always at 0 in its poses, or at 0
// or 1 if it matters whether its fork is upright or sideways.
typedef struct {
    const Kinematics *kinematics;
    int pose_count;
    Pose poses[POSES_MAX];
    size_t edge_count, capacity;
    PoseEdge *edges; // in the order of the poses that they start from
    size_t first_edge[POSES_MAX + 1]; // of each pose; the next pose's is the end
} PoseGraph;

// Builds the rig's graph in a zeroed struct. Fails if the rig cannot start, or has too many poses.
// The kinematics must outlive the graph. Call graph_release, also after a failure.
bool graph_init(PoseGraph *graph, const Kinematics *kinematics, Error *error);
// Frees the graph's edges.
void graph_release(PoseGraph *graph);
// Returns the index of this pose in the graph, or -1 if the graph does not have it.
int graph_find(const PoseGraph *graph, const Pose *pose);
// Appends the edge's groups to a plan, and moves `pose` to where they end.
bool graph_take(const PoseGraph *graph, const PoseEdge *edge, Pose *pose, Plan *plan, Error *error);
