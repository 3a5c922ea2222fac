// What the threads of one search share.
#pragma once

#include "common/base/cancel.h"
#include "common/base/workers.h"
#include "solver/search.h"
#include "solver/search/pool.h"
#include "solver/search/queue.h"
#include "solver/search/seen.h"

// The moves that can no longer change.
typedef struct {
    Path path;
    int cost; // added to the score of the rest, so that costs from before and after compare
} Committed;

struct Search {
    const Tables *tables;
    SearchOptions options;
    MoveCosts costs;
    Cube cube; // with colours named after their home faces
    int64_t deadline_ns;
    const CancelToken *token; // of the thread that started it
    Workers workers;

    pthread_mutex_t lock; // guards all that follows
    pthread_cond_t changed;
    Pool pool;
    Queue queues[STAGE_COUNT];
    int64_t nodes[STAGE_COUNT];
    int busy; // threads that are out on a walk
    int waiting; // threads that have found no lead
    Committed committed;
    bool must_begin; // there are no leads yet for the committed moves
    bool has_best;
    Solution best;
    int best_cost;
    int bound; // see Walk
    bool is_spent; // its budget
    bool over;
    Error failure;
    Seen seen;
};

// What each thread runs, on a Search.
void scheduler_work(void *context);
// Replays a solution, and keeps it if it is the best. Call it without the lock.
void search_offer(Search *search, const Path *path, bool is_shortest);
// The cost of a path that begins with those moves. Call it without the lock.
int search_price(const Search *search, const Path *path, const Committed *committed);
// Call these with the lock. `failure` may be NULL.
int64_t search_nodes(const Search *search);
void search_end(Search *search, const Error *failure);
