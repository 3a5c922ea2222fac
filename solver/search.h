// The solver's entry point: an anytime search for short solutions of one cube. "Anytime" means that
// it finds a first solution quickly, and improves on it for as long as it is allowed. The search
// knows nothing of rigs. search/candidate.h explains the method.
#pragma once

#include "common/puzzle/cube.h"
#include "solver/search/costs.h"
#include "solver/tables.h"

enum { SOLUTIONS_MAX = 100 };

typedef struct {
    int length;
    // Outer block turns, on the cube as it was given. Only target_search.h needs the second half.
    Turn turns[2 * SOLUTION_MAX];
    bool is_shortest; // proved to be a shortest solution
    int64_t nodes; // how many the search has made or expanded so far
} Solution;

typedef struct {
    int threads; // 0 for one on each core
    int time_ms; // the budget, which is exceeded only while there is no solution yet
    // If not 0, this budget replaces the time. One thread runs, so the result repeats exactly.
    int64_t nodes;
    int solutions; // if over 1, so many different ones are kept; no moves may then be committed
    // Keeps the search alive when its budget is spent. With a time, it searches on until it is
    // cancelled. With a budget of nodes, it waits to be given more.
    bool keeps_running;
    Score *score; // NULL counts moves
    const MoveCosts *costs; // learnt from the score, if there is one
    void *score_context;
} SearchOptions;

typedef struct Search Search;

// Starts a search, which runs in the background until its budget is spent. A 2x2x2 gets the best of
// its shortest solutions at once. Returns the search for search_free, or NULL with the error set.
// `tables` must hold the cube's tables and outlive the search. The search fails if the calling
// thread is cancelled, so that thread's token must outlive the search too.
Search *search_start(const Tables *tables, const Cube *cube, const SearchOptions *options,
                     Error *error);
// Writes the best solution so far, which has been checked on the stickers. Returns false if there
// is none yet.
bool search_best(Search *search, Solution *solution);
// Writes the solutions that come after the best, in order, and returns how many: fewer than
// `solutions` in the options. The search must have finished.
int search_runners_up(const Search *search, Solution *solutions);
// Makes every later solution begin with the first `count` moves of `solution`, which must begin
// with those that are committed already. If the best solution so far does not, `solution` replaces
// it.
void search_commit_to(Search *search, const Solution *solution, int count);
// Ends the search, which keeps its best solution. Any thread may call this.
void search_cancel(Search *search);
// Lets a search that has a budget of nodes, and keeps running, search this many nodes from now.
void search_add_nodes(Search *search, int64_t more_nodes);
// Waits at most `ms` for the budget to be spent or the search to end. Returns whether either has.
bool search_wait(Search *search, int ms);
// Waits for the search to end, and writes its best solution. Returns false with the error set if
// the search failed or has no solution.
bool search_finish(Search *search, Solution *solution, Error *error);
// Cancels the search, waits for its threads and frees it. `search` may be NULL.
void search_free(Search *search);

// Runs a whole search: search_start, search_finish and search_free. Returns false with the error
// set if there is no solution.
bool search_solve(const Tables *tables, const Cube *cube, const SearchOptions *options,
                  Solution *solution, Error *error);
// Returns a shortest solution of a Domino. `tables` must hold that Domino's table for the metric.
Solution search_solve_domino(const Tables *tables, const Domino *domino, Metric metric);
