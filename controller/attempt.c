// The steps of an attempt. It sees the world only through the controller's driver and cameras.
#include "controller/attempt.h"

#include "common/puzzle/target.h"
#include "controller/look.h"
#include "solver/target_search.h"
#include "vision/refusal/picture_fault.h"

typedef struct {
    Controller *controller;
    const AttemptOptions *options;
    Attempt *attempt;
    Error *error;
    ScanPlan scan_plan; // the next look's, if it is planned already
    Scan seen;
    OnlineSolver solver;
    bool ended_in_review;
} AttemptRun;

int attempt_total_ms(const Attempt *attempt)
{
    return attempt->scan_ms + attempt->think_ms + attempt->move_ms;
}

int attempt_ms_at(const Attempt *attempt, int64_t ns)
{
    const int64_t untimed_ns =
        ns < attempt->review_start_ns + attempt->review_ns ? 0 : attempt->review_ns;
    return (int)((ns - attempt->start_ns - untimed_ns) / NS_PER_MS);
}

static int64_t now_ns(const AttemptRun *run)
{
    return clock_now_ns(run->controller->parts.clock);
}

// Gives a split all the time and motion since the last.
static void end_split(AttemptRun *run, int *split_ms, int64_t end_ns)
{
    Attempt *attempt = run->attempt;
    *split_ms += attempt_ms_at(attempt, end_ns) - attempt_total_ms(attempt);
    executor_log(run->controller->executor, &attempt->groups);
    attempt->groups -= attempt->first_group;
}

static void announce(const AttemptRun *run, AttemptStep step)
{
    if (run->options->on_step)
        run->options->on_step(run->options->context, step, run->attempt);
}

static bool may_recover(AttemptRun *run)
{
    if (run->attempt->recoveries == run->options->recoveries)
        return false;
    run->attempt->recoveries++;
    announce(run, STEP_RECOVER);
    return true;
}

// Uses the scan plan that is ready, if there is one.
static LookResult look_once(AttemptRun *run)
{
    Controller *controller = run->controller;
    LookResult result = LOOK_FAILED;
    bool is_planned = run->scan_plan.count > 0;
    if (!is_planned)
        is_planned = scan_plan_make(&controller->planner->routes, &controller->parts.rig->cameras,
                                    &controller->state, &run->scan_plan, run->error);
    if (is_planned)
        result =
            look_at_cube(controller, &run->scan_plan, run->options->frames, &run->seen, run->error);
    scan_plan_release(&run->scan_plan);
    run->scan_plan.count = 0;
    return result;
}

static LookResult review_scan(AttemptRun *run)
{
    const Cube guess = run->seen.cube;
    run->attempt->review_start_ns = now_ns(run);
    run->ended_in_review = !run->options->review(run->options->context, &run->seen, run->error);
    run->attempt->review_ns = now_ns(run) - run->attempt->review_start_ns;
    if (run->ended_in_review)
        return LOOK_FAILED;
    run->attempt->was_corrected = !cube_equals_up_to_colours(&run->seen.cube, &guess);
    return LOOK_SURE;
}

// Looks until the scan is sure, or no recovery is left.
static bool look(AttemptRun *run, bool is_first)
{
    const AttemptOptions *options = run->options;
    for (;;) {
        LookResult result = look_once(run);
        const bool has_guess = result != LOOK_FAILED && run->seen.cube.size;
        if (has_guess && is_first && options->review)
            result = review_scan(run);
        if (has_guess && options->on_look)
            options->on_look(options->context, run->controller, &run->seen, result == LOOK_SURE);
        if (result != LOOK_UNSURE)
            return result == LOOK_SURE;
        if (!may_recover(run))
            return false;
    }
}

// A motion that is under way passed the interlock, and is safer finished than cut short.
static void finish_sent_motion(const Controller *controller)
{
    Error ignored;
    executor_replace_unsent(controller->executor, &(Plan){0}, &ignored);
    executor_wait_all(controller->executor, &ignored);
}

static void add_sent_move(const Kinematics *kinematics, const Group *group, SentMoves *sent)
{
    const int command = group->actions[0].command;
    if (kinematics->sketch.at[command].turn.quarters && sent->count < SENT_MOVES_MAX)
        sent->commands[sent->count++] = (uint8_t)command;
}

