// The steps of an attempt. It sees the world only through the robot's driver and cameras.
#include "controller/attempt.h"

#include "controller/look.h"

typedef struct {
    Controller *controller;
    const AttemptOptions *options;
    Attempt *attempt;
    Error *error;
    ScanPlan tour; // the next look's, if it is planned already
    Scan seen;
    OnlineSolver solver;
} Run;

int attempt_total_ms(const Attempt *attempt)
{
    return attempt->scan_ms + attempt->think_ms + attempt->move_ms;
}

static int64_t now_ns(const Run *run)
{
    return clock_now_ns(run->controller->parts.clock);
}

// Gives a split all the time and motion since the last.
static void lap(Run *run, int *split_ms, int64_t end_ns)
{
    Attempt *attempt = run->attempt;
    *split_ms += (int)((end_ns - attempt->start_ns) / NS_PER_MS) - attempt_total_ms(attempt);
    executor_log(run->controller->executor, &attempt->groups);
    attempt->groups -= attempt->first_group;
}

static void announce(const Run *run, AttemptStep step)
{
    if (run->options->on_step)
        run->options->on_step(run->options->context, step, run->attempt);
}

static bool may_recover(Run *run)
{
    if (run->attempt->recoveries == run->options->recoveries)
        return false;
    run->attempt->recoveries++;
    announce(run, STEP_RECOVER);
    return true;
}

static bool look(Run *run, bool is_first)
{
    Controller *controller = run->controller;
    const AttemptOptions *options = run->options;
    LookResult sight = LOOK_FAILED;
    do {
        sight = run->tour.count || scan_plan_make(&controller->planner->routes, &controller->parts.rig->cameras,
                                             &controller->stance, &run->tour, run->error)
                    ? look_at_cube(controller, &run->tour, options->album, &run->seen, run->error)
                    : LOOK_FAILED;
        scan_plan_release(&run->tour);
        run->tour.count = 0;
        const bool has_guess = sight != LOOK_FAILED && run->seen.cube.size;
        if (has_guess && is_first && options->review)
            sight = options->review(options->context, &run->seen, run->error) ? LOOK_SURE
                                                                              : LOOK_FAILED;
        if (has_guess && options->on_look)
            options->on_look(options->context, controller, &run->seen, sight == LOOK_SURE);
    } while (sight == LOOK_UNSURE && may_recover(run));
    return sight == LOOK_SURE;
}

static bool turn(Run *run, Solution *solution)
{
    OnlineSolver *solver = &run->solver;
    lap(run, &run->attempt->think_ms, now_ns(run));
    bool ok = online_solver_feed(solver, run->error);
    *solution = solver->solution;
    if (ok)
        announce(run, STEP_MOVE);
    ok = ok && online_solver_finish(solver, run->error);
    *solution = solver->solution;
    size_t done = 0;
    const LoggedGroup *log = executor_log(run->controller->executor, &done);
    if (solver->sent)
        lap(run, &run->attempt->move_ms, ok ? log[done - 1].end_ns : now_ns(run));
    return ok;
}

// From the cube that was seen last to the look after the last turn.
static bool solve(Run *run, Solution *solution)
{
    announce(run, STEP_THINK);
    const bool found = online_solver_begin(&run->solver, &run->seen.cube, run->error);
    if (!found)
        lap(run, &run->attempt->think_ms, now_ns(run));
    const bool turned = found && turn(run, solution);
    online_solver_release(&run->solver);
    if (!turned)
        return false;
    announce(run, STEP_CONFIRM);
    return look(run, false) || FAIL_IN(run->error, "cannot confirm the result");
}

static bool scan_and_solve(Run *run)
{
    Attempt *attempt = run->attempt;
    announce(run, STEP_SCAN);
    const bool scanned = look(run, true);
    lap(run, &attempt->scan_ms, now_ns(run));
    if (!scanned)
        return false;
    attempt->scan = run->seen;
    attempt->read_ns = clock_real_ns() - run->controller->framed_ns;
    bool ok = solve(run, &attempt->solution);
    while (ok && !cube_is_solved(&run->seen.cube)) {
        if (!may_recover(run))
            return FAIL(run->error, ERROR_FAILED, "the cube is not solved after the last turn");
        lap(run, &attempt->scan_ms, now_ns(run)); // that look was a scan after all
        ok = solve(run, &(Solution){0});
    }
    return ok;
}

bool attempt_run(Controller *controller, const AttemptOptions *options, Attempt *attempt, Error *error)
{
    *attempt = (Attempt){0};
    Run run = {.controller = controller, .options = options, .attempt = attempt, .error = error};
    controller->stance.orientation = 0; // the cube's own frame is how it lies now
    executor_log(controller->executor, &attempt->first_group);
    // Only colours that are known are sure enough to infer from. The look that confirms sees all.
    const bool infers = controller->parts.optics && controller->parts.optics->has_colours;
    const bool planned = scan_plan_make_partial(&controller->planner->routes, &controller->parts.rig->cameras,
                                       &controller->stance, NULL, infers, &run.tour, error);
    online_solver_prepare(&run.solver, controller, &options->thinking);
    attempt->start_ns = now_ns(&run);
    attempt->started =
        planned && (!options->await_start ||
                    options->await_start(options->context, &attempt->start_ns, error));
    attempt->solved = attempt->started && scan_and_solve(&run);
    scan_plan_release(&run.tour);
    if (attempt->solved || !attempt->started)
        return attempt->solved;
    // A motion that is under way passed the interlock, and is safer finished than cut short.
    Error ignored;
    executor_replace_unsent(controller->executor, &(Plan){0}, &ignored);
    executor_wait_all(controller->executor, &ignored);
    controller->parts.driver->stop(controller->parts.driver, error->message);
    return false;
}
