// The planner's search: the quickest way for a rig to make a sequence of twists, or nearly that if
// the rig has many poses.
#pragma once

#include "motion/plan/search/twist_index.h"

// A node of the search: the moment just after an edge that twists.
typedef struct {
    int ms;
    RouteNode node;
    Symmetry before; // the cube's orientation at the start of that edge
    uint16_t level; // the number of the twist that the edge works on, from 1
    uint32_t previous; // the index of the path node before
    uint32_t edge; // its index in the graph
} PathNode;

// A range of path nodes at which the same turns have been made. None of them dominates another, and
// the quickest is first.
typedef struct {
    size_t first, count;
} Frontier;

typedef struct Approach Approach;

typedef struct {
    const TwistIndex *twists;
    bool is_exact; // no frontier is narrowed
    PathNode *nodes; // the first is the start, and the only one of level 0
    size_t count, capacity;
    Frontier last; // after every twist so far; it is empty if the rig cannot make them
    uint16_t level;
    size_t compacted_count; // of nodes, when those that lead nowhere were last dropped
    uint16_t (*index_of)[ROTATION_COUNT]; // of each route node in the frontier being built, from 1
    Approach *approaches; // from each frontier of a level, to each route node
} PathSearch;

// Searches from `start` through `count` twists. The quickest path ends at nodes[last.first], unless
// last.count is 0. Fails only if memory is short or the thread is cancelled. Call
// shortest_path_release, also after a failure.
bool shortest_path_search(PathSearch *search, const TwistIndex *index, RouteNode start,
                          const Twist *twists, int count, Error *error);
// Frees the search's nodes and tables.
void shortest_path_release(PathSearch *search);
