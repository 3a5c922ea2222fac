// Tests of the plans and the solutions for a sketch's listed moves, against the stickers.
#include "common/base/io/text.h"
#include "common/puzzle/pieces.h"
#include "controller/rig_score.h"
#include "motion/mechanisms/commands.h"
#include "tests/support/bench_rig.h"
#include "tests/support/support.h"

#define SIDES "R = 100\nL = 110\nF = 120\nB = 130\n"

static Rig rig_listing(int size, const char *moves)
{
    char text[2048] = "";
    text_append(text, sizeof text, "[rig]\npuzzle = %dx%dx%d\nmechanism = sketch\n[move_ms]\n%s",
                size, size, size, moves);
    return rig_written(text);
}

// Makes the plan's moves on the stickers, and returns the sum of their listed times.
static int follow(const Rig *rig, const Plan *plan, Cube *cube)
{
    const SketchCommands *sketch = &rig->kinematics.sketch;
    int ms = 0;
    for (size_t i = 0; i < plan->count; i++) {
        const int command = plan->groups[i].actions[0].command;
        assert_true(sketch_is_move(sketch, command));
        cube_turn(cube, sketch->at[command].turn);
        ms += sketch->at[command].ms;
    }
    return ms;
}

// Returns whether some listed moves, that take less than `ms` in all, solve the cube.
static bool has_quicker_way(const Rig *rig, const Cube *cube, int ms)
{
    const SketchCommands *sketch = &rig->kinematics.sketch;
    if (cube_is_solved(cube))
        return true;
    EACH_LISTED_MOVE (move, sketch) {
        if (sketch->at[move].ms >= ms)
            continue;
        Cube next = *cube;
        cube_turn(&next, sketch->at[move].turn);
        if (has_quicker_way(rig, &next, ms - sketch->at[move].ms))
            return true;
    }
    return false;
}

static int plan_and_check(const Rig *rig, const Planner *planner, const Turn *turns, int count)
{
    Cube cube = cube_solved(rig->kinematics.size);
    for (int i = count - 1; i >= 0; i--)
        cube_turn(&cube, turn_inverse(turns[i]));
    RigState state = {0};
    Plan plan = {0};
    const int estimate = planner_estimate_ms(planner, &state, turns, count);
    assert_ok(planner_plan(planner, &state, turns, count, &plan, &error));
    const int ms = follow(rig, &plan, &cube);
    assert_true(cube_is_solved(&cube));
    assert_int_equal(plan_ms(&plan), ms);
    assert_int_equal(estimate, ms);
    plan_release(&plan);
    return ms;
}

static int ms_on(const Rig *rig, const char *text)
{
    Planner *planner = planner_new(&rig->kinematics, &error);
    assert_ok(planner);
    const int ms = plan_and_check(rig, planner, moves_of(text)->turns, moves_of(text)->count);
    planner_free(planner);
    return ms;
}

TEST(plans_take_the_quickest_listed_way)
{
    const Rig revenger = rig_named("revenger-sketch");
    assert_int_equal(ms_on(&revenger, "R2"), 340);
    assert_int_equal(ms_on(&revenger, "2R"), 540);
    assert_int_equal(ms_on(&revenger, "U"), 290 + 290 + 320); // a rotation of two wide turns
    assert_int_equal(ms_on(&revenger, "Rw F"), 290 + 320);
    assert_int_equal(ms_on(&revenger, "Rw U"), 290 + 320); // Lw brings U to a side
    const Rig five = rig_listing(3, SIDES "D = 140\n");
    assert_int_equal(ms_on(&five, "R2"), 200);
    assert_int_equal(ms_on(&five, "U'"), 2 * (2 * (120 + 130) + 2 * (100 + 110)) + 140);
}

TEST(no_listed_moves_are_quicker_than_the_plan_for_one_turn)
{
    const Rig rig = rig_listing(3, "D = 100\nD' = none\nD2 = 150\ny = 90\nx = 110\nx' = none\n");
    Planner *planner = planner_new(&rig.kinematics, &error);
    assert_ok(planner);
    for (int i = 0; i < FACE_COUNT * 3; i++) {
        const Turn turn = turn_make((Face)(i / 3), 1, 1, 1 + i % 3);
        Cube cube = cube_solved(3);
        cube_turn(&cube, turn_inverse(turn));
        assert_false(has_quicker_way(&rig, &cube, plan_and_check(&rig, planner, &turn, 1)));
    }
    planner_free(planner);
}

// Returns a random list's rig, which may be one that is refused.
static bool draw_rig(Random *random, Rig *rig)
{
    static const char *const names[] = {"R", "L",  "F",  "B",  "U",  "D",  "x", "y",
                                        "z", "Rw", "Dw", "Bw", "2L", "2F", "2U"};
    const int size = 2 + random_below(random, 3);
    char text[1024] = "";
    text_append(text, sizeof text, "[rig]\npuzzle = %dx%dx%d\nmechanism = sketch\n[move_ms]\n",
                size, size, size);
    for (size_t i = 0; i < (size == 2 ? 9 : COUNT_OF(names)); i++)
        for (int half = 0; half < 2; half++)
            if (random_below(random, 8) < (i < 6 ? 6 : 2))
                text_append(text, sizeof text, "%s%s = %d\n", names[i], half ? "2" : "",
                            50 + random_below(random, 500));
    return rig_parse(text, "drawn", 0, rig, &error);
}

