// Feeds the best plan so far to the executor. Each run of turns about one axis is committed
// only when the driver needs it, so the search can improve all that comes later.
#include "controller/online_solver.h"

enum { POLL_MS = 20, OVERDUE_TIMES = 10, OVERDUE_MS = 120000 };
// While the robot turns on the virtual clock the solver gets few nodes, so that tests stay quick.
enum { VIRTUAL_NODES_PER_TURNING_MS = 200 };

void online_solver_prepare(OnlineSolver *solver, Controller *controller,
                           const ThinkOptions *thinking)
{
    *solver = (OnlineSolver){.controller = controller, .thinking = *thinking};
    rig_score_attach(&solver->score, controller->planner, &controller->state, &(SearchOptions){0});
    Error ignored; // the search can do without cost tables, and notices a stop by itself
    if (thinking->store.folder)
        rig_score_hold_tables(&solver->score, thinking->tables, &thinking->store, &ignored);
}

// Where a search has ended without a solution, it says why.
static bool take_best(OnlineSolver *solver, Error *error)
{
    if (search_best(solver->search, &solver->solution))
        return true;
    return search_finish(solver->search, &solver->solution, error);
}

static bool await_search(const OnlineSolver *solver, Error *error)
{
    Driver *driver = solver->controller->parts.driver;
    const int64_t overdue_ns =
        clock_real_ns() + (OVERDUE_TIMES * (int64_t)solver->thinking.ms + OVERDUE_MS) * NS_PER_MS;
    while (!search_wait(solver->search, POLL_MS)) {
        if (!driver->pause(driver, 0, error))
            return false;
        if (clock_real_ns() >= overdue_ns)
            return FAIL(error, ERROR_FAILED, "the search did not end");
    }
    return true;
}

static bool search_until_due(OnlineSolver *solver, const Cube *cube, Error *error)
{
    const ThinkOptions *thinking = &solver->thinking;
    Clock *clock = solver->controller->parts.clock;
    SearchOptions options = {
        .threads = thinking->threads, .time_ms = thinking->ms, .keeps_running = thinking->ms > 0};
    if (clock->is_virtual)
        options.nodes = 1 + (int64_t)thinking->ms * VIRTUAL_NODES_PER_MS;
    rig_score_restart(&solver->score, &solver->controller->state, &options);
    solver->sent = 0;
    solver->search = search_start(thinking->tables, cube, &options, error);
    if (!solver->search)
        return false;
    if (!await_search(solver, error))
        return false;
    if (!take_best(solver, error))
        return false;
    if (!clock->is_virtual)
        return true;
    // The search's time passes through the driver, since a board must hear from it meanwhile.
    Driver *driver = solver->controller->parts.driver;
    return driver->pause(driver, (int)(solver->solution.nodes / VIRTUAL_NODES_PER_MS), error);
}

// Takes note of the solution that is planned, and of how much of it has been sent.
static void follow_progress(OnlineSolver *solver)
{
    const PlanProgress progress = replanner_progress(solver->replanner);
    solver->solution = progress.solution;
    solver->sent = progress.taken;
    solver->controller->state = progress.state;
}

// Pausing notices a stop, and shows the watchdog that this thread is alive.
static bool await_first_plan(OnlineSolver *solver, Error *error)
{
    Driver *driver = solver->controller->parts.driver;
    replanner_update(solver->replanner);
    for (bool is_ready = false; !is_ready;) {
        if (!replanner_wait(solver->replanner, POLL_MS, &is_ready, error))
            return false;
        if (!driver->pause(driver, 0, error))
            return false;
    }
    follow_progress(solver);
    return true;
}

bool online_solver_begin(OnlineSolver *solver, const Cube *cube, Error *error)
{
    if (!search_until_due(solver, cube, error))
        return false;
    // On the virtual clock planning takes no time, and a thread would keep a seed from repeating.
    const bool has_thread = !solver->controller->parts.clock->is_virtual;
    solver->replanner = replanner_new(solver->search, &solver->score, has_thread, error);
    if (!solver->replanner)
        return false;
    return await_first_plan(solver, error);
}

static bool send_next_turns(OnlineSolver *solver, Error *error)
{
    Plan plan = {0};
    bool ok = replanner_take(solver->replanner, &plan, error);
    follow_progress(solver);
    if (ok)
        ok = executor_append(solver->controller->executor, &plan, error);
    plan_release(&plan);
    return ok;
}

bool online_solver_feed(OnlineSolver *solver, Error *error)
{
    for (;;) {
        replanner_update(solver->replanner);
        follow_progress(solver);
        if (solver->sent >= solver->solution.length)
            return true;
        if (!executor_wants_more(solver->controller->executor))
            return true;
        if (!send_next_turns(solver, error))
            return false;
    }
}

// On the virtual clock the search then gets the nodes that it would have had meanwhile.
static bool await_group(OnlineSolver *solver, Error *error)
{
    Clock *clock = solver->controller->parts.clock;
    const int64_t before_ns = clock_now_ns(clock);
    if (!executor_wait_one(solver->controller->executor, error))
        return false;
    if (!clock->is_virtual)
        return true;
    search_add_nodes(solver->search,
                     (clock_now_ns(clock) - before_ns) / NS_PER_MS * VIRTUAL_NODES_PER_TURNING_MS);
    return await_search(solver, error);
}

static bool feed_to_the_end(OnlineSolver *solver, Error *error)
{
    for (;;) {
        if (!online_solver_feed(solver, error))
            return false;
        if (!executor_unfinished(solver->controller->executor))
            return true;
        if (!await_group(solver, error))
            return false;
    }
}

bool online_solver_finish(OnlineSolver *solver, Error *error)
{
    const bool ok = feed_to_the_end(solver, error);
    search_cancel(solver->search);
    if (!ok)
        return false;
    return search_finish(solver->search, &(Solution){0}, error);
}

void online_solver_release(OnlineSolver *solver)
{
    replanner_free(solver->replanner);
    solver->replanner = NULL;
    search_free(solver->search);
    solver->search = NULL;
}

void online_solver_close(OnlineSolver *solver)
{
    online_solver_release(solver);
    rig_score_release(&solver->score);
}

bool online_solver_find(OnlineSolver *solver, const Cube *cube, Solution *solution, Error *error)
{
    const bool ok = search_until_due(solver, cube, error);
    *solution = solver->solution;
    online_solver_release(solver);
    return ok;
}

bool online_solver_solve_at_rest(Controller *controller, const ThinkOptions *thinking,
                                 const Cube *cube, Solution *solution, Error *error)
{
    OnlineSolver solver;
    online_solver_prepare(&solver, controller, thinking);
    const bool ok = online_solver_find(&solver, cube, solution, error);
    online_solver_close(&solver);
    return ok;
}
