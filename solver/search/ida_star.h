// IDA* (iterative-deepening A*), the search that all stages share.
//
// One iteration searches depth first for all solutions of one length, and drops every node whose
// distance in the pruning table is more than the moves that are left. The table never
// overestimates, so no solution is lost. The next iteration is one move deeper. An iteration can
// pause and go on later, so that a thread can change to another candidate.
#pragma once

#include "solver/search/candidate.h"
#include "solver/tables/table_set.h"
#include "solver/vector/kernels.h"

// A longer phase 5 mostly costs more to find than another solution of phase 4 does.
enum { PHASE5_LENGTH_MAX = 10 };

// One thread's search of one candidate, and the callbacks that get what it finds.
typedef struct IdaSearch IdaSearch;
struct IdaSearch {
    const Tables *tables;
    const Kernels *kernels;
    const Cube *cube; // as given, with colours named after their home faces
    SearchCandidate *candidate; // NULL while the first candidates are made
    int64_t nodes; // the work done so far
    const MoveCosts *costs;
    bool has_solution; // the search has one
    int waiting; // candidates of stage 3
    int bound; // the highest cost of a whole solution that is still of interest
    void (*on_candidate)(IdaSearch *ida,
                         const SearchCandidate *candidate); // must copy a candidate to keep it
    void (*on_solution)(IdaSearch *ida, const MovePath *solution);
    void *context;
};

// A stage's main pruning table, and the kernels that make its nodes.
typedef struct {
    const Expander *expander;
    const uint8_t *distances; // packed
    size_t row_bytes;
    TableCell goal;
} StageTables;

// The nodes of one depth that are being searched side by side.
typedef struct NodeBatch NodeBatch;

// All that IDA* needs to know of a stage.
typedef struct {
    MoveMask moves;
    MoveMask last_moves; // ending with any other, the goal would have been met a move sooner
    bool can_avoid_moves; // the stage does without the moves that the MoveCosts say to avoid
    StageTables (*stage_tables)(const IdaSearch *ida);
    // Gets the nodes of a batch that have reached the goal, at the candidate's full depth.
    void (*on_goals)(IdaSearch *ida, const NodeBatch *batch, const Node *nodes, int count);
} StageRules;

// Continues the candidate's present iteration for about this many nodes. Raises the candidate's
// depth if the iteration ends.
void ida_run(IdaSearch *ida, const StageRules *stage, int64_t nodes);
// Returns, for a candidate of stage 3, the longest phase 5 that could still be of interest.
int ida_phase5_limit(const IdaSearch *ida);
// Writes the moves from the candidate's root to a node of a batch.
void ida_trace_moves(const NodeBatch *batch, const Node *node, uint8_t *moves);
// Returns the whole path to a node at the candidate's full depth, on the cube as given.
MovePath ida_path_to(const IdaSearch *ida, const NodeBatch *batch, const Node *node);
// Returns a shortest path from a node to the goal of the stage's main pruning table.
MovePath ida_shortest_path(IdaSearch *ida, const StageRules *stage, Node node);
// Returns a node's distance in the stage's main pruning table. That table holds distances only
// modulo 3, so this function follows a shortest path to the goal and counts its moves.
uint8_t ida_distance(IdaSearch *ida, const StageRules *stage, Node node);