// Lists the moves that a sketch has made in this attempt, and then those of the `coming` plan.
static void list_sent_moves(AttemptRun *run, const Plan *coming)
{
    const Kinematics *kinematics = &run->controller->parts.rig->kinematics;
    SentMoves *sent = &run->attempt->sent;
    if (!kinematics_has_sketch(kinematics))
        return;
    size_t done = 0;
    const LoggedGroup *log = executor_log(run->controller->executor, &done);
    sent->count = 0;
    for (size_t i = run->attempt->first_group; i < done; i++)
        add_sent_move(kinematics, &log[i].group, sent);
    for (size_t i = 0; i < coming->count; i++)
        add_sent_move(kinematics, &coming->groups[i], sent);
}

// The online solver sends its plan piece by piece, so the whole of it is made again for the list.
static void list_first_plan(AttemptRun *run, const Solution *solution)
{
    if (!kinematics_has_sketch(&run->controller->parts.rig->kinematics))
        return;
    Plan plan = {0};
    RigState state = run->solver.score.states[0];
    planner_plan(run->controller->planner, &state, solution->turns, solution->length, &plan,
                 &(Error){0});
    list_sent_moves(run, &plan);
    plan_release(&plan);
}

// Ends the turning of a solution, which has failed unless `ok`.
static void end_turning(AttemptRun *run, const Solution *solution, bool ok)
{
    if (!ok && kinematics_has_sketch(&run->controller->parts.rig->kinematics))
        finish_sent_motion(run->controller); // which logs the moves that it has answered
    if (solution == &run->attempt->solution)
        list_sent_moves(run, &(Plan){0});
}

static bool turn(AttemptRun *run, Solution *solution)
{
    OnlineSolver *solver = &run->solver;
    end_split(run, &run->attempt->think_ms, now_ns(run));
    bool ok = online_solver_feed(solver, run->error);
    *solution = solver->solution;
    if (ok) {
        if (solution == &run->attempt->solution)
            list_first_plan(run, solution);
        announce(run, STEP_MOVE);
        ok = online_solver_finish(solver, run->error);
    }
    *solution = solver->solution;
    end_turning(run, solution, ok);
    size_t done = 0;
    const LoggedGroup *log = executor_log(run->controller->executor, &done);
    if (solver->sent)
        end_split(run, &run->attempt->move_ms, ok ? log[done - 1].end_ns : now_ns(run));
    return ok;
}

static bool solve_at_rest(void *solver, const Cube *cube, Solution *solution, Error *error)
{
    return online_solver_find(solver, cube, solution, error);
}

// A target with mixed centres takes two searches, so all its moves are found before the first.
static bool search_then_turn(AttemptRun *run, Solution *solution)
{
    Controller *controller = run->controller;
    Plan plan = {0};
    bool ok = target_search(&run->seen.cube, run->options->target, solve_at_rest, &run->solver,
                            solution, run->error);
    if (ok)
        ok = planner_plan(controller->planner, &controller->state, solution->turns,
                          solution->length, &plan, run->error);
    end_split(run, &run->attempt->think_ms, now_ns(run));
    if (ok) {
        if (solution == &run->attempt->solution)
            list_sent_moves(run, &plan);
        announce(run, STEP_MOVE);
        ok = controller_follow(controller, &plan, run->error);
        end_turning(run, solution, ok);
        end_split(run, &run->attempt->move_ms, now_ns(run));
    }
    plan_release(&plan);
    return ok;
}

static bool search_and_turn(AttemptRun *run, Solution *solution)
{
    const Cube *target = run->options->target;
    if (target && !target_has_plain_centres(target))
        return search_then_turn(run, solution);
    const Cube cube = target ? target_relabel(&run->seen.cube, target) : run->seen.cube;
    if (online_solver_begin(&run->solver, &cube, run->error))
        return turn(run, solution);
    end_split(run, &run->attempt->think_ms, now_ns(run));
    return false;
}

