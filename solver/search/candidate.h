// A candidate: a partial solution that waits for one stage of the search to extend it.
//
// The 4x4x4 is too large for one search. Tsai's method solves it in six phases, each of which uses
// only moves that keep what the earlier phases have reached. Here the phases are merged in pairs,
// into the three stages of stages/. The shortest solution of one stage seldom leads to the shortest
// total. So each stage searches many candidates side by side, by IDA* (ida_star.h), and every
// solution that it finds becomes a candidate of the next stage. scheduler/scheduler.h decides
// which candidate is searched next.
#pragma once

#include "solver/coordinates/node.h"
#include "solver/search/costs.h"

enum { STAGE_DEPTH_MAX = 20, PREMOVES_MAX = 4 };

typedef struct {
    StageKind stage;
    MovePath prefix; // the moves so far, on the cube as given
    int axis_rotation; // the candidate sees the cube's axis of this number as its x axis
    bool inverted; // the candidate solves the inverse of the cube
    Node root;
    uint64_t key; // equal for candidates that have the same work to do
    // Its solutions end with these moves, which its root has had in advance.
    uint8_t premove_count;
    uint8_t premoves[PREMOVES_MAX];
    bool has_variants; // the candidates with one more pre-move have been made
    int premove_cost;
    int cost; // of the prefix and the pre-moves
    MoveMask first_moves; // its search may begin only with these
    int depth; // of the present iteration of IDA*: moves, or with cost tables a cost
    int64_t nodes; // that stage 3 has spent on it
    int paused_at; // the length of `path`
    uint8_t path[STAGE_DEPTH_MAX]; // the moves to the node at which the iteration has paused
} SearchCandidate;

// Returns the candidate's prefix followed by `count` moves of its search, which are translated back
// to the cube as given.
MovePath candidate_extend_path(const SearchCandidate *candidate, const uint8_t *moves, int count);
// Writes the whole solution that these moves of stage 3 make, with the prefix and the pre-moves.
// Returns false if it is too long for a path.
bool candidate_complete_path(const SearchCandidate *candidate, const MovePath *moves,
                             MovePath *solution);
// Returns the key of a candidate for this cube. `variant` tells apart the candidates of one cube.
uint64_t candidate_key(const Cube *cube, StageKind stage, int variant);
