// Shares the threads' time among the stages, and within a stage gives it to the cheapest lead.
#include "solver/search/state.h"

#include "common/base/clock.h"
#include "common/base/memory.h"

enum {
    TURN_NODES = 1000, // about 0.1 ms: how long a thread goes without looking at the clock
    QUEUE_FULL = 50000, // a stage rests while the next has this many leads, which bounds memory
};

// Each stage's share of the nodes.
static const int SHARES[STAGE_COUNT] = {25, 35, 40};

static int cost_of(const Search *search, const Lead *lead)
{
    const MoveCosts *costs = &search->options.costs;
    int cost = lead->depth * costs->new_axis;
    for (int i = 0; i < lead->before.length; i++) {
        const bool same = i > 0 && lead->before.moves[i] / 9 == lead->before.moves[i - 1] / 9;
        cost += same ? costs->same_axis : costs->new_axis;
    }
    return cost;
}

static bool is_worth_keeping(const Search *search, const Lead *lead)
{
    return lead->depth <= STAGE_DEPTH_MAX && lead->before.length + lead->depth <= search->longest &&
           path_begins_with(&lead->before, &search->committed);
}

// Takes over the lead. Call it with the lock.
static void enqueue(Search *search, Lead *lead)
{
    Error error;
    if (!is_worth_keeping(search, lead)) {
        free(lead);
    } else if (!queue_push(&search->queues[lead->stage], lead, cost_of(search, lead), &error)) {
        free(lead);
        search_end(search, &error);
    }
    pthread_cond_signal(&search->changed);
}

static void on_lead(Walk *walk, const Lead *lead)
{
    Search *search = walk->context;
    Error error;
    Lead *copy = memory_new(1, sizeof *copy, &error);
    pthread_mutex_lock(&search->lock);
    if (copy) {
        *copy = *lead;
        enqueue(search, copy);
    } else {
        search_end(search, &error);
    }
    pthread_mutex_unlock(&search->lock);
}

static void on_solution(Walk *walk, const Path *solution)
{
    Search *search = walk->context;
    search_offer(search, solution, false);
    pthread_mutex_lock(&search->lock);
    walk->longest = search->longest;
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

// Called with the lock, which it gives up meanwhile. Without a lead it makes the first ones.
static void take_turn(Search *search, Lead *lead)
{
    const Path committed = search->committed;
    Walk walk = {.tables = search->tables,
                 .kernels = kernels_fastest(),
                 .cube = &search->cube,
                 .lead = lead,
                 .longest = search->longest,
                 .on_lead = on_lead,
                 .on_solution = on_solution,
                 .context = search};
    search->busy++;
    pthread_mutex_unlock(&search->lock);
    if (lead)
        walk_run(&walk, TURN_NODES);
    else
        separating_begin(&walk, &committed);
    pthread_mutex_lock(&search->lock);
    search->busy--;
    if (lead) {
        search->nodes[lead->stage] += walk.nodes + 1;
        enqueue(search, lead);
    }
}

void scheduler_work(void *context)
{
    Search *search = context;
    pthread_mutex_lock(&search->lock);
    while (!search->over) {
        const StageKind stage = choose_stage(search);
        if (is_spent(search) || (stage == STAGE_COUNT && !search->busy && !search->must_begin)) {
            search_end(search, NULL);
        } else if (search->must_begin) {
            search->must_begin = false;
            take_turn(search, NULL);
        } else if (stage == STAGE_COUNT) {
            pthread_cond_wait(&search->changed, &search->lock);
        } else {
            Lead *lead = queue_pop(&search->queues[stage]);
            if (is_worth_keeping(search, lead))
                take_turn(search, lead);
            else
                free(lead);
        }
    }
    pthread_mutex_unlock(&search->lock);
}
