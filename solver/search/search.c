// The functions of solver/search.h: starting a search, steering it and ending it.
#include "solver/search.h"

#include "common/base/clock.h"
#include "common/base/memory.h"
#include "common/puzzle/legality.h"
#include "solver/search/scheduler/scheduler.h"
#include "solver/search/scheduler/shared_state.h"
#include "solver/search/stages/small_puzzles.h"
#include "solver/search/stages/stage1_separate.h"
#include "solver/vector/dispatch.h"

#include <string.h>

// Solves a 4x4x4 that is within NEAR_MOVES of solved, and returns whether it was. The centres'
// distance rules out nearly every scrambled cube at no cost.
static bool solve_if_near(Search *search)
{
    IdaSearch ida = {.tables = search->tables, .kernels = kernels_fastest()};
    const Node centres = centre_node(search->tables->centres, &search->cube);
    if (ida_distance(&ida, &STAGE1_RULES, centres) > NEAR_MOVES)
        return false;
    MovePath path = {0};
    path.length = near_solve(search->tables->near, &search->cube, path.moves);
    for (int i = 0; i < path.length; i++)
        if (search->costs.avoided_moves >> path.moves[i] & 1)
            return false;
    if (path.length >= 0)
        search_offer(search, &path, true);
    return path.length >= 0;
}

static void on_shortest(IdaSearch *ida, const MovePath *solution)
{
    search_offer(ida->context, solution, true);
}

// Solves a cube that needs no threads, and returns whether this is such a cube.
static bool solve_at_once(Search *search)
{
    if (search->cube.size != 2)
        return search->cube.size == 4 && solve_if_near(search);
    pocket_solve(&(IdaSearch){.tables = search->tables,
                              .cube = &search->cube,
                              .costs = &search->costs,
                              .on_solution = on_shortest,
                              .context = search});
    return true;
}

static int count_threads(const SearchOptions *options)
{
    if (options->nodes)
        return 1;
    return options->threads ? options->threads : workers_available();
}

// Checks the cube, and then solves it at once or starts the threads.
static bool launch(Search *search, Error *error)
{
    if (!cancel_check(error))
        return false;
    if (!legality_name_colours_by_face(&search->cube, error))
        return false;
    if (search->options.solutions > 1) {
        search->ranking.room = search->options.solutions;
        search->ranking.entries =
            memory_new((size_t)search->ranking.room, sizeof(RankedSolution), error);
        if (!search->ranking.entries)
            return false;
    }
    if (search->costs.frame) {
        cube_rotate(&search->cube, search->costs.frame);
        if (!legality_name_colours_by_face(&search->cube, error))
            return false;
    }
    if (solve_at_once(search))
        return true;
    return workers_start(&search->workers, count_threads(&search->options), scheduler_work, search,
                         error);
}

// Cost tables that are divided among several views may take long to give any solution. A 3x3x3 then
// begins by counting moves, and a 4x4x4 does so throughout.
static void defer_divided_tables(Search *search)
{
    const CostTables *tables = search->costs.tables;
    if (!tables || tables->views.count == 1)
        return;
    search->deferred_tables = search->cube.size == 3 ? tables : NULL;
    search->costs.tables = NULL;
}

Search *search_start(const Tables *tables, const Cube *cube, const SearchOptions *options,
                     Error *error)
{
    Search *search = memory_new(1, sizeof *search, error);
    if (!search)
        return NULL;
    search->tables = tables;
    search->options = *options;
    search->cube = *cube;
    search->token = cancel_token();
    search->deadline_ns = clock_real_ns() + options->time_ms * NS_PER_MS;
    search->bound = INT_MAX / 2;
    search->needs_candidates = true;
    if (options->score)
        search->costs = *options->costs;
    else
        costs_count_moves(&search->costs);
    defer_divided_tables(search);
    pthread_mutex_init(&search->lock, NULL);
    pthread_cond_init(&search->changed, NULL);
    if (launch(search, error))
        return search;
    search_free(search);
    return NULL;
}

static void conjugate(Turn *turns, int count, Symmetry rotation)
{
    for (int i = 0; i < count; i++)
        turns[i] = turn_conjugate(turns[i], rotation);
}

