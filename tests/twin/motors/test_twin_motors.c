// Tests the twin's driver.
#include "controller/robot/homing/homing.h"
#include "tests/support/bench_rig.h"
#include "tests/support/support.h"
#include "twin/motors/twin_motors.h"

#include <math.h>
#include <pthread.h>
#include <unistd.h>

static void *stop_soon(void *driver)
{
    usleep(20000);
    ((Driver *)driver)->stop(driver, "another thread");
    return NULL;
}

TEST(on_the_real_clock_a_stop_ends_a_wait)
{
    const Rig rig = rig_named("quad");
    const Cube cube = cube_solved(4);
    Clock clock;
    clock_init(&clock, false);
    Twin *twin = twin_new(&rig, &clock, &cube, 0, &error);
    Driver *driver = twin_driver(twin);
    assert_ok(driver->submit(driver,
                             &(Batch){.count = 1,
                                      .segments = {{.joint = joint_of_slide(ARM_F),
                                                    .duration_ns = 3600 * NS_PER_SECOND}}},
                             &error));
    pthread_t thread;
    assert_int_equal(pthread_create(&thread, NULL, stop_soon, driver), 0);
    DriverReport report;
    assert_refused(driver->wait(driver, &report, &error), "stopped: another thread");
    pthread_join(thread, NULL);
    twin_free(twin);
}

enum { R_WRIST, R_SLIDE, L_WRIST, L_SLIDE, F_WRIST, F_SLIDE, B_WRIST, B_SLIDE };

static Segment move(const BenchRig *bench, int joint, int from, int to, int64_t start_ms, int ms)
{
    Segment segment = {.joint = joint,
                       .from_steps = from,
                       .target_steps = to,
                       .start_ns = start_ms * NS_PER_MS,
                       .duration_ns = ms * NS_PER_MS};
    segment_set_ramp(&segment, bench->rig.wiring.motors[joint].acceleration);
    return segment;
}

static void submit_one(const BenchRig *bench, Segment segment)
{
    Driver *driver = twin_driver(bench->twin);
    assert_ok(driver->submit(driver, &(Batch){.count = 1, .segments = {segment}}, &error));
}

static DriverReport wait_for(const BenchRig *bench, int start_ms, int end_ms)
{
    Driver *driver = twin_driver(bench->twin);
    DriverReport report;
    assert_ok(driver->wait(driver, &report, &error));
    assert_int_equal(report.start_ns, start_ms * NS_PER_MS);
    assert_int_equal(report.end_ns, end_ms * NS_PER_MS);
    return report;
}

// Returns sprint's twin at 200 ms, with its arms F and B open.
static BenchRig *sprint_ready_to_turn(void)
{
    const Rig rig = rig_named("sprint");
    const Cube cube = cube_solved(4);
    BenchRig *bench = bench_rig_new(&rig, &cube, 0);
    submit_one(bench, move(bench, F_SLIDE, 186, 0, 0, 200));
    submit_one(bench, move(bench, B_SLIDE, 186, 0, 0, 200));
    wait_for(bench, 0, 200);
    wait_for(bench, 0, 200);
    return bench;
}

// Returns where the wrist's shaft is at that time, in steps.
static double wrist_at(BenchRig *bench, int joint, int ms)
{
    clock_wait_until(&bench->clock, ms * NS_PER_MS);
    const Mechanics mechanics =
        twin_motors_mechanics_at((TwinMotors *)twin_driver(bench->twin), ms * NS_PER_MS);
    return 50 * mechanics.joint[joint];
}

TEST(batches_overlap_on_their_ramps_and_each_reports_its_own_positions)
{
    BenchRig *bench = sprint_ready_to_turn();
    submit_one(bench, move(bench, R_WRIST, 0, 100, 210, 200));
    submit_one(bench, move(bench, L_WRIST, 0, 50, 220, 76));
    assert_true(wrist_at(bench, R_WRIST, 210) == 0);
    assert_true(fabs(wrist_at(bench, L_WRIST, 240) - 35000 * 0.02 * 0.02 / 2) < 1e-3);
    assert_int_equal(wait_for(bench, 210, 410).steps[L_WRIST], 0);
    const DriverReport second = wait_for(bench, 220, 296);
    assert_int_equal(second.steps[R_WRIST], 100);
    assert_int_equal(second.steps[L_WRIST], 50);
    bench_rig_free(bench);
}

TEST(a_late_batch_is_put_off_with_those_behind_it_until_the_queue_is_empty)
{
    BenchRig *bench = sprint_ready_to_turn();
    Driver *driver = twin_driver(bench->twin);
    submit_one(bench, move(bench, R_WRIST, 0, 50, 170, 80));
    submit_one(bench, move(bench, R_WRIST, 50, 100, 260, 80));
    const Batch too_soon = {.count = 1, .segments = {move(bench, R_WRIST, 100, 150, 339, 80)}};
    assert_refused(driver->submit(driver, &too_soon, &error), "two moves at once");
    wait_for(bench, 200, 280);
    wait_for(bench, 290, 370);
    submit_one(bench, move(bench, R_WRIST, 100, 150, 375, 80));
    wait_for(bench, 375, 455);
    bench_rig_free(bench);
}

// Returns sprint's twin in the middle of a half turn, at its top speed.
static BenchRig *sprint_at_speed(void)
{
    BenchRig *bench = sprint_ready_to_turn();
    submit_one(bench, move(bench, R_WRIST, 0, 100, 200, 108));
    clock_wait_until(&bench->clock, 254 * NS_PER_MS);
    return bench;
}

TEST(a_halt_at_speed_leaves_the_count_of_steps_wrong_and_the_cube_then_jams)
{
    BenchRig *bench = sprint_at_speed();
    Driver *driver = twin_driver(bench->twin);
    const Wiring wiring = bench->rig.wiring;
    for (int joint = 0; joint < JOINT_COUNT; joint++)
        bench->rig.wiring.motors[joint].acceleration = 0; // so that the driver does not brake
    driver->stop(driver, "the test");
    bench->rig.wiring = wiring;
    int32_t steps[JOINT_COUNT];
    assert_true(driver->get_positions(driver, steps));
    assert_int_equal(steps[R_WRIST], 50);
    assert_true(wrist_at(bench, R_WRIST, 1000) >= 54);
    driver->clear_stop(driver);
    assert_refused(homing_with_cube(&bench->rig, driver, steps, false, &error), "jammed");
    bench_rig_free(bench);
}

TEST(an_emergency_stop_ends_the_steps_at_once_and_the_motor_coasts)
{
    BenchRig *bench = sprint_at_speed();
    Driver *driver = twin_driver(bench->twin);
    twin_emergency_stop(bench->twin);
    assert_refused(driver->wait(driver, &(DriverReport){0}, &error), "emergency stop");
    int32_t steps[JOINT_COUNT];
    assert_false(driver->get_positions(driver, steps));
    assert_int_equal(steps[R_WRIST], 50);
    assert_true(wrist_at(bench, R_WRIST, 1000) > 75);
    bench_rig_free(bench);
}

RUN_TESTS(CASE(on_the_real_clock_a_stop_ends_a_wait),
          CASE(batches_overlap_on_their_ramps_and_each_reports_its_own_positions),
          CASE(a_late_batch_is_put_off_with_those_behind_it_until_the_queue_is_empty),
          CASE(a_halt_at_speed_leaves_the_count_of_steps_wrong_and_the_cube_then_jams),
          CASE(an_emergency_stop_ends_the_steps_at_once_and_the_motor_coasts))
