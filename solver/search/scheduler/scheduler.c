// The scheduler: it shares the threads' time among the stages, and within a stage gives it to the
// cheapest candidate.
#include "solver/search/scheduler/scheduler.h"

#include "common/base/clock.h"
#include "common/base/memory.h"
#include "solver/search/scheduler/shared_state.h"
#include "solver/search/scheduler/shares.h"
#include "solver/search/stages/stage1_separate.h"
#include "solver/search/stages/stage2_reduce.h"
#include "solver/search/stages/stage3_finish.h"
#include "solver/vector/dispatch.h"

#include <string.h>

enum {
    SLICE_NODES = 8000, // about 0.5 ms: how long a thread goes without looking at the clock
    QUEUE_FULL = 40000, // to bound memory, a stage rests while the next has this many candidates
    COUNTING_NODES = 3000000, // come before deferred cost tables, as a result to fall back on
    UNSPLIT_DEPTH = 10, // only deeper candidates have enough work to be worth splitting
};

static const StageRules *const STAGES[STAGE_COUNT] = {&STAGE1_RULES, &STAGE2_RULES, &STAGE3_RULES};

// What a thread keeps during one time slice.
typedef struct {
    Search *search;
    CommittedMoves committed; // when the slice began
    bool ends_on_time; // the slice drops what it finds after the deadline
    MovePath scored_path; // the last prefix that was scored
    int scored_cost;
} WorkerState;

// Returns the estimated cost of a candidate's prefix and of its own stage.
static int estimated_cost(const Search *search, const SearchCandidate *candidate)
{
    return candidate->cost + costs_of_depth(&search->costs, candidate->stage, candidate->depth);
}

// Returns whether a candidate fits the buffers, might beat the best solution, and begins with the
// committed moves.
static bool is_worth_keeping(const Search *search, const SearchCandidate *candidate)
{
    const int moves = costs_of_depth(&search->costs, candidate->stage, candidate->depth) /
                      search->costs.typical[candidate->stage];
    return moves <= STAGE_DEPTH_MAX &&
           candidate->prefix.length + moves <= SOLUTION_MAX - STAGE_DEPTH_MAX &&
           candidate->depth <= costs_depth_within(&search->costs, candidate->stage,
                                                  search->bound - candidate->cost) &&
           path_begins_with(&candidate->prefix, &search->committed.path);
}

// Queues a candidate, or drops it if it is not worth keeping. Call it with the lock.
static void enqueue(Search *search, SearchCandidate *candidate)
{
    Error error;
    if (!is_worth_keeping(search, candidate))
        pool_give_back(&search->pool, candidate);
    else if (!queue_push(&search->queues[candidate->stage], candidate,
                         estimated_cost(search, candidate), &error))
        search_end(search, &error);
    if (search->waiting)
        pthread_cond_broadcast(&search->changed);
}

// Returns whether the deadline forbids scoring more paths: one batch can have more than there is
// time for. Without a score none is dropped, since a proof that a solution is shortest needs them
// all.
static bool is_too_late(const WorkerState *worker)
{
    return worker->ends_on_time && clock_real_ns() >= worker->search->deadline_ns;
}

// Returns the cost of a prefix. The last one is cached, since candidates come several at a time
// with the same prefix.
static int prefix_cost(WorkerState *worker, const MovePath *path)
{
    if (worker->scored_path.length != path->length ||
        !path_begins_with(path, &worker->scored_path)) {
        worker->scored_path = *path;
        worker->scored_cost = search_path_cost(worker->search, path, &worker->committed);
    }
    return worker->scored_cost;
}

