// Tests of whole attempts on the twin: solving, recovering from a slip, and an unsure scan.
#include "common/puzzle/pieces.h"
#include "controller/attempt.h"
#include "tests/support/bench_rig.h"
#include "tests/support/support.h"

static Controller *controller_on(BenchRig *bench)
{
    ControllerParts parts = {.rig = &bench->rig, .clock = &bench->clock};
    twin_get_devices(bench->twin, &parts.driver, parts.cameras);
    Controller *controller = controller_new(&parts, &error);
    assert_ok(controller);
    return controller;
}

static bool attempt_with(Controller *controller, int recoveries, Attempt *attempt)
{
    return attempt_run(
        controller,
        &(AttemptOptions){.thinking = {.tables = test_tables(), .ms = 10, .threads = 1},
                          .recoveries = recoveries},
        attempt, &error);
}

TEST(attempts_solve_the_twin_on_any_rig_and_can_follow_each_other)
{
    Random random = {.state = 1};
    for (uint64_t seed = 0; seed < 6; seed++) {
        Rig rig = seed == 0 ? rig_named("tests/samples/rig-v1.ini") : random_rig(&random);
        rig.cameras.at[0].rotation = (int)(seed + 1) % 4;
        const Cube loaded = pieces_random_cube(4, &random);
        BenchRig *bench = bench_rig_new(&rig, &loaded, seed);
        Controller *controller = controller_on(bench);
        Attempt attempt;
        assert_ok(attempt_with(controller, 0, &attempt));
        assert_memory_equal(attempt.scan.cube.colour, loaded.colour, 96);
        assert_true(attempt.solved && attempt.scan_ms > 0 && attempt.think_ms > 0 &&
                    attempt.move_ms > 0);
        const Cube end = twin_cube(bench->twin);
        assert_true(cube_is_solved(&end));
        if (seed < 2) {
            assert_ok(attempt_with(controller, 0, &attempt));
            assert_int_equal(attempt.solution.length, 0);
            assert_int_equal(attempt_total_ms(&attempt), attempt.scan_ms);
        }
        controller_free(controller);
        bench_rig_free(bench);
    }
}

// Both show the same pictures at first, so only the end of the solve can tell them apart.
TEST(mirrored_corner_cameras_are_named_and_a_cube_with_mirrored_colours_is_solved)
{
    Rig rig = rig_named("direct");
    for (RigCamera *camera = rig.cameras.at; camera < rig.cameras.at + 2; camera++) {
        camera->width = 240;
        camera->height = 180;
    }
    for (int are_mirrored = 0; are_mirrored < 2; are_mirrored++) {
        Cube cube = pieces_random_cube(3, &(Random){.state = 1});
        if (!are_mirrored)
            cube_recolour(&cube, (const uint8_t[]){FACE_U, FACE_L, FACE_F, FACE_D, FACE_R, FACE_B});
        BenchRig *bench = bench_rig_new(&rig, &cube, 1);
        for (int i = 0; i < rig.cameras.count; i++)
            twin_set_mishap(bench->twin, i, (CameraMishap){.is_mirrored = are_mirrored});
        Controller *controller = controller_on(bench);
        Attempt attempt;
        if (are_mirrored)
            assert_refused(attempt_with(controller, 0, &attempt), "the picture is mirrored");
        else
            assert_ok(attempt_with(controller, 0, &attempt));
        controller_free(controller);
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

static bool slipping_submit(Driver *driver, const Batch *group, Error *failure)
{
    Slipping *slipping = (Slipping *)driver;
    Batch changed = *group;
    for (int i = 0; i < changed.count; i++)
        if (changed.segments[i].joint == joint_of_wrist(ARM_R)) {
            slipping->lost_steps += changed.count == 1 && --slipping->turns_left == 0 ? 800 : 0;
            changed.segments[i].target_steps -= slipping->lost_steps;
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

static bool slipping_pause(Driver *driver, int ms, Error *failure)
{
    Driver *real = ((Slipping *)driver)->real;
    return real->pause(real, ms, failure);
}

TEST(the_second_look_catches_a_turn_that_slipped_and_recovery_is_on_the_clock)
{
    const Rig rig = rig_named("quad");
    const Cube loaded = pieces_random_cube(4, &(Random){.state = 2});
    Attempt attempts[2];
    for (int recoveries = 0; recoveries < 2; recoveries++) {
        BenchRig *bench = bench_rig_new(&rig, &loaded, 0);
        Slipping slipping = {{.submit = slipping_submit,
                              .wait = slipping_wait,
                              .stop = slipping_stop,
                              .pause = slipping_pause,
                              .clock = &bench->clock},
                             twin_driver(bench->twin),
                             .turns_left = 2};
        Controller *controller =
            controller_new(&(ControllerParts){&bench->rig, &bench->clock, &slipping.driver,
                                              .cameras = {twin_camera(bench->twin, 0)}},
                           &error);
        Attempt *attempt = &attempts[recoveries];
        const bool solved = attempt_with(controller, recoveries, attempt);
        if (!recoveries)
            assert_refused(solved, "not solved after the last turn");
        const Cube end = twin_cube(bench->twin);
        assert_true(solved == recoveries && attempt->solved == solved &&
                    cube_is_solved(&end) == solved && attempt->recoveries == recoveries);
        size_t count = 0;
        const LoggedGroup *log = executor_log(controller->executor, &count);
        assert_int_equal(attempt_total_ms(attempt),
                         (log[attempt->groups - 1].end_ns - attempt->start_ns) / NS_PER_MS);
        controller_free(controller);
        bench_rig_free(bench);
    }
    assert_true(attempts[1].scan_ms > attempts[0].scan_ms &&
                attempts[1].move_ms > attempts[0].move_ms);
}

TEST(an_unsure_scan_turns_no_layer_and_stops_the_robot)
{
    const Rig rig = rig_named("quad");
    Cube loaded = pieces_random_cube(4, &(Random){.state = 3});
    cube_recolour(&loaded, (const uint8_t[]){0, 1, 2, 3, 1, 5});
    BenchRig *bench = bench_rig_new(&rig, &loaded, 0);
    Controller *controller = controller_on(bench);
    Attempt attempt;
    assert_refused(attempt_with(controller, 2, &attempt), "stickers in doubt");
    assert_int_equal(attempt.recoveries, 2);
    cube_rotate(&loaded, controller->state.orientation);
    assert_memory_equal(twin_cube(bench->twin).colour, loaded.colour, 96);
    assert_refused(attempt_with(controller, 0, &attempt), "stopped");
    controller_free(controller);
    bench_rig_free(bench);
}

RUN_TESTS(CASE(mirrored_corner_cameras_are_named_and_a_cube_with_mirrored_colours_is_solved),
          CASE(attempts_solve_the_twin_on_any_rig_and_can_follow_each_other),
          CASE(the_second_look_catches_a_turn_that_slipped_and_recovery_is_on_the_clock),
          CASE(an_unsure_scan_turns_no_layer_and_stops_the_robot))
