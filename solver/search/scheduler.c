// Shares the threads' time among the stages, and within a stage gives it to the cheapest lead.
#include "solver/search/state.h"

#include "common/base/clock.h"
#include "common/base/memory.h"

#include <string.h>

enum {
    TURN_NODES = 8000, // about 0.5 ms: how long a thread goes without looking at the clock
    QUEUE_FULL = 20000, // a stage rests while the next has this many leads, which bounds memory
    UNBRANCHED_DEPTH = 10, // deeper leads have the work in them to be worth dividing
};

// Each stage's share of the nodes.
static const int SHARES[STAGE_COUNT] = {38, 22, 40};

// What a thread keeps during one walk.
typedef struct {
    Search *search;
    Committed committed; // when the walk began
    bool ends_on_time;
    Path priced;
    int price;
} Shift;

static int rank_of(const Search *search, const Lead *lead)
{
    return lead->cost + lead->depth * search->costs.typical[lead->stage];
}

static bool is_worth_keeping(const Search *search, const Lead *lead)
{
    return lead->depth <= STAGE_DEPTH_MAX &&
           lead->before.length + lead->depth <= SOLUTION_MAX - STAGE_DEPTH_MAX &&
           lead->depth <= costs_finishing_moves(&search->costs, search->bound - lead->cost) &&
           path_begins_with(&lead->before, &search->committed.path);
}

// Call it with the lock.
static void enqueue(Search *search, Lead *lead)
{
    Error error;
    if (!is_worth_keeping(search, lead))
        pool_give_back(&search->pool, lead);
    else if (!queue_push(&search->queues[lead->stage], lead, rank_of(search, lead), &error))
        search_end(search, &error);
    if (search->waiting)
        pthread_cond_broadcast(&search->changed);
}

// One batch can have more paths than there is time to score. Without a score none is dropped,
// since a proof that a solution is shortest needs them all.
static bool is_too_late(const Shift *shift)
{
    return shift->ends_on_time && clock_real_ns() >= shift->search->deadline_ns;
}

// Leads come several at a time with the same beginning.
static int price_of(Shift *shift, const Path *path)
{
    if (shift->priced.length != path->length || !path_begins_with(path, &shift->priced)) {
        shift->priced = *path;
        shift->price = search_price(shift->search, path, &shift->committed);
    }
    return shift->price;
}

static void on_lead(Walk *walk, const Lead *lead)
{
    Shift *shift = walk->context;
    Search *search = shift->search;
    if (is_too_late(shift))
        return;
    Error error;
    Lead priced = *lead;
    priced.cost += price_of(shift, &lead->before);
    pthread_mutex_lock(&search->lock);
    if (is_worth_keeping(search, &priced) && seen_add(&search->seen, priced.key, priced.cost)) {
        Lead *kept = pool_take(&search->pool, &error);
        if (kept) {
            *kept = priced;
            enqueue(search, kept);
        } else {
            search_end(search, &error);
        }
    }
    pthread_mutex_unlock(&search->lock);
}

// Leads that do not begin with the committed moves go, and their cubes may come again. So do all of
// the first stage, which begins afresh.
static void drop_strays(Search *search)
{
    memset(&search->seen, 0, sizeof search->seen);
    for (Queue *queue = search->queues; queue < search->queues + STAGE_COUNT; queue++) {
        Queue old = *queue;
        *queue = (Queue){0};
        for (size_t i = 0; i < old.count; i++) {
            Lead *lead = old.heap[i].lead;
            if (lead->stage == STAGE_SEPARATE || !is_worth_keeping(search, lead)) {
                pool_give_back(&search->pool, lead);
                continue;
            }
            seen_add(&search->seen, lead->key, lead->cost);
            enqueue(search, lead);
        }
        queue_clear(&old);
    }
}

static void on_solution(Walk *walk, const Path *solution)
{
    const Shift *shift = walk->context;
    Search *search = shift->search;
    if (is_too_late(shift))
        return;
    search_offer(search, solution, false);
    pthread_mutex_lock(&search->lock);
    walk->bound = search->bound;
    pthread_mutex_unlock(&search->lock);
}