static void on_candidate(IdaSearch *ida, const SearchCandidate *candidate)
{
    WorkerState *worker = ida->context;
    Search *search = worker->search;
    if (is_too_late(worker))
        return;
    Error error;
    SearchCandidate scored = *candidate;
    scored.cost = candidate->premove_cost + prefix_cost(worker, &candidate->prefix);
    pthread_mutex_lock(&search->lock);
    if (is_worth_keeping(search, &scored) && seen_add(&search->seen, scored.key, scored.cost)) {
        SearchCandidate *kept = pool_take(&search->pool, &error);
        if (kept) {
            *kept = scored;
            enqueue(search, kept);
        } else {
            search_end(search, &error);
        }
    }
    pthread_mutex_unlock(&search->lock);
}

// Drops the candidates that do not begin with the committed moves, and forgets their keys so that
// their cubes may come again. Drops all candidates of stage 1 too, since that stage begins afresh.
static void drop_stale_candidates(Search *search)
{
    memset(&search->seen, 0, sizeof search->seen);
    for (CandidateQueue *queue = search->queues; queue < search->queues + STAGE_COUNT; queue++) {
        CandidateQueue old = *queue;
        *queue = (CandidateQueue){0};
        for (size_t i = 0; i < old.count; i++) {
            SearchCandidate *candidate = old.heap[i].candidate;
            if (candidate->stage == STAGE_SEPARATE || !is_worth_keeping(search, candidate)) {
                pool_give_back(&search->pool, candidate);
                continue;
            }
            seen_add(&search->seen, candidate->key, candidate->cost);
            enqueue(search, candidate);
        }
        queue_clear(&old);
    }
}

static void on_solution(IdaSearch *ida, const MovePath *solution)
{
    const WorkerState *worker = ida->context;
    Search *search = worker->search;
    if (is_too_late(worker))
        return;
    search_offer(search, solution, false);
    pthread_mutex_lock(&search->lock);
    ida->bound = search->bound;
    pthread_mutex_unlock(&search->lock);
}

// Returns the stage that is furthest behind its share, or STAGE_COUNT if no stage has work.
static StageKind choose_stage(const Search *search)
{
    StageKind chosen = STAGE_COUNT;
    double least = 0;
    for (StageKind stage = STAGE_SEPARATE; stage < STAGE_COUNT; stage++) {
        if (!search->queues[stage].count ||
            (stage != STAGE_FINISH && search->queues[stage + 1].count >= QUEUE_FULL))
            continue;
        const double used = search->charged[stage];
        if (chosen == STAGE_COUNT || used <= least) {
            chosen = stage;
            least = used;
        }
    }
    return chosen;
}

// Returns whether the budget has run out. It never has before the first solution.
static bool is_spent(const Search *search)
{
    if (!search->has_best)
        return false;
    if (search->options.nodes)
        return search_nodes(search) >= search->options.nodes;
    return clock_real_ns() >= search->deadline_ns;
}

// Returns whether to split a candidate by its first move. IDA* treats all moves alike, but as
// candidates of their own, quick openings are searched deeper than slow ones. The later stages have
// enough candidates to choose from.
static bool should_split(const Search *search, const SearchCandidate *candidate)
{
    return candidate->stage == STAGE_SEPARATE && candidate->depth > UNSPLIT_DEPTH &&
           search->has_best && (int)search->queues[STAGE_SEPARATE].count < search->costs.openings;
}

