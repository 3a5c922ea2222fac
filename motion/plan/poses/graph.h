// The pose graph of a rig. Its nodes are the poses that plans pass through, and each edge is a
// motion, usually one group, that leads safely from one pose to another.
#pragma once

#include "motion/plan/poses/selection.h"

// One motion from a pose to a pose.
typedef struct {
    uint16_t from, to; // indexes into the graph's poses
    int ms; // with its settling
    Effect effect;
    int8_t quarters[ARM_COUNT]; // by which each wrist turns
    bool squares; // the cube; only set if the poses omit the squaring
    bool is_detour; // several groups; see mechanism_detour
} PoseEdge;

typedef struct {
    const Kinematics *kinematics;
    PoseSelection selection;
    int pose_count;
    const Pose *poses; // the selection's
    int setting_count;
    uint16_t setting_of[POSES_MAX]; // poses with the same slides have the same number here
    size_t edge_count, capacity;
    PoseEdge *edges; // in the order of the poses that they start from
    size_t first_edge[POSES_MAX + 1]; // of each pose; the next pose's is the end
} PoseGraph;

// Builds the rig's graph in a zeroed struct, with the poses that selection_make chooses, and fails
// as that does. The kinematics must outlive the graph. Call graph_release, also after a failure.
bool graph_init(PoseGraph *graph, const Kinematics *kinematics, int most_poses, Error *error);
// Frees the graph's edges.
void graph_release(PoseGraph *graph);
// Returns the index of this pose in the graph, or -1 if the graph does not have it.
int graph_find(const PoseGraph *graph, const Pose *pose);
// Appends the edge's groups to a plan, and moves `pose` to where they end.
bool graph_take(const PoseGraph *graph, const PoseEdge *edge, Pose *pose, Plan *plan, Error *error);