// STAGE_COUNT if no stage has work. Until there is a solution, the latest stage gets most.
static StageKind choose_stage(const Search *search)
{
    StageKind chosen = STAGE_COUNT;
    double least = 0;
    for (StageKind stage = STAGE_SEPARATE; stage < STAGE_COUNT; stage++) {
        if (!search->queues[stage].count ||
            (stage != STAGE_FINISH && search->queues[stage + 1].count >= QUEUE_FULL))
            continue;
        const int share = search->has_best ? SHARES[stage] : 1 << 2 * stage;
        const double used = (double)search->nodes[stage] / share;
        if (chosen == STAGE_COUNT || used <= least) {
            chosen = stage;
            least = used;
        }
    }
    return chosen;
}

static bool is_spent(const Search *search)
{
    if (!search->has_best)
        return false;
    if (search->options.nodes)
        return search_nodes(search) >= search->options.nodes;
    return clock_real_ns() >= search->deadline_ns;
}

// A walk treats all moves alike. As leads of their own, quick openings are searched deeper than
// slow ones. The later stages have leads enough to choose from.
static bool should_branch(const Search *search, const Lead *lead)
{
    return lead->stage == STAGE_SEPARATE && lead->depth > UNBRANCHED_DEPTH && search->has_best &&
           (int)search->queues[STAGE_SEPARATE].count < search->costs.openings;
}

// Called with the lock, which it gives up meanwhile. Without a lead it makes the first ones.
static void take_turn(Search *search, Lead *lead)
{
    const SearchOptions *options = &search->options;
    Shift shift = {.search = search,
                   .committed = search->committed,
                   .ends_on_time =
                       options->score && search->has_best && !options->nodes && !options->goes_on,
                   .priced.length = -1};
    const bool is_reduced = search->cube.size == 3; // and so is at the last stage from the start
    const Cube cube = is_reduced ? cube_expand_to_4x4x4(&search->cube) : search->cube;
    Walk walk = {.tables = search->tables,
                 .kernels = kernels_fastest(),
                 .cube = &cube,
                 .lead = lead,
                 .costs = &search->costs,
                 .bound = search->bound,
                 .on_lead = on_lead,
                 .on_solution = on_solution,
                 .context = &shift};
    const bool branches = lead && should_branch(search, lead);
    search->busy++;
    pthread_mutex_unlock(&search->lock);
    if (branches)
        separating_branch(&walk);
    else if (lead)
        walk_run(&walk, TURN_NODES);
    else
        (is_reduced ? finishing_begin_alone : separating_begin)(&walk, &shift.committed.path);
    pthread_mutex_lock(&search->lock);
    search->busy--;
    if (!lead)
        return;
    search->nodes[lead->stage] += walk.nodes + 1;
    if (branches)
        pool_give_back(&search->pool, lead);
    else
        enqueue(search, lead);
}

// With every lead used up, a 3x3x3 has no shorter solution whose last phase is within the limit.
static bool has_proved_shortest(const Search *search)
{
    return search->cube.size == 3 && !search->options.score && !search->committed.path.length &&
           search->best.length <= LAST_PHASE_MAX + 1;
}

void scheduler_work(void *context)
{
    Search *search = context;
    Error cancelled;
    cancel_attach(search->token);
    pthread_mutex_lock(&search->lock);
    while (!search->over) {
        const StageKind stage = choose_stage(search);
        const bool spent = !search->is_spent && is_spent(search);
        const bool is_exhausted = stage == STAGE_COUNT && !search->busy && !search->must_begin;
        if (!cancel_check(&cancelled)) {
            search_end(search, &cancelled);
        } else if ((spent && !search->options.goes_on) || is_exhausted) {
            search->best.is_shortest = is_exhausted && has_proved_shortest(search);
            search_end(search, NULL);
        } else if (spent) {
            search->is_spent = true;
            pthread_cond_broadcast(&search->changed);
        } else if (search->is_spent && search->options.nodes) {
            pthread_cond_wait(&search->changed, &search->lock);
        } else if (search->must_begin) {
            search->must_begin = false;
            drop_strays(search);
            take_turn(search, NULL);
        } else if (stage == STAGE_COUNT) {
            search->waiting++;
            pthread_cond_wait(&search->changed, &search->lock);
            search->waiting--;
        } else {
            Lead *lead = queue_pop(&search->queues[stage]);
            if (is_worth_keeping(search, lead))
                take_turn(search, lead);
            else
                pool_give_back(&search->pool, lead);
        }
    }
    pthread_mutex_unlock(&search->lock);
}