// From the cube that was seen last to the look after the last turn.
static bool solve(AttemptRun *run, Solution *solution)
{
    announce(run, STEP_THINK);
    const bool has_turned = search_and_turn(run, solution);
    online_solver_release(&run->solver);
    if (!has_turned)
        return false;
    if (run->attempt->is_unconfirmed)
        return true;
    announce(run, STEP_CONFIRM);
    if (!look(run, false))
        return FAIL_IN(run->error, "cannot confirm the result");
    const Cube solved = cube_solved(run->seen.cube.size);
    if (!look_check_way_up(&run->seen, run->options->target ? run->options->target : &solved,
                           run->error))
        return FAIL_IN(run->error, "cannot confirm the result");
    return true;
}

static bool fail_unsolved(const AttemptRun *run)
{
    if (observations_may_be_mirrored(&run->controller->parts.rig->cameras, &run->seen))
        return FAIL(run->error, ERROR_FAILED,
                    "the cube is not solved after the last turn, and its colours come out in "
                    "mirror image. For every camera, %s",
                    FAULT_MIRRORED);
    error_record(
        run->error, ERROR_FAILED,
        "the cube is not solved after the last turn; a motor may lose steps or turn the wrong way");
    return FAIL_SUGGESTING(run->error, "try a lower speed", "calibrate");
}

static bool scan_and_solve(AttemptRun *run)
{
    Attempt *attempt = run->attempt;
    announce(run, STEP_SCAN);
    const bool scanned = look(run, true);
    end_split(run, &attempt->scan_ms, now_ns(run));
    if (!scanned)
        return false;
    if (!look_check_way_up(&run->seen, run->options->scrambled, run->error))
        return false;
    attempt->scan = run->seen;
    attempt->read_ns = clock_real_ns() - run->controller->framed_ns;
    look_keep_as_scan(run->controller);
    if (!solve(run, &attempt->solution))
        return false;
    attempt->is_scan_proved =
        attempt->solution.length > 0 && target_is_reached(&run->seen.cube, run->options->target);
    while (!target_is_reached(&run->seen.cube, run->options->target)) {
        if (!may_recover(run))
            return fail_unsolved(run);
        end_split(run, &attempt->scan_ms, now_ns(run)); // that look was a scan after all
        if (!solve(run, &(Solution){0}))
            return false;
    }
    attempt->rests_on_upright = run->seen.rests_on_upright;
    return true;
}

static bool solve_given(AttemptRun *run)
{
    run->seen = run->attempt->scan = *run->options->given;
    return solve(run, &run->attempt->solution);
}

// Returns whether nothing has stopped the driver, and its positions can be trusted.
static bool is_sound(Driver *driver)
{
    if (!driver->pause(driver, 0, &(Error){0}))
        return false;
    return driver->get_positions(driver, (int32_t[JOINT_COUNT]){0});
}

bool attempt_run(Controller *controller, const AttemptOptions *options, Attempt *attempt,
                 Error *error)
{
    *attempt = (Attempt){.is_unconfirmed = options->given != NULL};
    AttemptRun run = {
        .controller = controller, .options = options, .attempt = attempt, .error = error};
    controller->state.orientation = 0; // the cube's own frame is how it lies now
    executor_log(controller->executor, &attempt->first_group);
    // Only colours that are known are sure enough to infer from. The look that confirms sees all.
    const bool infers =
        controller->parts.vision_calibration && controller->parts.vision_calibration->has_colours;
    const bool planned =
        options->given ||
        scan_plan_make_partial(&controller->planner->routes, &controller->parts.rig->cameras,
                               &controller->state, NULL, infers, &run.scan_plan, error);
    online_solver_prepare(&run.solver, controller, &options->thinking);
    attempt->start_ns = now_ns(&run);
    attempt->started = planned;
    if (planned && options->await_start)
        attempt->started = options->await_start(options->context, &attempt->start_ns, error);
    if (attempt->started)
        attempt->solved = options->given ? solve_given(&run) : scan_and_solve(&run);
    online_solver_close(&run.solver);
    scan_plan_release(&run.scan_plan);
    if (!attempt->started)
        return false;
    if (attempt->solved)
        return true;
    if (run.ended_in_review) // the arms were at rest
        return false;
    finish_sent_motion(controller);
    Driver *driver = controller->parts.driver;
    attempt->is_at_rest = options->caller_recovers && is_sound(driver);
    if (!attempt->is_at_rest)
        driver->stop(driver, error->message);
    return false;
}
