// The inside of `Search`: the state that its threads share, with the best solution so far.
#pragma once

#include "common/base/cancel.h"
#include "common/base/workers.h"
#include "solver/search.h"
#include "solver/search/scheduler/pool.h"
#include "solver/search/scheduler/queue.h"
#include "solver/search/scheduler/ranking.h"
#include "solver/search/scheduler/seen.h"

// The moves that can no longer change.
typedef struct {
    MovePath path;
    int cost; // added to the score of the rest, so that costs from before and after compare
} CommittedMoves;

struct Search {
    const Tables *tables;
    SearchOptions options;
    MoveCosts costs; // its `tables` change only with the lock, and while no thread is busy
    Cube cube; // with colours named after their home faces
    int64_t deadline_ns;
    const CancelToken *token; // of the thread that started the search
    Workers workers;

    pthread_mutex_t lock; // guards all that follows
    pthread_cond_t changed;
    CandidatePool pool;
    CandidateQueue queues[STAGE_COUNT];
    int64_t nodes[STAGE_COUNT];
    double charged[STAGE_COUNT]; // the nodes, each divided by the share that its stage then had
    int busy; // threads that are searching without the lock
    int waiting; // threads that have found no candidate
    const CostTables *deferred_tables; // to be used once the search has counted moves for a while
    CommittedMoves committed;
    bool needs_candidates; // there are no candidates yet for the committed moves
    bool has_best;
    Solution best;
    int best_cost;
    Ranking ranking; // has room only if several solutions are wanted
    int bound; // the highest cost of a whole solution that is still of interest
    bool is_spent; // the budget has run out
    bool is_over;
    Error failure;
    SeenCandidates seen;
};

// Returns the cost of a solution that begins with the committed moves. It needs no lock.
int search_solution_cost(const Search *search, const Solution *solution,
                         const CommittedMoves *committed);
// Returns the cost of a path that begins with the committed moves. Call it without the lock.
int search_path_cost(const Search *search, const MovePath *path, const CommittedMoves *committed);
// Makes a solution the best, after checking it on the stickers. Call it with the lock.
void search_keep_best(Search *search, const Solution *solution, int cost);
// Keeps a solution if it is the best so far, after checking it on the stickers. Call it without the
// lock.
void search_offer(Search *search, const MovePath *path, bool is_shortest);
// Returns the nodes that all stages have searched. Call it with the lock.
int64_t search_nodes(const Search *search);
// Ends the search, with a failure unless `failure` is NULL. Call it with the lock.
void search_end(Search *search, const Error *failure);
