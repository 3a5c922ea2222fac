// Tests of homing after a stop in motion that overlaps, on the twin.
#include "controller/robot/homing/homing.h"
#include "controller/robot/homing/mover.h"
#include "motion/interlock/coupling.h"
#include "motion/mechanisms/mechanism.h"
#include "motion/stops.h"
#include "tests/support/bench_rig.h"
#include "tests/support/support.h"

enum { SETTLE_MS = 5 }; // the longest on these rigs

// Returns, as bits, the axes of the wrists that are off their stops, and bit 3 for any slide.
static unsigned kinds_off_stops(const Rig *rig, const int32_t steps[JOINT_COUNT])
{
    unsigned kinds = 0;
    EACH_JOINT (joint, &rig->kinematics)
        if (stops_distance(rig, joint, steps[joint]))
            kinds |= 1U << (joint_is_slide(joint) ? AXIS_COUNT : joint_arm(joint) / 2);
    return kinds;
}

// Runs the plan at one part in `slowness` of full speed, and stops the driver when the plan has
// come to `ms`.
static void stop_at(BenchRig *bench, const Plan *plan, int slowness, int ms)
{
    Driver *driver = twin_driver(bench->twin);
    const Pose start = mechanism_start_pose(&bench->rig.kinematics);
    Executor *executor = executor_new(&bench->rig, driver, &start, 100 / slowness, &error);
    assert_ok(executor && executor_append(executor, plan, &error));
    for (size_t i = 0; plan_ms(&(Plan){plan->groups, i + 1, i + 1}) + SETTLE_MS < ms; i++)
        assert_ok(executor_wait_one(executor, &error));
    const int left_ms = slowness * ms - (int)(clock_now_ns(&bench->clock) / NS_PER_MS);
    assert_ok(driver->pause(driver, left_ms, &error));
    driver->stop(driver, "the test");
    executor_free(executor);
}

// Homes, and returns whether joints that get in each other's way were off their stops together.
static bool home_after_stop(BenchRig *bench, int ms)
{
    const Rig *rig = &bench->rig;
    Driver *driver = twin_driver(bench->twin);
    int32_t steps[JOINT_COUNT];
    assert_true(driver->get_positions(driver, steps));
    const bool had_overlapped = __builtin_popcount(kinds_off_stops(rig, steps)) > 1;
    driver->clear_stop(driver);
    if (!homing_with_cube(rig, driver, steps, false, &error))
        fail_msg("%s, stopped at %d ms: %s", rig->kinematics.name, ms, error.message);
    assert_true(driver->get_positions(driver, steps));
    assert_int_equal(kinds_off_stops(rig, steps), 0);
    EACH_JOINT (joint, &rig->kinematics)
        if (joint_is_slide(joint))
            assert_int_equal(stops_nearest(rig, joint, steps[joint]),
                             mechanism_start_pose(&rig->kinematics).at[joint]);
    return had_overlapped;
}

static void check_stops(const Rig *rig, const char *text, int slowness, int every_ms)
{
    const Cube cube = cube_solved(rig->kinematics.size);
    const Moves *moves = moves_of(text);
    BenchRig *bench = bench_rig_new(rig, &cube, 0);
    Plan plan = {0};
    assert_ok(
        planner_plan(bench->planner, &bench->state, moves->turns, moves->count, &plan, &error));
    int overlapped = 0;
    for (int ms = 1; ms < plan_ms(&plan); ms += every_ms) {
        stop_at(bench, &plan, slowness, ms);
        overlapped += home_after_stop(bench, ms);
        bench_rig_free(bench);
        bench = bench_rig_new(rig, &cube, 0);
    }
    assert_true(overlapped >= 5);
    plan_release(&plan);
    bench_rig_free(bench);
}

TEST(homing_recovers_a_wrist_and_slides_that_stopped_while_they_overlapped)
{
    const Rig sprint = rig_named("sprint");
    check_stops(&sprint, "R F'", 10, 7); // at full speed, braking outlasts the overlap
    const Rig steady =
        rig_with_keys("quad", "[turn]\ntolerance_degrees = 12\n[slide]\ntolerance_percent = 20\n");
    check_stops(&steady, "R F'", 1, 7);
}

TEST(homing_recovers_neighbouring_faces_that_stopped_while_they_cut_a_corner)
{
    const Rig rig =
        rig_with_keys("direct", "[turn]\ntolerance_degrees = 30\nreverse_tolerance_degrees = 15\n");
    check_stops(&rig, "R U' F2 L D R'", 1, 2);
}

// Both wrists are then equally near two stops, and within their play of both.
TEST(homing_turns_coupled_wrists_the_same_way_from_halfway_through_a_rotation)
{
    const Rig rig = rig_with_keys("quad", "[turn]\ntolerance_degrees = 25\n");
    const Cube cube = cube_solved(rig.kinematics.size);
    BenchRig *bench = bench_rig_new(&rig, &cube, 0);
    Driver *driver = twin_driver(bench->twin);
    const int right = joint_of_wrist(ARM_R);
    const int left = joint_of_wrist(ARM_L);
    const int32_t quarter = stops_steps(&bench->rig, right, 1);
    int32_t steps[JOINT_COUNT];
    assert_true(driver->get_positions(driver, steps));
    Mover mover = mover_at(&bench->rig, driver, steps, &error);
    assert_ok(mover_slide_to(&mover, 1U << ARM_F | 1U << ARM_B, 0));
    assert_ok(mover_turn_to(&mover, left, quarter));
    assert_ok(mover_slide_to(&mover, 1U << ARM_R, 3));
    assert_true(coupling_holds(&bench->rig, mover.steps, ARM_R));

    const Batch halfway = {
        .count = 2,
        .segments = {{right, 0, quarter / 2, .duration_ns = NS_PER_SECOND},
                     {left, quarter, quarter / 2, .duration_ns = NS_PER_SECOND}}};
    assert_ok(driver->submit(driver, &halfway, &error));
    assert_ok(driver->wait(driver, &(DriverReport){0}, &error));
    home_after_stop(bench, 0);
    bench_rig_free(bench);
}

RUN_TESTS(CASE(homing_recovers_a_wrist_and_slides_that_stopped_while_they_overlapped),
          CASE(homing_recovers_neighbouring_faces_that_stopped_while_they_cut_a_corner),
          CASE(homing_turns_coupled_wrists_the_same_way_from_halfway_through_a_rotation))
