// Tsai's six phases, merged into three stages. Each stage deepens many leads side by side, and
// every solution of a lead becomes a lead of the next stage.
#pragma once

#include "solver/search.h"
#include "solver/tables/set.h"

typedef enum {
    STAGE_SEPARATE, // phases 0 and 1
    STAGE_REDUCE, // phases 2 and 3
    STAGE_FINISH, // phases 4 and 5
    STAGE_COUNT,
} StageKind;

enum { STAGE_DEPTH_MAX = 20 };

typedef struct {
    int length;
    uint8_t moves[SOLUTION_MAX];
} Path;

typedef struct {
    StageKind stage;
    Path before; // on the cube as given
    int thirds; // the lead sees the cube's axis number `thirds` as its x axis
    bool inverted; // it solves the inverse of the cube
    Node root;
    Lanes pieces; // what the stage needs at its leaves
    MoveMask first_moves;
    int depth; // now being searched
    int paused_at; // the length of `path` where the walk stopped
    uint8_t path[STAGE_DEPTH_MAX];
} Lead;

// One thread's turn on one lead.
typedef struct Walk Walk;
struct Walk {
    const Tables *tables;
    const Kernels *kernels;
    const Cube *cube; // as given, with colours named after their home faces
    Lead *lead;
    int64_t nodes;
    int longest; // the longest whole solution that is still of interest
    void (*on_lead)(Walk *walk, const Lead *lead);
    void (*on_solution)(Walk *walk, const Path *solution);
    void *context;
};

typedef struct {
    MoveMask moves;
    MoveMask last_moves; // ending with any other, the goal would have been met a move sooner
    int (*expand)(const Walk *walk, const Node *node, MoveMask moves, int remaining,
                  Node *children);
    // A cell's distance, if it is within one of `guess`.
    int (*distance_near)(const Tables *tables, Cell cell, int guess);
    bool (*is_goal)(const Tables *tables, Cell cell);
    // The lead's path, of its full depth, has reached the goal.
    void (*on_goal)(Walk *walk);
} Stage;

extern const Stage STAGE_OF_SEPARATING, STAGE_OF_REDUCING, STAGE_OF_FINISHING;

// Each makes the leads of its stage for the cube that `before` leaves.
void separating_begin(Walk *walk, const Path *before);
// With `by_last_move`, only on axes for which the last move was needed.
void reducing_begin(Walk *walk, const Path *before, bool by_last_move);
void finishing_begin(Walk *walk, const Path *before);

// Searches on for about this many nodes. The lead's depth goes up when that depth is done.
void walk_run(Walk *walk, int64_t nodes);
// The exact distance of a node, found by stepping downhill.
uint8_t walk_measure(Walk *walk, const Stage *stage, Node node);
bool path_begins_with(const Path *path, const Path *prefix);
// The lead's moves so far on the cube as given, followed by `count` of its own.
Path lead_extend(const Lead *lead, const uint8_t *moves, int count);
// The last move of `before`, or MOVE_NONE, as a lead with this many thirds sees it.
int lead_last_move(const Path *before, int thirds);
// The cube as a lead with this many thirds sees it.
Cube lead_view(const Cube *cube, int thirds);
