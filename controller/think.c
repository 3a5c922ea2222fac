// Derives the solver's costs from the planner, and runs it for a robot.
#include "controller/think.h"

enum { SAMPLE_MOVES = 24, POLL_MS = 20, OVERDUE_TIMES = 10, OVERDUE_MS = 120000 };

static int64_t plan_time(void *context, const Turn *turns, int count)
{
    const RigScore *score = context;
    return planner_ms(score->planner, &score->stance, turns, count);
}

// Outer and wide turns by every amount, `run` of them on each axis in turn.
static int sample_ms(RigScore *score, int run)
{
    Turn turns[2 * SAMPLE_MOVES];
    for (int i = 0; i < run * SAMPLE_MOVES; i++)
        turns[i] = turn_make((Face)(i / run % FACE_COUNT), 1, 1 + (run > 1 ? i % 2 : i % 4 == 0),
                             1 + i % 5 % 3);
    return (int)plan_time(score, turns, run * SAMPLE_MOVES) / SAMPLE_MOVES;
}

void think_for_rig(RigScore *score, SearchOptions *options)
{
    const int one = sample_ms(score, 1);
    const int two = sample_ms(score, 2);
    options->costs = (MoveCosts){one, two > one ? two - one : 0};
    options->score = plan_time;
    options->score_context = score;
}

bool think_about(const Robot *robot, const Thinking *thinking, const Cube *cube, Solution *solution,
                 Error *error)
{
    Clock *clock = robot->parts.clock;
    Driver *driver = robot->parts.driver;
    RigScore score = {&robot->planner, robot->stance};
    SearchOptions options = {.threads = thinking->threads, .time_ms = thinking->ms};
    if (clock->is_virtual)
        options.nodes = 1 + (int64_t)thinking->ms * VIRTUAL_NODES_PER_MS;
    think_for_rig(&score, &options);
    const int64_t overdue_ns =
        clock_real_ns() + (OVERDUE_TIMES * (int64_t)thinking->ms + OVERDUE_MS) * NS_PER_MS;
    Search *search = search_start(thinking->tables, cube, &options, error);
    bool ok = search != NULL;
    while (ok && !search_wait(search, POLL_MS))
        ok = driver->pause(driver, 0, error) &&
             (clock_real_ns() < overdue_ns || FAIL(error, ERROR_FAILED, "the search did not end"));
    ok = ok && search_finish(search, solution, error);
    search_free(search);
    if (ok && clock->is_virtual)
        clock_wait_until(clock,
                         clock_now_ns(clock) + solution->nodes / VIRTUAL_NODES_PER_MS * NS_PER_MS);
    return ok;
}