static void check_solution(const Rig *rig, const Planner *planner, const Cube *scrambled_cube,
                           Symmetry orientation)
{
    RigScore score;
    RigState state = {.orientation = orientation};
    SearchOptions options = {.nodes = 1};
    Solution solution;
    Plan plan = {0};
    Cube cube = *scrambled_cube;
    rig_score_attach(&score, planner, &state, &options);
    assert_ok(search_solve(test_tables_for(tables_of_cube(cube.size)), &cube, &options, &solution,
                           &error));
    assert_ok(planner_plan(planner, &state, solution.turns, solution.length, &plan, &error));
    cube_rotate(&cube, orientation);
    follow(rig, &plan, &cube);
    assert_true(cube_is_solved(&cube));
    plan_release(&plan);
}

TEST(every_list_that_is_accepted_solves_a_cube_with_its_own_moves)
{
    Random random = {.state = 1};
    for (int accepted = 0; accepted < 12;) {
        Rig rig;
        if (!draw_rig(&random, &rig))
            continue;
        accepted++;
        Planner *planner = planner_new(&rig.kinematics, &error);
        assert_ok(planner);
        const Cube cube = pieces_random_cube(rig.kinematics.size, &random);
        check_solution(&rig, planner, &cube, (Symmetry)random_below(&random, ROTATION_COUNT));
        planner_free(planner);
    }
}

TEST(the_solver_does_without_what_a_4x4x4s_list_lacks)
{
    static const char *const lists[] = {SIDES "U = 90\nD = 90\nLw = 100\n2B = 100\n",
                                        SIDES "D = 90\nLw = 100\nDw = 100\nFw = 100\n"};
    Random random = {.state = 2};
    for (size_t i = 0; i < COUNT_OF(lists); i++) {
        const Rig rig = rig_listing(4, lists[i]);
        Planner *planner = planner_new(&rig.kinematics, &error);
        assert_ok(planner);
        const Cube cube = pieces_random_cube(4, &random);
        const Cube near = scrambled("Uw U");
        check_solution(&rig, planner, &cube, 0);
        check_solution(&rig, planner, &near, 0);
        const Turn *lacking = moves_of(i ? "U" : "Uw")->turns;
        assert_refused(planner_plan(planner, &(RigState){0}, lacking, 1, &(Plan){0}, &error),
                       "do not add up to these moves");
        planner_free(planner);
    }
}

TEST(jogged_moves_are_sent_as_listed_and_leave_the_cube_as_they_say)
{
    const Rig rig = rig_named("revenger-sketch");
    const Moves *moves = moves_of("U x Lw' 2D2 y 3Rw");
    Cube cube = cube_solved(4);
    BenchRig *bench = bench_rig_new(&rig, &cube, 0);
    Plan plan = {0};
    assert_ok(listed_plan_literally(bench->planner->listed, moves->turns, moves->count,
                                    &bench->state.pose, &plan, &error));
    assert_string_equal(rig.kinematics.sketch.at[plan.groups[0].actions[0].command].name, "U");
    assert_ok(executor_append(bench->executor, &plan, &error) &&
              executor_wait_all(bench->executor, &error));
    cube_apply(&cube, moves->turns, moves->count);
    const Cube end = twin_cube(bench->twin);
    assert_memory_equal(end.colour, cube.colour, sizeof cube.colour);
    plan_release(&plan);
    bench_rig_free(bench);
}

TEST(the_interlock_admits_only_a_sketchs_own_commands)
{
    const Rig rig = rig_named("revenger-sketch");
    const Cube cube = cube_solved(4);
    BenchRig *bench = bench_rig_new(&rig, &cube, 0);
    Group group = commands_group(&rig.kinematics, &bench->state.pose, 1);
    group.actions[0].duration_ms--;
    assert_refused(executor_append(bench->executor, &(Plan){&group, 1, 1}, &error),
                   "R has another turn or time");
    group.actions[0].command = 0;
    assert_refused(executor_append(bench->executor, &(Plan){&group, 1, 1}, &error),
                   "not one of the sketch's commands");
    Timeline timeline;
    timeline_init(&timeline, &rig, twin_driver(bench->twin), (int32_t[JOINT_COUNT]){0});
    const BatchList steps = {
        .count = 1,
        .batches = {{.count = 1, .segments = {{.target_steps = 5, .duration_ns = NS_PER_SECOND}}}},
        .is_forced = true};
    assert_refused(timeline_send(&timeline, &steps, 0, &error), "only the moves in [move_ms]");
    bench_rig_free(bench);
}

RUN_TESTS(CASE(plans_take_the_quickest_listed_way),
          CASE(no_listed_moves_are_quicker_than_the_plan_for_one_turn),
          CASE(every_list_that_is_accepted_solves_a_cube_with_its_own_moves),
          CASE(the_solver_does_without_what_a_4x4x4s_list_lacks),
          CASE(jogged_moves_are_sent_as_listed_and_leave_the_cube_as_they_say),
          CASE(the_interlock_admits_only_a_sketchs_own_commands))
