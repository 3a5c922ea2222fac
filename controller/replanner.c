// Plans each better solution from where the turns that have been taken leave the rig. If more turns
// are taken meanwhile, that plan comes too late: it is dropped, and the present one goes on.
#include "controller/replanner.h"

#include "common/base/cancel.h"
#include "common/base/clock.h"
#include "common/base/memory.h"
#include "common/base/workers.h"

#include <string.h>

enum { POLL_MS = 2 }; // how often the thread looks for a better solution
// With so few turns left there is little to gain, and the processor may as well rest.
enum { LAST_TURNS = 10 };

// A solution's plan, from the turn that was next when it was found.
typedef struct {
    int first_turn;
    Plan plan;
    PlanSection sections[SOLUTION_MAX];
    int next_section;
} SolutionPlan;

struct Replanner {
    Search *search;
    RigScore *score;
    Workers thread;
    CancelToken token; // ends the thread
    // Only whoever plans uses these two.
    int committed; // turns, in the search
    Solution tried; // the last solution that was planned in time

    pthread_mutex_t lock; // guards all that follows, and is never held for long
    pthread_cond_t changed;
    bool has_plan;
    Error failure; // of the first plan
    PlanProgress progress;
    SolutionPlan present;
};

static bool are_same(const Solution *one, const Solution *other)
{
    return one->length == other->length &&
           memcmp(one->turns, other->turns, (size_t)one->length * sizeof(Turn)) == 0;
}

// Returns the index of the first group that has not been taken.
static size_t next_group(const SolutionPlan *planned)
{
    return planned->next_section ? planned->sections[planned->next_section - 1].groups : 0;
}

static int ms_left(const SolutionPlan *planned)
{
    const size_t first = next_group(planned);
    if (first == planned->plan.count)
        return 0;
    return plan_ms(
        &(Plan){.groups = planned->plan.groups + first, .count = planned->plan.count - first});
}

static void commit_taken_turns(Replanner *replanner, const PlanProgress *progress)
{
    if (progress->taken > replanner->committed) {
        replanner->committed = progress->taken;
        replanner->score->states[progress->taken] = progress->state;
        search_commit_to(replanner->search, &progress->solution, progress->taken);
    }
    if (progress->taken && progress->solution.length - progress->taken <= LAST_TURNS)
        search_cancel(replanner->search);
}

// Makes `planned` the present plan if it is in time and quicker, and leaves the loser in its place.
// Call it with the lock.
static void offer(Replanner *replanner, const Solution *solution, SolutionPlan *planned)
{
    if (planned->first_turn != replanner->progress.taken)
        return;
    replanner->tried = *solution;
    if (replanner->has_plan && ms_left(planned) >= ms_left(&replanner->present))
        return;
    const SolutionPlan old = replanner->present;
    replanner->present = *planned;
    *planned = old;
    replanner->progress.solution = *solution;
    replanner->has_plan = true;
}

static void update(Replanner *replanner)
{
    const PlanProgress progress = replanner_progress(replanner);
    commit_taken_turns(replanner, &progress);
    Solution best;
    search_best(replanner->search, &best);
    const bool is_known = are_same(&best, &replanner->tried) || are_same(&best, &progress.solution);
    if (replanner->has_plan && is_known)
        return;
    SolutionPlan planned = {.first_turn = progress.taken};
    Error error;
    const bool ok = best.length == progress.taken ||
                    planner_plan_sections(replanner->score->planner, progress.state,
                                          best.turns + progress.taken, best.length - progress.taken,
                                          &planned.plan, planned.sections, &error);
    pthread_mutex_lock(&replanner->lock);
    if (ok) {
        offer(replanner, &best, &planned);
    } else {
        replanner->tried = best;
        replanner->failure = error;
    }
    pthread_cond_broadcast(&replanner->changed);
    pthread_mutex_unlock(&replanner->lock);
    plan_release(&planned.plan);
}

// Waits at most `ms` for a change. Call it with the lock.
static void await_change(Replanner *replanner, int ms)
{
    const struct timespec until = clock_to_timespec(clock_real_ns() + ms * NS_PER_MS);
    pthread_cond_clockwait(&replanner->changed, &replanner->lock, CLOCK_MONOTONIC, &until);
}

static void keep_updating(void *context)
{
    Replanner *replanner = context;
    cancel_attach(&replanner->token);
    while (cancel_check(NULL)) {
        update(replanner);
        pthread_mutex_lock(&replanner->lock);
        await_change(replanner, POLL_MS);
        pthread_mutex_unlock(&replanner->lock);
    }
}

Replanner *replanner_new(Search *search, RigScore *score, bool has_thread, Error *error)
{
    Replanner *replanner = memory_new(1, sizeof *replanner, error);
    if (!replanner)
        return NULL;
    replanner->search = search;
    replanner->score = score;
    replanner->progress.state = score->states[0];
    pthread_mutex_init(&replanner->lock, NULL);
    pthread_cond_init(&replanner->changed, NULL);
    if (!has_thread || workers_start(&replanner->thread, 1, keep_updating, replanner, error))
        return replanner;
    replanner_free(replanner);
    return NULL;
}

void replanner_free(Replanner *replanner)
{
    if (!replanner)
        return;
    cancel_request(&replanner->token,
                   &(Error){.kind = ERROR_CANCELLED, .message = "the plan is no longer wanted"});
    workers_join(&replanner->thread);
    plan_release(&replanner->present.plan);
    pthread_cond_destroy(&replanner->changed);
    pthread_mutex_destroy(&replanner->lock);
    free(replanner);
}

void replanner_update(Replanner *replanner)
{
    if (!replanner->thread.count)
        update(replanner);
}

bool replanner_wait(Replanner *replanner, int ms, bool *is_ready, Error *error)
{
    pthread_mutex_lock(&replanner->lock);
    if (!replanner->has_plan && replanner->failure.kind == ERROR_NONE)
        await_change(replanner, ms);
    *is_ready = replanner->has_plan;
    const bool ok = replanner->has_plan || replanner->failure.kind == ERROR_NONE;
    if (!ok)
        *error = replanner->failure;
    pthread_mutex_unlock(&replanner->lock);
    return ok;
}

PlanProgress replanner_progress(Replanner *replanner)
{
    pthread_mutex_lock(&replanner->lock);
    const PlanProgress progress = replanner->progress;
    pthread_mutex_unlock(&replanner->lock);
    return progress;
}

// Call it with the lock.
static bool take_section(Replanner *replanner, Plan *plan, Error *error)
{
    SolutionPlan *present = &replanner->present;
    PlanProgress *progress = &replanner->progress;
    if (progress->taken == progress->solution.length)
        return true;
    const PlanSection *section = &present->sections[present->next_section];
    for (size_t i = next_group(present); i < section->groups; i++)
        if (!plan_add(plan, &present->plan.groups[i], error))
            return false;
    present->next_section++;
    progress->taken = present->first_turn + section->turns;
    progress->state = section->state;
    pthread_cond_broadcast(&replanner->changed);
    return true;
}

bool replanner_take(Replanner *replanner, Plan *plan, Error *error)
{
    pthread_mutex_lock(&replanner->lock);
    const bool ok = take_section(replanner, plan, error);
    pthread_mutex_unlock(&replanner->lock);
    return ok;
}
