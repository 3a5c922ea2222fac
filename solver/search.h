// An anytime search for short solutions of one 4x4x4. It knows nothing of rigs.
#pragma once

#include "common/puzzle/cube.h"
#include "solver/tables.h"

enum { SOLUTION_MAX = 80 };

typedef struct {
    int length;
    Turn turns[SOLUTION_MAX]; // outer block turns, on the cube as it was given
    bool is_shortest; // proved so
    int64_t nodes; // searched so far
} Solution;

// Rough costs, in any unit, that steer which partial solutions are pursued first.
typedef struct {
    int new_axis;
    int same_axis; // a turn about the axis of the one before it
} MoveCosts;

typedef struct {
    int threads;
    int time_ms; // passed only until there is a first solution
    // If not 0 it replaces the time, and one thread runs, so that the result repeats exactly.
    int64_t nodes;
    MoveCosts costs; // zero counts moves
    // Ranks whole solutions, lowest first; NULL counts moves. It is called from any thread.
    int64_t (*score)(void *context, const Turn *turns, int count);
    void *score_context;
} SearchOptions;

typedef struct Search Search;

// The search runs in the background until its budget is spent. The tables must outlive it.
Search *search_start(const Tables *tables, const Cube *cube, const SearchOptions *options,
                     Error *error);
// The best so far, already replayed on the cube. False if there is none yet.
bool search_best(Search *search, Solution *solution);
// From now on every solution begins with these moves. False, with no change, unless the best so
// far begins with them.
bool search_commit(Search *search, const Turn *prefix, int count);
// Safe from any thread.
void search_cancel(Search *search);
// Waits for the end, but no longer than this. True if it has come.
bool search_wait(Search *search, int ms);
// Waits for the end, and gives the best.
bool search_finish(Search *search, Solution *solution, Error *error);
// Cancels it first.
void search_free(Search *search);

// Start, finish and free.
bool search_solve(const Tables *tables, const Cube *cube, const SearchOptions *options,
                  Solution *solution, Error *error);
