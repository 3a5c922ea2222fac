#include "common/puzzle/pieces.h"
#include "controller/attempt.h"
#include "tests/support/bench_rig.h"
#include "tests/support/support.h"

static Robot *robot_on(BenchRig *bench)
{
    RobotParts parts = {&bench->rig, &bench->clock, twin_driver(bench->twin), {0}, NULL};
    for (int i = 0; i < bench->rig.camera_count; i++)
        parts.cameras[i] = twin_camera(bench->twin, i);
    Robot *robot = robot_new(&parts, &error);
    assert_ok(robot);
    return robot;
}

static bool attempt_with(Robot *robot, Attempt *attempt)
{
    return attempt_run(robot, &(AttemptOptions){.tables = test_tables(), .think_ms = 10}, attempt,
                       &error);
}

TEST(attempts_solve_the_twin_on_any_rig_and_can_follow_each_other)
{
    Random random = {.state = 1};
    for (uint64_t seed = 0; seed < 6; seed++) {
        Rig rig = seed == 0 ? rig_named("tests/samples/rig-v1.ini") : random_rig(&random);
        rig.cameras[0].rotation = (int)(seed + 1) % 4;
        const Cube loaded = pieces_random_cube(4, &random);
        BenchRig *bench = bench_rig_new(&rig, &loaded, seed);
        Robot *robot = robot_on(bench);
        Attempt attempt;
        assert_ok(attempt_with(robot, &attempt));
        assert_memory_equal(attempt.scan.cube.colour, loaded.colour, 96);
        assert_true(attempt.solved && 0 < attempt.scanned_ms &&
                    attempt.scanned_ms < attempt.thought_ms &&
                    attempt.thought_ms < attempt.moved_ms);
        const Cube end = twin_cube(bench->twin);
        assert_true(cube_is_solved(&end));
        if (seed < 2) {
            assert_ok(attempt_with(robot, &attempt));
            assert_int_equal(attempt.solution.length, 0);
            assert_int_equal(attempt.moved_ms, attempt.scanned_ms);
        }
        robot_free(robot);
        bench_rig_free(bench);
    }
}

// Loses one quarter turn of arm R without a word, as a slipping cube would.
typedef struct {
    Driver driver;
    Driver *real;
    int turns_left;
    int32_t lost_steps;
    int32_t lost_at_report[DRIVER_QUEUE];
    int sent, reported;
} Slipping;

static bool slipping_submit(Driver *driver, const DriverGroup *group, Error *failure)
{
    Slipping *slipping = (Slipping *)driver;
    DriverGroup changed = *group;
    for (int i = 0; i < changed.count; i++)
        if (changed.moves[i].joint == joint_of_wrist(ARM_R)) {
            slipping->lost_steps += changed.count == 1 && --slipping->turns_left == 0 ? 800 : 0;
            changed.moves[i].target_steps -= slipping->lost_steps;
        }
    slipping->lost_at_report[slipping->sent++ % DRIVER_QUEUE] = slipping->lost_steps;
    return slipping->real->submit(slipping->real, &changed, failure);
}

static bool slipping_wait(Driver *driver, DriverReport *report, Error *failure)
{
    Slipping *slipping = (Slipping *)driver;
    const bool ok = slipping->real->wait(slipping->real, report, failure);
    report->steps[joint_of_wrist(ARM_R)] +=
        slipping->lost_at_report[slipping->reported++ % DRIVER_QUEUE];
    return ok;
}

static void slipping_stop(Driver *driver, const char *reason)
{
    Driver *real = ((Slipping *)driver)->real;
    real->stop(real, reason);
}

TEST(the_second_look_catches_a_turn_that_slipped)
{
    const Rig rig = rig_named("quad");
    const Cube loaded = pieces_random_cube(4, &(Random){.state = 2});
    BenchRig *bench = bench_rig_new(&rig, &loaded, 0);
    Slipping slipping = {
        {slipping_submit, slipping_wait, slipping_stop}, twin_driver(bench->twin), .turns_left = 2};
    Robot *robot = robot_new(
        &(RobotParts){
            &bench->rig, &bench->clock, &slipping.driver, {twin_camera(bench->twin, 0)}, NULL},
        &error);
    Attempt attempt;
    assert_refused(attempt_with(robot, &attempt), "not solved after the last turn");
    assert_false(attempt.solved);
    robot_free(robot);
    bench_rig_free(bench);
}

TEST(an_unsure_scan_turns_no_layer_and_stops_the_robot)
{
    const Rig rig = rig_named("quad");
    Cube loaded = pieces_random_cube(4, &(Random){.state = 3});
    cube_recolour(&loaded, (const uint8_t[]){0, 1, 2, 3, 1, 5});
    BenchRig *bench = bench_rig_new(&rig, &loaded, 0);
    Robot *robot = robot_on(bench);
    Attempt attempt;
    assert_refused(attempt_with(robot, &attempt), "stickers in doubt");
    cube_rotate(&loaded, robot->stance.orientation);
    assert_memory_equal(twin_cube(bench->twin).colour, loaded.colour, 96);
    assert_refused(attempt_with(robot, &attempt), "stopped");
    robot_free(robot);
    bench_rig_free(bench);
}

RUN_TESTS(CASE(attempts_solve_the_twin_on_any_rig_and_can_follow_each_other),
          CASE(the_second_look_catches_a_turn_that_slipped),
          CASE(an_unsure_scan_turns_no_layer_and_stops_the_robot))
