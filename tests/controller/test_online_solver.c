// Tests of the solver's score for a rig, and of improving a solution while the robot turns.
#include "common/puzzle/pieces.h"
#include "controller/online_solver.h"
#include "tests/support/bench_rig.h"
#include "tests/support/support.h"

#include <pthread.h>
#include <stdatomic.h>
#include <unistd.h>

static MoveCosts costs_of(const Rig *rig)
{
    static RigScore score;
    Planner *planner = planner_new(&rig->kinematics, &error);
    assert_ok(planner);
    rig_score_attach(&score, planner, &(RigState){mechanism_start_pose(&rig->kinematics), 0},
                     &(SearchOptions){0});
    planner_free(planner);
    return score.costs;
}

TEST(learnt_costs_are_those_of_the_rig)
{
    // On quad a turn adds from 150 ms, on the same axis, to 390.
    const Rig rig = rig_named("quad");
    const MoveCosts costs = costs_of(&rig);
    for (int stage = 0; stage < STAGE_COUNT; stage++)
        assert_in_range(costs.typical[stage], 280, 360);
    assert_int_equal(costs.avoided_moves, 0);

    const Rig five = rig_written("[rig]\nmechanism = direct\narms = R L F B D\n"
                                 "[turn]\nquarter_ms = 50\n");
    const MoveCosts without_u = costs_of(&five);
    assert_in_range(without_u.typical[STAGE_FINISH], 50, 100);
    for (int move = 0; move < MOVE_COUNT; move++)
        assert_int_equal(without_u.avoided_moves >> move & 1, move_to_turn(move).face == FACE_U);
}

TEST(the_wait_before_the_first_move_follows_the_speed)
{
    const Rig rig = rig_named("quad");
    Planner *planner = planner_new(&rig.kinematics, &error);
    assert_int_equal(rig_score_think_ms(planner, 100), 132);
    assert_int_equal(rig_score_think_ms(planner, 50), 264);
    planner_free(planner);
}

TEST(solutions_for_a_rig_are_quicker_on_it_than_the_shortest)
{
    static RigScore score;
    Random random = {.state = 2};
    for (const char *const *name = (const char *[]){"turntable", "duo", NULL}; *name; name++) {
        const Rig rig = rig_named(*name);
        const RigState start = {mechanism_start_pose(&rig.kinematics), 0};
        Planner *planner = planner_new(&rig.kinematics, &error);
        SearchOptions options[2] = {{.nodes = 1000000}, {.nodes = 1000000}};
        rig_score_attach(&score, planner, &start, &options[1]);
        int64_t ms[2] = {0};
        for (int i = 0; i < 12; i++) {
            const Cube cube = pieces_random_cube(4, &random);
            for (int aimed = 0; aimed < 2; aimed++) {
                Solution found;
                assert_ok(search_solve(test_tables(), &cube, &options[aimed], &found, &error));
                ms[aimed] += planner_ms(planner, &start, found.turns, found.length, &error);
            }
        }
        assert_true(ms[1] < ms[0]);
        planner_free(planner);
    }
}

TEST(the_plan_improves_while_the_robot_turns_and_the_motors_never_wait)
{
    Random random = {.state = 1};
    int improved = 0;
    for (int i = 0; i < 6; i++) {
        const Rig rig = i % 2 ? random_rig(&random) : rig_named("quad");
        Cube cube = pieces_random_cube(4, &random);
        BenchRig *bench = bench_rig_new(&rig, &cube, 0);
        Controller *controller = controller_new(
            &(ControllerParts){&bench->rig, &bench->clock, .driver = twin_driver(bench->twin)},
            &error);
        OnlineSolver solver;
        online_solver_prepare(&solver, controller,
                              &(ThinkOptions){.tables = test_tables(), .ms = 1, .threads = 1});
        assert_ok(online_solver_begin(&solver, &cube, &error));
        const int first_ms = planner_ms(controller->planner, &controller->state,
                                        solver.solution.turns, solver.solution.length, &error);
        assert_ok(online_solver_finish(&solver, &error));
        size_t count = 0;
        const LoggedGroup *log = executor_log(controller->executor, &count);
        for (size_t k = 1; k < count; k++)
            assert_int_equal(log[k].start_ns,
                             log[k - 1].end_ns + log[k - 1].group.settle_ms * NS_PER_MS);
        const int64_t ms = (log[count - 1].end_ns - log[0].start_ns) / NS_PER_MS;
        assert_in_range(ms, 1, first_ms);
        improved += ms < first_ms;
        cube_apply(&cube, solver.solution.turns, solver.solution.length);
        const Cube end = twin_cube(bench->twin);
        assert_true(cube_is_solved(&cube) && cube_is_solved(&end));
        online_solver_release(&solver);
        controller_free(controller);
        bench_rig_free(bench);
    }
    assert_true(improved >= 3);
}

// A score that another thread can hold up, as a slow core would.
typedef struct {
    SearchOptions real;
    pthread_mutex_t gate;
    atomic_bool gave_up;
} GatedScore;

static int64_t gated_score(void *context, const Turn *turns, int count, int committed)
{
    GatedScore *score = context;
    const struct timespec until = {.tv_sec = time(NULL) + 60};
    if (!score->gave_up && pthread_mutex_timedlock(&score->gate, &until) == 0)
        pthread_mutex_unlock(&score->gate);
    else
        score->gave_up = true;
    return score->real.score(score->real.score_context, turns, count, committed);
}

TEST(the_whole_plan_can_be_taken_while_the_planner_is_held_up)
{
    static RigScore score;
    static GatedScore gated = {.gate = PTHREAD_MUTEX_INITIALIZER};
    const Rig rig = rig_named("quad");
    Cube cube = pieces_random_cube(4, &(Random){.state = 3});
    BenchRig *bench = bench_rig_new(&rig, &cube, 0);
    rig_score_attach(&score, bench->planner, &bench->state, &gated.real);
    const SearchOptions options = {.threads = 1,
                                   .keeps_running = true,
                                   .costs = gated.real.costs,
                                   .score = gated_score,
                                   .score_context = &gated};
    Search *search = search_start(test_tables(), &cube, &options, &error);
    assert_true(search_wait(search, 60000));
    Replanner *replanner = replanner_new(search, &score, true, &error);
    for (bool is_ready = false; !is_ready;)
        assert_ok(replanner_wait(replanner, 100, &is_ready, &error));

    pthread_mutex_lock(&gated.gate);
    Plan plan = {0};
    while (replanner_progress(replanner).taken < replanner_progress(replanner).solution.length) {
        assert_ok(replanner_take(replanner, &plan, &error));
        usleep(1000); // so that the other threads reach the gate
    }
    pthread_mutex_unlock(&gated.gate);
    assert_false(gated.gave_up);

    assert_ok(executor_append(bench->executor, &plan, &error) &&
              executor_wait_all(bench->executor, &error));
    cube = twin_cube(bench->twin);
    assert_true(cube_is_solved(&cube));
    plan_release(&plan);
    replanner_free(replanner);
    search_free(search);
    bench_rig_free(bench);
}

RUN_TESTS(CASE(the_whole_plan_can_be_taken_while_the_planner_is_held_up),
          CASE(learnt_costs_are_those_of_the_rig),
          CASE(the_wait_before_the_first_move_follows_the_speed),
          CASE(solutions_for_a_rig_are_quicker_on_it_than_the_shortest),
          CASE(the_plan_improves_while_the_robot_turns_and_the_motors_never_wait))
