// The poses that plans pass through, and the single groups that lead from one to another.
#pragma once

#include "motion/mechanisms/mechanism.h"

enum { POSES_MAX = 640 };

// A wrist that turns without limit is at 0 or, if its fork can clash, at 0 or 1.
typedef struct {
    uint16_t from, to;
    int ms; // with its settling
    Effect effect;
    int8_t quarters[ARM_COUNT]; // of each wrist
    bool is_detour; // several groups; see mechanism_detour
} PoseEdge;

// The rig must outlive it.
typedef struct {
    const Kinematics *kinematics;
    int pose_count;
    Pose poses[POSES_MAX];
    size_t edge_count, capacity;
    PoseEdge *edges; // in the order of the poses that they start from
    size_t first_edge[POSES_MAX + 1];
} PoseGraph;

// End it with graph_release, also after a failure.
bool graph_init(PoseGraph *graph, const Kinematics *kinematics, Error *error);
void graph_release(PoseGraph *graph);
// -1 if it is none of them.
int graph_find(const PoseGraph *graph, const Pose *pose);
// Adds a step's groups to a plan, and moves the pose along.
bool graph_take(const PoseGraph *graph, const PoseEdge *step, Pose *pose, Plan *plan, Error *error);
