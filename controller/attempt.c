// The steps of an attempt. It sees the world only through the robot's driver and cameras.
#include "controller/attempt.h"

#include "controller/look.h"
#include "controller/think.h"

static int ms_since_start(const Attempt *attempt, int64_t time_ns)
{
    return (int)((time_ns - attempt->start_ns) / NS_PER_MS);
}

static void announce(const AttemptOptions *options, AttemptStep step, const Attempt *attempt)
{
    if (options->on_step)
        options->on_step(options->context, step, attempt);
}

static bool scan(Robot *robot, const AttemptOptions *options, Attempt *attempt, Error *error)
{
    Tour tour;
    bool ok = tour_plan(&robot->planner.routes, &robot->stance, &tour, error);
    if (ok)
        announce(options, STEP_SCAN, attempt);
    attempt->start_ns = clock_now_ns(robot->parts.clock);
    ok = ok && look_at_cube(robot, &tour, &attempt->scan, error);
    attempt->scanned_ms = ms_since_start(attempt, clock_now_ns(robot->parts.clock));
    attempt->moved_ms = attempt->thought_ms = attempt->scanned_ms;
    if (!ok)
        attempt->scan = (Scan){0};
    tour_release(&tour);
    return ok;
}

static bool think(Robot *robot, const AttemptOptions *options, Attempt *attempt, Error *error)
{
    Clock *clock = robot->parts.clock;
    announce(options, STEP_THINK, attempt);
    RigScore score = {&robot->planner, robot->stance};
    SearchOptions search = {.threads = options->threads, .time_ms = options->think_ms};
    if (clock->is_virtual)
        search.nodes = 1 + (int64_t)options->think_ms * VIRTUAL_NODES_PER_MS;
    think_for_rig(&score, &search);
    if (!search_solve(options->tables, &attempt->scan.cube, &search, &attempt->solution, error))
        return false;
    if (clock->is_virtual)
        clock_wait_until(clock, clock_now_ns(clock) +
                                    attempt->solution.nodes / VIRTUAL_NODES_PER_MS * NS_PER_MS);
    return true;
}

static bool turn(Robot *robot, const AttemptOptions *options, Attempt *attempt, Error *error)
{
    Plan plan = {0};
    bool ok = planner_plan(&robot->planner, &robot->stance, attempt->solution.turns,
                           attempt->solution.length, &plan, error);
    attempt->moved_ms = attempt->thought_ms =
        ms_since_start(attempt, clock_now_ns(robot->parts.clock));
    ok = ok && executor_append(robot->executor, &plan, error);
    if (ok)
        announce(options, STEP_MOVE, attempt);
    ok = ok && executor_wait_all(robot->executor, error);
    size_t done = 0;
    const LoggedGroup *log = executor_log(robot->executor, &done);
    if (plan.count)
        attempt->moved_ms =
            ms_since_start(attempt, ok ? log[done - 1].end_ns : clock_now_ns(robot->parts.clock));
    plan_release(&plan);
    return ok;
}

static bool confirm(Robot *robot, const AttemptOptions *options, Attempt *attempt, Error *error)
{
    announce(options, STEP_CONFIRM, attempt);
    Tour tour;
    Scan seen;
    const bool looked = tour_plan(&robot->planner.routes, &robot->stance, &tour, error) &&
                        look_at_cube(robot, &tour, &seen, error);
    tour_release(&tour);
    if (!looked)
        return FAIL_IN(error, "cannot confirm the result");
    attempt->solved = cube_is_solved(&seen.cube);
    return attempt->solved ||
           FAIL(error, ERROR_FAILED, "the cube is not solved after the last turn");
}

bool attempt_run(Robot *robot, const AttemptOptions *options, Attempt *attempt, Error *error)
{
    *attempt = (Attempt){0};
    robot->stance.orientation = 0; // the cube's own frame is how it lies now
    executor_log(robot->executor, &attempt->first_group);
    const bool turned = scan(robot, options, attempt, error) &&
                        think(robot, options, attempt, error) &&
                        turn(robot, options, attempt, error);
    executor_log(robot->executor, &attempt->groups);
    attempt->groups -= attempt->first_group;
    if (turned && confirm(robot, options, attempt, error))
        return true;
    // A motion that is under way passed the interlock, and is safer finished than cut short.
    Error ignored;
    executor_replace_unsent(robot->executor, &(Plan){0}, &ignored);
    executor_wait_all(robot->executor, &ignored);
    robot->parts.driver->stop(robot->parts.driver, error->message);
    return false;
}
