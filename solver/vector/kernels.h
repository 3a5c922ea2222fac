// The interface of the SIMD kernels: the search's inner loops, which make the children of a node.
// Their source is in loops/, and dispatch.h chooses an instruction set.
#pragma once

#include "solver/cost_tables/cost_tables.h"
#include "solver/pruning_tables/stage1/centres.h"
#include "solver/pruning_tables/stage2/faces.h"
#include "solver/pruning_tables/stage2/pairing.h"
#include "solver/pruning_tables/stage3/orientation.h"
#include "solver/pruning_tables/stage3/phase5.h"

// The limits within which a node must reach the goal.
typedef struct {
    int remaining; // moves to the stage's goal
    bool use_filters; // and test the wings before stage 1's last two moves
    int phase5_limit; // for the phase-5 filter: the most moves that phase 5 may take
} NodeLimits;

// Makes a node's children for the moves, in order, and returns how many. `children` must have room
// for MOVE_COUNT + 1. Where a move-pruning table covers the node, only children whose distance is
// below `remaining` are made, and they are complete. Otherwise each child has an `entry` in the
// pruning table, which is prefetched for the caller to read.
typedef int Expand(const Tables *tables, const Node *node, MoveMask moves, NodeLimits limits,
                   Node *children);
// Completes a child whose entry has been read, and prefetches what its own expansion needs.
typedef void Complete(const Tables *tables, const Node *node, NodeLimits limits, Node *child);
// Returns the coordinates of phase 5, for pieces that have solved phase 4.
typedef Phase5State ReadPhase5(const Lanes *pieces);
// Writes where a move or a symmetry takes these cells of one row of the PairingTable. `least` is
// the row's least permutation, and `odd` is that permutation's parity.
typedef void MapPairings(const PairingTable *table, const uint8_t least[16], bool odd,
                         const PairingMap *map, const uint16_t *columns, int count, TableCell *to);

// A node of the search with cost tables.
typedef struct {
    Lanes pieces; // those of phase5_lanes
    AxialMask moves; // that are worth making, as `cell` sees them
    TableCell cell; // in the OrientationTable
    uint8_t symmetry; // takes the cube to the position that `cell` stands for
    uint8_t view; // of that position
    uint8_t remaining; // the cost at which the goal must be reached; 0 only at the goal
    uint8_t move; // the axial move that led here, as the cube sees it; AXIAL_COUNT for none
    uint8_t parent; // the parent's index in the previous batch of nodes
} CostNode;

// Such nodes are looked up at least COST_WIDTH at a time, and batches are filled to as many.
enum {
    COST_WIDTH = 64,
    COST_CHILDREN_MAX = COST_WIDTH + AXIAL_COUNT,
    COST_BATCH_MAX = COST_WIDTH + COST_CHILDREN_MAX,
};

// Makes the children of nodes `first` to `end` - 1 that can reach the goal, in order, and returns
// how many. Those nodes must have fewer than COST_CHILDREN_MAX moves in all.
typedef int ExpandByCost(const Tables *tables, const CostTables *cost_tables, const CostNode *nodes,
                         int first, int end, CostNode *children);
// Writes the cost of phase 5, or COST_BEYOND, for `count` nodes at phase 4's goal. `chosen` has
// their indices, and `view` is that of their cubes.
typedef void PricePhase5(const CostTables *cost_tables, int view, const CostNode *nodes,
                         const uint8_t *chosen, int count, uint8_t *costs);

// The two kernels of one stage. Completing a child is kept apart because most are pruned first.
typedef struct {
    Expand *expand;
    Complete *complete;
} Expander;

// All the kernels, compiled for one instruction set.
typedef struct {
    const char *name;
    Expander centres; // stage 1
    Expander pairing; // stage 2; a node's `second_cell` is in the FaceTable
    Expander orientation; // phase 4; a node's pieces are those of phase5_lanes
    ReadPhase5 *read_phase5;
    ExpandByCost *expand_by_cost;
    PricePhase5 *price_phase5;
    MapPairings *map_pairings;
} Kernels;
