// An anytime search for short solutions of one cube. It knows nothing of rigs.
#pragma once

#include "common/puzzle/cube.h"
#include "solver/search/costs.h"
#include "solver/tables.h"

typedef struct {
    int length;
    Turn turns[SOLUTION_MAX]; // outer block turns, on the cube as it was given
    bool is_shortest; // proved so
    int64_t nodes; // made or expanded so far
} Solution;

typedef struct {
    int threads;
    int time_ms; // passed only until there is a first solution
    // If not 0 it replaces the time, and one thread runs, so that the result repeats exactly.
    int64_t nodes;
    bool goes_on; // past its time until it is cancelled, or past its nodes when it is given more
    Score *score; // NULL counts moves
    const MoveCosts *costs; // learnt from the score, if there is one
    void *score_context;
} SearchOptions;

typedef struct Search Search;

// The search runs in the background until its budget is spent. The tables must have the cube's,
// and outlive it. A 2x2x2 gets the best of its shortest solutions at once. The search fails if
// the calling thread is cancelled, so that thread's token must outlive it too.
Search *search_start(const Tables *tables, const Cube *cube, const SearchOptions *options,
                     Error *error);
// The best so far, already replayed on the cube. False if there is none yet.
bool search_best(Search *search, Solution *solution);
// From now on every solution begins with these moves. False, with no change, unless the best so
// far begins with them.
bool search_commit(Search *search, const Turn *prefix, int count);
// Safe from any thread.
void search_cancel(Search *search);
// For a search with a budget of nodes that goes on.
void search_allow(Search *search, int64_t more_nodes);
// Waits until the budget is spent or the search ends, but no longer than this. True if so.
bool search_wait(Search *search, int ms);
// Waits for the end, and gives the best.
bool search_finish(Search *search, Solution *solution, Error *error);
// Cancels it first.
void search_free(Search *search);

// Start, finish and free.
bool search_solve(const Tables *tables, const Cube *cube, const SearchOptions *options,
                  Solution *solution, Error *error);
// A shortest solution. The tables must have that Domino's for the metric.
Solution search_domino(const Tables *tables, const Domino *domino, Metric metric);
