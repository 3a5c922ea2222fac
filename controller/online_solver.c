// Each run of turns about one axis is committed only when the driver needs it.
#include "controller/online_solver.h"

#include <math.h>
#include <string.h>

enum { POLL_MS = 20, OVERDUE_TIMES = 10, OVERDUE_MS = 120000 };
// While the robot turns on the virtual clock the solver gets few nodes, so that tests stay quick.
enum { VIRTUAL_NODES_PER_TURNING_MS = 200 };
// With so few turns left there is little to gain, and the processor may as well rest.
enum { LAST_TURNS = 10 };
// More openings gain less than the time that it takes to plan them.
enum { OPENINGS = 2000 };

// Thinking e times as long saves about this share of one move's time, on any computer. So the next
// millisecond pays for itself until that long has passed.
static const double GAIN_IN_MOVES = 0.4;

static int64_t plan_time(void *context, const Turn *turns, int count, int committed)
{
    const RigScore *score = context;
    return planner_estimate_ms(score->planner, &score->stances[committed], turns + committed,
                               count - committed);
}

static void use_score(RigScore *score, const RigState *stance, SearchOptions *options)
{
    score->stances[0] = *stance;
    score->costs.shunned = 0;
    for (int move = 0; move < MOVE_COUNT; move++)
        if (planner_lacks_face(score->planner, stance, move_turn(move).face))
            score->costs.shunned |= 1U << move;
    options->costs = &score->costs;
    options->score = plan_time;
    options->score_context = score;
}

void rig_score_attach(RigScore *score, const Planner *planner, const RigState *stance,
                   SearchOptions *options)
{
    score->planner = planner;
    use_score(score, stance, options);
    score->costs.openings = OPENINGS;
    costs_learn(&score->costs, planner_kinematics(planner)->size, plan_time, score);
}

int rig_score_think_ms(const Planner *planner, int speed_percent)
{
    const RigState start = {mechanism_start_pose(planner_kinematics(planner)), 0};
    Turn turns[AXIS_COUNT];
    for (int i = 0; i < AXIS_COUNT; i++) {
        const Face face = face_on((Axis)(AXIS_Z - i), 1);
        turns[i] = turn_make(planner_lacks_face(planner, &start, face) ? face_opposite(face) : face,
                             1, 1, 1);
    }
    const int move_ms = planner_estimate_ms(planner, &start, turns, AXIS_COUNT) -
                        planner_estimate_ms(planner, &start, turns, AXIS_COUNT - 1);
    return (int)ceil(GAIN_IN_MOVES * move_ms * 100 / speed_percent);
}

void online_solver_prepare(OnlineSolver *thought, Robot *robot, const ThinkOptions *thinking)
{
    *thought = (OnlineSolver){.robot = robot, .thinking = *thinking};
    rig_score_attach(&thought->score, robot->planner, &robot->stance, &(SearchOptions){0});
}

// Where a search has ended without a solution, it says why.
static bool take_best(OnlineSolver *thought, Error *error)
{
    return search_best(thought->search, &thought->solution) ||
           search_finish(thought->search, &thought->solution, error);
}

static bool await_search(const OnlineSolver *thought, Error *error)
{
    Driver *driver = thought->robot->parts.driver;
    const int64_t overdue_ns =
        clock_real_ns() + (OVERDUE_TIMES * (int64_t)thought->thinking.ms + OVERDUE_MS) * NS_PER_MS;
    bool ok = true;
    while (ok && !search_wait(thought->search, POLL_MS))
        ok = driver->pause(driver, 0, error) &&
             (clock_real_ns() < overdue_ns || FAIL(error, ERROR_FAILED, "the search did not end"));
    return ok;
}

