// The life of a search, and its best solution.
#include "solver/search/state.h"

#include "common/base/clock.h"
#include "common/base/memory.h"
#include "common/puzzle/legality.h"

#include <string.h>

int64_t search_nodes(const Search *search)
{
    int64_t nodes = 0;
    for (int stage = 0; stage < STAGE_COUNT; stage++)
        nodes += search->nodes[stage];
    return nodes;
}

void search_end(Search *search, const Error *failure)
{
    if (failure && search->failure.kind == ERROR_NONE)
        search->failure = *failure;
    search->over = true;
    pthread_cond_broadcast(&search->changed);
}

// Stages meet without looking at each other's moves, so turns may merge or cancel there.
static void append_merged(const Path *path, int from, Solution *solution)
{
    Turn turns[SOLUTION_MAX];
    for (int i = 0; i < path->length; i++)
        turns[i] = move_turn(path->moves[i]);
    memcpy(solution->turns, turns, (size_t)from * sizeof *turns);
    solution->length = from;
    for (int i = from; i < path->length; i++) {
        int same = solution->length - 1;
        while (same >= from && face_axis(solution->turns[same].face) == face_axis(turns[i].face) &&
               (solution->turns[same].face != turns[i].face ||
                solution->turns[same].last != turns[i].last))
            same--;
        if (same < from || solution->turns[same].face != turns[i].face) {
            solution->turns[solution->length++] = turns[i];
            continue;
        }
        Turn *merged = &solution->turns[same];
        merged->quarters = (merged->quarters + turns[i].quarters) & 3;
        if (merged->quarters == 0)
            memmove(merged, merged + 1, (size_t)(--solution->length - same) * sizeof *merged);
    }
}

static int cost_of(const Search *search, const Solution *solution, const Committed *committed)
{
    const SearchOptions *options = &search->options;
    if (!options->score)
        return solution->length;
    return committed->cost + (int)options->score(options->score_context, solution->turns,
                                                 solution->length, committed->path.length);
}

int search_price(const Search *search, const Path *path, const Committed *committed)
{
    if (!search->options.score)
        return path->length;
    Solution solution;
    append_merged(path, committed->path.length, &solution);
    return cost_of(search, &solution, committed);
}

static void keep_best(Search *search, const Solution *solution, int cost)
{
    Cube cube = search->cube;
    cube_apply(&cube, solution->turns, solution->length);
    if (!cube_is_solved(&cube)) {
        search_end(search, &(Error){ERROR_FAILED, "internal fault: a solution failed its replay"});
        return;
    }
    search->best = *solution;
    search->best_cost = cost;
    search->bound = cost + search->costs.slack - 1;
    search->has_best = true;
}

void search_offer(Search *search, const Path *path, bool is_shortest)
{
    pthread_mutex_lock(&search->lock);
    const Committed committed = search->committed;
    pthread_mutex_unlock(&search->lock);
    if (!path_begins_with(path, &committed.path))
        return;
    Solution solution = {.is_shortest = is_shortest};
    append_merged(path, committed.path.length, &solution);
    const int cost = cost_of(search, &solution, &committed);
    pthread_mutex_lock(&search->lock);
    if (search->committed.path.length == committed.path.length &&
        (!search->has_best || cost < search->best_cost))
        keep_best(search, &solution, cost);
    pthread_mutex_unlock(&search->lock);
}

// The centres' distance rules out nearly every scrambled cube at no cost.
static bool solve_if_near(Search *search)
{
    Walk walk = {.tables = search->tables, .kernels = kernels_fastest()};
    const Node centres = centre_node(search->tables->centres, &search->cube);
    if (walk_measure(&walk, &STAGE_OF_SEPARATING, centres) > NEAR_MOVES)
        return false;
    Path path = {0};
    path.length = near_solve(search->tables->near, &search->cube, path.moves);
    if (path.length >= 0)
        search_offer(search, &path, true);
    return path.length >= 0;
}

static void on_shortest(Walk *walk, const Path *solution)
{
    search_offer(walk->context, solution, true);
}

// Whether it is solved already, with no need of threads.
static bool solve_at_once(Search *search)
{
    if (search->cube.size == 2)
        pocket_solve(&(Walk){.tables = search->tables,
                             .cube = &search->cube,
                             .costs = &search->costs,
                             .on_solution = on_shortest,
                             .context = search});
    return search->cube.size == 2 || (search->cube.size == 4 && solve_if_near(search));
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
    search->must_begin = true;
    if (options->score)
        search->costs = *options->costs;
    else
        costs_count_moves(&search->costs);
    pthread_mutex_init(&search->lock, NULL);
    pthread_cond_init(&search->changed, NULL);
    const int threads = options->nodes     ? 1
                        : options->threads ? options->threads
                                           : workers_available();
    if (cancel_check(error) && legality_name_colours_by_face(&search->cube, error) &&
        (solve_at_once(search) ||
         workers_start(&search->workers, threads, scheduler_work, search, error)))
        return search;
    search_free(search);
    return NULL;
}

bool search_best(Search *search, Solution *solution)
{
    pthread_mutex_lock(&search->lock);
    const bool found = search->has_best;
    *solution = search->best;
    solution->nodes = search_nodes(search);
    pthread_mutex_unlock(&search->lock);
    return found;
}

bool search_commit(Search *search, const Turn *prefix, int count)
{
    pthread_mutex_lock(&search->lock);
    const bool agrees = search->has_best && count <= search->best.length &&
                        memcmp(prefix, search->best.turns, (size_t)count * sizeof *prefix) == 0;
    if (agrees && count > search->committed.path.length) {
        Committed committed = {.path.length = count};
        for (int i = 0; i < count; i++)
            committed.path.moves[i] = (uint8_t)move_of_turn(prefix[i]);
        committed.cost = search->best_cost - cost_of(search, &search->best, &committed);
        search->committed = committed;
        search->must_begin = true;
        pthread_cond_broadcast(&search->changed);
    }
    pthread_mutex_unlock(&search->lock);
    return agrees;
}

void search_allow(Search *search, int64_t more_nodes)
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
    while (search->workers.count && !search->over && !search->is_spent &&
           pthread_cond_clockwait(&search->changed, &search->lock, CLOCK_MONOTONIC, &until) == 0) {
    }
    const bool ended = !search->workers.count || search->over || search->is_spent;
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

Solution search_domino(const Tables *tables, const Domino *domino, Metric metric)
{
    const Path path = domino_shortest(tables, domino, metric);
    Solution solution = {.is_shortest = true};
    append_merged(&path, 0, &solution);
    return solution;
}