bool search_best(Search *search, Solution *solution)
{
    pthread_mutex_lock(&search->lock);
    const bool found = search->has_best;
    *solution = search->best;
    solution->nodes = search_nodes(search);
    pthread_mutex_unlock(&search->lock);
    conjugate(solution->turns, solution->length, symmetry_inverse(search->costs.frame));
    return found;
}

int search_runners_up(const Search *search, Solution *solutions)
{
    const Ranking *ranking = &search->ranking;
    int count = 0;
    for (int i = 0; i < ranking->count && count < ranking->room - 1; i++) {
        if (solutions_are_alike(&ranking->entries[i].solution, &search->best))
            continue;
        Solution *solution = &solutions[count++];
        *solution = ranking->entries[i].solution;
        conjugate(solution->turns, solution->length, symmetry_inverse(search->costs.frame));
    }
    return count;
}

// Makes every later solution begin with these moves. Returns false, with no change, unless the best
// solution so far begins with them. Call it with the lock.
static bool commit(Search *search, const Turn *prefix, int count)
{
    const bool agrees = search->has_best && count <= search->best.length &&
                        memcmp(prefix, search->best.turns, (size_t)count * sizeof *prefix) == 0;
    if (agrees && count > search->committed.path.length) {
        CommittedMoves committed = {.path.length = count};
        for (int i = 0; i < count; i++)
            committed.path.moves[i] = (uint8_t)move_from_turn(prefix[i]);
        committed.cost =
            search->best_cost - search_solution_cost(search, &search->best, &committed);
        search->committed = committed;
        search->needs_candidates = true;
        pthread_cond_broadcast(&search->changed);
    }
    return agrees;
}

void search_commit_to(Search *search, const Solution *solution, int count)
{
    Solution rotated = *solution;
    conjugate(rotated.turns, rotated.length, search->costs.frame);
    pthread_mutex_lock(&search->lock);
    if (!commit(search, rotated.turns, count)) {
        search_keep_best(search, &rotated,
                         search_solution_cost(search, &rotated, &search->committed));
        commit(search, rotated.turns, count);
    }
    pthread_mutex_unlock(&search->lock);
}

void search_add_nodes(Search *search, int64_t more_nodes)
{
    pthread_mutex_lock(&search->lock);
    search->options.nodes = search_nodes(search) + more_nodes;
    search->is_spent = false;
    pthread_cond_broadcast(&search->changed);
    pthread_mutex_unlock(&search->lock);
}

void search_cancel(Search *search)
{
    pthread_mutex_lock(&search->lock);
    search_end(search, NULL);
    pthread_mutex_unlock(&search->lock);
}

bool search_wait(Search *search, int ms)
{
    const struct timespec until = clock_to_timespec(clock_real_ns() + ms * NS_PER_MS);
    pthread_mutex_lock(&search->lock);
    while (search->workers.count && !search->is_over && !search->is_spent &&
           pthread_cond_clockwait(&search->changed, &search->lock, CLOCK_MONOTONIC, &until) == 0) {
    }
    const bool ended = !search->workers.count || search->is_over || search->is_spent;
    pthread_mutex_unlock(&search->lock);
    return ended;
}

bool search_finish(Search *search, Solution *solution, Error *error)
{
    workers_join(&search->workers);
    if (search->failure.kind != ERROR_NONE) {
        *error = search->failure;
        return false;
    }
    return search_best(search, solution) ||
           FAIL(error, ERROR_FAILED, "the search was stopped before it had a solution");
}

void search_free(Search *search)
{
    if (!search)
        return;
    search_cancel(search);
    workers_join(&search->workers);
    for (int stage = 0; stage < STAGE_COUNT; stage++)
        queue_clear(&search->queues[stage]);
    pool_release(&search->pool);
    free(search->ranking.entries);
    pthread_cond_destroy(&search->changed);
    pthread_mutex_destroy(&search->lock);
    free(search);
}

bool search_solve(const Tables *tables, const Cube *cube, const SearchOptions *options,
                  Solution *solution, Error *error)
{
    Search *search = search_start(tables, cube, options, error);
    const bool solved = search && search_finish(search, solution, error);
    search_free(search);
    return solved;
}

Solution search_solve_domino(const Tables *tables, const Domino *domino, Metric metric)
{
    const MovePath path = domino_shortest(tables, domino, metric);
    Solution solution = {.is_shortest = true};
    solution.length = path_to_turns(&path, 0, solution.turns);
    return solution;
}