// Searches a candidate for one time slice, or makes the first candidates if `candidate` is NULL.
// Call it with the lock, which it gives up meanwhile.
static void run_time_slice(Search *search, SearchCandidate *candidate)
{
    const SearchOptions *options = &search->options;
    WorkerState worker = {.search = search,
                          .committed = search->committed,
                          .ends_on_time = options->score && search->has_best && !options->nodes &&
                                          !options->keeps_running,
                          .scored_path.length = -1};
    const bool is_reduced = search->cube.size == 3; // and so is at the last stage from the start
    const Cube cube = is_reduced ? cube_expand_to_4x4x4(&search->cube) : search->cube;
    IdaSearch ida = {.tables = search->tables,
                     .kernels = kernels_fastest(),
                     .cube = &cube,
                     .candidate = candidate,
                     .costs = &search->costs,
                     .has_solution = search->has_best,
                     .waiting = (int)search->queues[STAGE_FINISH].count,
                     .bound = search->bound,
                     .on_candidate = on_candidate,
                     .on_solution = on_solution,
                     .context = &worker};
    const bool splits = candidate && should_split(search, candidate);
    search->busy++;
    pthread_mutex_unlock(&search->lock);
    if (splits)
        stage1_split_candidate(&ida);
    else if (candidate && candidate->stage == STAGE_FINISH)
        stage3_run(&ida, SLICE_NODES);
    else if (candidate)
        ida_run(&ida, STAGES[candidate->stage], SLICE_NODES);
    else if (is_reduced)
        stage3_add_candidates(&ida, &worker.committed.path);
    else
        stage1_add_candidates(&ida, &worker.committed.path);
    pthread_mutex_lock(&search->lock);
    search->busy--;
    if (!candidate)
        return;
    shares_charge(search, candidate->stage, ida.nodes + 1);
    if (splits)
        pool_give_back(&search->pool, candidate);
    else
        enqueue(search, candidate);
}

// Returns whether the best solution is a shortest, once every candidate is used up. By then a 3x3x3
// has no shorter solution whose phase 5 is within PHASE5_LENGTH_MAX.
static bool has_proved_shortest(const Search *search)
{
    return search->cube.size == 3 && !search->options.score && !search->committed.path.length &&
           search->best.length <= PHASE5_LENGTH_MAX + 1;
}

static bool is_time_for_deferred_tables(const Search *search)
{
    return search->deferred_tables && search->has_best && search_nodes(search) >= COUNTING_NODES;
}

// Begins stage 3 afresh with the deferred cost tables, or waits for the busy threads to stop first.
static void take_deferred_tables(Search *search)
{
    if (search->busy) {
        pthread_cond_wait(&search->changed, &search->lock);
        return;
    }
    while (search->queues[STAGE_FINISH].count)
        pool_give_back(&search->pool, queue_pop(&search->queues[STAGE_FINISH]));
    search->costs.tables = search->deferred_tables;
    search->deferred_tables = NULL;
    search->needs_candidates = true;
    pthread_cond_broadcast(&search->changed);
}

void scheduler_work(void *context)
{
    Search *search = context;
    Error cancelled;
    cancel_attach(search->token);
    pthread_mutex_lock(&search->lock);
    while (!search->is_over) {
        const StageKind stage = choose_stage(search);
        const bool spent = !search->is_spent && is_spent(search);
        const bool is_exhausted =
            stage == STAGE_COUNT && !search->busy && !search->needs_candidates;
        if (!cancel_check(&cancelled)) {
            search_end(search, &cancelled);
        } else if ((spent && !search->options.keeps_running) || is_exhausted) {
            search->best.is_shortest = is_exhausted && has_proved_shortest(search);
            search_end(search, NULL);
        } else if (spent) { // the search goes on, but search_wait must return
            search->is_spent = true;
            pthread_cond_broadcast(&search->changed);
        } else if (search->is_spent && search->options.nodes) { // until it is given more nodes
            pthread_cond_wait(&search->changed, &search->lock);
        } else if (is_time_for_deferred_tables(search)) {
            take_deferred_tables(search);
        } else if (search->needs_candidates) {
            search->needs_candidates = false;
            drop_stale_candidates(search);
            run_time_slice(search, NULL);
        } else if (stage == STAGE_COUNT) { // until another thread queues a candidate
            search->waiting++;
            pthread_cond_wait(&search->changed, &search->lock);
            search->waiting--;
        } else {
            SearchCandidate *candidate = queue_pop(&search->queues[stage]);
            if (is_worth_keeping(search, candidate))
                run_time_slice(search, candidate);
            else
                pool_give_back(&search->pool, candidate);
        }
    }
    pthread_mutex_unlock(&search->lock);
}
