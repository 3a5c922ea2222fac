// An index of the pose graph's edges by the twist that they make.
//
// A cut is the plane between two neighbouring layers. A twist says by how many quarters each cut of
// one axis turns. It does not say which side of a cut moves, so the planner is free to choose.
#pragma once

#include "motion/plan/poses/routes.h"

enum {
    CUTS = SIZE_LARGEST - 1,
    TWISTS_OF_AXIS = 1 << 2 * CUTS, // four amounts for each cut
    TWIST_KEYS = AXIS_COUNT * TWISTS_OF_AXIS,
};

// What the searches need of an edge that twists the cube.
typedef struct {
    uint16_t from, to;
    Symmetry rotation[2]; // of the layer on the R, U or F side, and of the one opposite
    int ms;
    uint32_t edge; // its index in the graph
} TwistEdge;

typedef struct {
    const Routes *routes;
    TwistEdge *edges; // sorted by the key of their twist, in the rig's frame
    size_t first[TWIST_KEYS + 1]; // of the edges with each key
    bool splits_turns; // some wrist has a range, and so may have to make one turn in two parts
    Face faces[ROTATION_COUNT][AXIS_COUNT]; // where each orientation has the R, U and F faces
} TwistIndex;

// The edges that make one twist while the cube is in one orientation.
typedef struct {
    const TwistEdge *first, *end;
    bool is_ahead; // the twist's axis points to the rig's R, U or F side; indexes their `rotation`
} TwistEdges;

// Builds the index in a zeroed struct. The routes must outlive it. Fails only if memory is short.
bool twist_index_init(TwistIndex *index, const Routes *routes, Error *error);
// Frees the index's edges.
void twist_index_release(TwistIndex *index);
// Returns the edges that make a twist, given in the cube's frame. The index keeps them.
TwistEdges twist_index_find(const TwistIndex *index, Twist twist, Symmetry orientation);
// Returns a twist's number, below TWIST_KEYS. Those about AXIS_X are below TWISTS_OF_AXIS.
static inline int twist_index_key(Axis axis, const uint8_t quarters[CUTS])
{
    int key = (int)axis;
    for (int cut = 0; cut < CUTS; cut++)
        key = 4 * key + quarters[cut];
    return key;
}