bool online_solver_begin(OnlineSolver *thought, const Cube *cube, Error *error)
{
    const ThinkOptions *thinking = &thought->thinking;
    Clock *clock = thought->robot->parts.clock;
    SearchOptions options = {
        .threads = thinking->threads, .time_ms = thinking->ms, .goes_on = thinking->ms > 0};
    if (clock->is_virtual)
        options.nodes = 1 + (int64_t)thinking->ms * VIRTUAL_NODES_PER_MS;
    use_score(&thought->score, &thought->robot->stance, &options);
    thought->sent = 0;
    thought->search = search_start(thinking->tables, cube, &options, error);
    if (!thought->search || !await_search(thought, error) || !take_best(thought, error))
        return false;
    // Through the driver, since a board must hear from it meanwhile.
    Driver *driver = thought->robot->parts.driver;
    return !clock->is_virtual ||
           driver->pause(driver, (int)(thought->solution.nodes / VIRTUAL_NODES_PER_MS), error);
}

// Only for a new solution, since on some rigs planning takes as long as a turn.
static bool update_course(OnlineSolver *thought, Error *error)
{
    const Robot *robot = thought->robot;
    const Solution *best = &thought->solution;
    Course *course = &thought->course;
    if (course->solution.length == best->length &&
        memcmp(course->solution.turns, best->turns, (size_t)best->length * sizeof(Turn)) == 0)
        return true;
    plan_release(&course->plan);
    *course = (Course){.first_turn = thought->sent};
    if (!planner_plan_sections(robot->planner, robot->stance, best->turns + thought->sent,
                           best->length - thought->sent, &course->plan, course->legs, error))
        return false;
    course->solution = *best;
    return true;
}

// Sends nothing if a better solution has come up meanwhile.
static bool send_next_turns(OnlineSolver *thought, Error *error)
{
    if (!update_course(thought, error))
        return false;
    Course *course = &thought->course;
    const PlanSection *leg = &course->legs[course->next_leg];
    const int sent = course->first_turn + leg->turns;
    thought->score.stances[sent] = leg->state;
    if (!search_commit(thought->search, course->solution.turns, sent))
        return true;
    const size_t first = course->next_leg++ ? leg[-1].groups : 0;
    thought->sent = sent;
    thought->robot->stance = leg->state;
    return executor_append(
        thought->robot->executor,
        &(Plan){.groups = course->plan.groups + first, .count = leg->groups - first}, error);
}

bool online_solver_feed(OnlineSolver *thought, Error *error)
{
    bool ok = take_best(thought, error);
    while (ok && thought->sent < thought->solution.length &&
           executor_unfinished(thought->robot->executor) < DRIVER_QUEUE)
        ok = send_next_turns(thought, error) && take_best(thought, error);
    if (thought->solution.length - thought->sent <= LAST_TURNS)
        search_cancel(thought->search);
    return ok;
}

bool online_solver_finish(OnlineSolver *thought, Error *error)
{
    const Robot *robot = thought->robot;
    Clock *clock = robot->parts.clock;
    bool ok = online_solver_feed(thought, error);
    while (ok && executor_unfinished(robot->executor)) {
        const int64_t before_ns = clock_now_ns(clock);
        ok = executor_wait_one(robot->executor, error);
        if (ok && clock->is_virtual) {
            search_allow(thought->search, (clock_now_ns(clock) - before_ns) / NS_PER_MS *
                                              VIRTUAL_NODES_PER_TURNING_MS);
            ok = await_search(thought, error);
        }
        ok = ok && online_solver_feed(thought, error);
    }
    search_cancel(thought->search);
    return ok && search_finish(thought->search, &thought->solution, error);
}

void online_solver_release(OnlineSolver *thought)
{
    search_free(thought->search);
    thought->search = NULL;
    plan_release(&thought->course.plan);
    thought->course = (Course){0};
}

bool online_solver_solve_at_rest(Robot *robot, const ThinkOptions *thinking, const Cube *cube, Solution *solution,
                 Error *error)
{
    OnlineSolver thought;
    online_solver_prepare(&thought, robot, thinking);
    const bool ok = online_solver_begin(&thought, cube, error);
    *solution = thought.solution;
    online_solver_release(&thought);
    return ok;
}
