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
    score->costs.avoided_moves = 0;
    for (int move = 0; move < MOVE_COUNT; move++)
        if (planner_lacks_face(score->planner, stance, move_to_turn(move).face))
            score->costs.avoided_moves |= 1U << move;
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

void online_solver_prepare(OnlineSolver *solver, Controller *controller, const ThinkOptions *thinking)
{
    *solver = (OnlineSolver){.controller = controller, .thinking = *thinking};
    rig_score_attach(&solver->score, controller->planner, &controller->stance, &(SearchOptions){0});
}

// Where a search has ended without a solution, it says why.
static bool take_best(OnlineSolver *solver, Error *error)
{
    return search_best(solver->search, &solver->solution) ||
           search_finish(solver->search, &solver->solution, error);
}

static bool await_search(const OnlineSolver *solver, Error *error)
{
    Driver *driver = solver->controller->parts.driver;
    const int64_t overdue_ns =
        clock_real_ns() + (OVERDUE_TIMES * (int64_t)solver->thinking.ms + OVERDUE_MS) * NS_PER_MS;
    bool ok = true;
    while (ok && !search_wait(solver->search, POLL_MS))
        ok = driver->pause(driver, 0, error) &&
             (clock_real_ns() < overdue_ns || FAIL(error, ERROR_FAILED, "the search did not end"));
    return ok;
}

bool online_solver_begin(OnlineSolver *solver, const Cube *cube, Error *error)
{
    const ThinkOptions *thinking = &solver->thinking;
    Clock *clock = solver->controller->parts.clock;
    SearchOptions options = {
        .threads = thinking->threads, .time_ms = thinking->ms, .keeps_running = thinking->ms > 0};
    if (clock->is_virtual)
        options.nodes = 1 + (int64_t)thinking->ms * VIRTUAL_NODES_PER_MS;
    use_score(&solver->score, &solver->controller->stance, &options);
    solver->sent = 0;
    solver->search = search_start(thinking->tables, cube, &options, error);
    if (!solver->search || !await_search(solver, error) || !take_best(solver, error))
        return false;
    // Through the driver, since a board must hear from it meanwhile.
    Driver *driver = solver->controller->parts.driver;
    return !clock->is_virtual ||
           driver->pause(driver, (int)(solver->solution.nodes / VIRTUAL_NODES_PER_MS), error);
}

// Only for a new solution, since on some rigs planning takes as long as a turn.
static bool update_course(OnlineSolver *solver, Error *error)
{
    const Controller *controller = solver->controller;
    const Solution *best = &solver->solution;
    CurrentPlan *current = &solver->current;
    if (current->solution.length == best->length &&
        memcmp(current->solution.turns, best->turns, (size_t)best->length * sizeof(Turn)) == 0)
        return true;
    plan_release(&current->plan);
    *current = (CurrentPlan){.first_turn = solver->sent};
    if (!planner_plan_sections(controller->planner, controller->stance, best->turns + solver->sent,
                           best->length - solver->sent, &current->plan, current->legs, error))
        return false;
    current->solution = *best;
    return true;
}

// Sends nothing if a better solution has come up meanwhile.
static bool send_next_turns(OnlineSolver *solver, Error *error)
{
    if (!update_course(solver, error))
        return false;
    CurrentPlan *current = &solver->current;
    const PlanSection *leg = &current->legs[current->next_leg];
    const int sent = current->first_turn + leg->turns;
    solver->score.stances[sent] = leg->state;
    if (!search_commit(solver->search, current->solution.turns, sent))
        return true;
    const size_t first = current->next_leg++ ? leg[-1].groups : 0;
    solver->sent = sent;
    solver->controller->stance = leg->state;
    return executor_append(
        solver->controller->executor,
        &(Plan){.groups = current->plan.groups + first, .count = leg->groups - first}, error);
}

bool online_solver_feed(OnlineSolver *solver, Error *error)
{
    bool ok = take_best(solver, error);
    while (ok && solver->sent < solver->solution.length &&
           executor_unfinished(solver->controller->executor) < DRIVER_QUEUE)
        ok = send_next_turns(solver, error) && take_best(solver, error);
    if (solver->solution.length - solver->sent <= LAST_TURNS)
        search_cancel(solver->search);
    return ok;
}

bool online_solver_finish(OnlineSolver *solver, Error *error)
{
    const Controller *controller = solver->controller;
    Clock *clock = controller->parts.clock;
    bool ok = online_solver_feed(solver, error);
    while (ok && executor_unfinished(controller->executor)) {
        const int64_t before_ns = clock_now_ns(clock);
        ok = executor_wait_one(controller->executor, error);
        if (ok && clock->is_virtual) {
            search_add_nodes(solver->search, (clock_now_ns(clock) - before_ns) / NS_PER_MS *
                                              VIRTUAL_NODES_PER_TURNING_MS);
            ok = await_search(solver, error);
        }
        ok = ok && online_solver_feed(solver, error);
    }
    search_cancel(solver->search);
    return ok && search_finish(solver->search, &solver->solution, error);
}

void online_solver_release(OnlineSolver *solver)
{
    search_free(solver->search);
    solver->search = NULL;
    plan_release(&solver->current.plan);
    solver->current = (CurrentPlan){0};
}

bool online_solver_solve_at_rest(Controller *controller, const ThinkOptions *thinking, const Cube *cube, Solution *solution,
                 Error *error)
{
    OnlineSolver solver;
    online_solver_prepare(&solver, controller, thinking);
    const bool ok = online_solver_begin(&solver, cube, error);
    *solution = solver.solution;
    online_solver_release(&solver);
    return ok;
}
