// Tests of opposite wrists that can only turn together, on motors that are not alike.
#include "controller/robot/homing/homing.h"
#include "motion/interlock/coupling.h"
#include "motion/stops.h"
#include "motion/timeline/compile.h"
#include "tests/support/bench_rig.h"
#include "tests/support/support.h"

// As tuning may leave them. With both, neither motor can follow the other's quickest move.
#define WEAK_L "[wrist L]\nacceleration = 250000\n"
#define SLOW_R "[wrist R]\nspeed = 6000\n"
#define DEEP "[rig]\nstart_depth = 3\n"

static Group rotation_at(const Rig *rig, const Pose *pose, int quarters)
{
    Pose to = *pose;
    to.at[joint_of_wrist(ARM_R)] += quarters;
    to.at[joint_of_wrist(ARM_L)] -= quarters;
    return group_between(rig, pose, to);
}

static bool is_coupled(const char *name, Pose pose)
{
    const Rig rig = rig_named(name);
    int32_t steps[JOINT_COUNT];
    stops_of_pose(&rig, &pose, steps);
    return coupling_holds(&rig, steps, ARM_R);
}

TEST(wrists_are_coupled_only_where_neither_may_turn_alone)
{
    assert_true(is_coupled("quad", gripping(ARM_R, 3, 2)));
    assert_false(is_coupled("quad", gripping(ARM_R, 3, 1)));
    assert_false(is_coupled("quad", gripping(ARM_R, 1, 1))); // nor may they turn together
    assert_false(is_coupled("quad", gripping(ARM_F, 3, 3)));
    assert_false(is_coupled("direct", (Pose){0}));
    assert_false(is_coupled("turntable", (Pose){0}));
}

static void check_rotations(const char *keys, int speed_percent)
{
    Rig rig = rig_with_keys("rigs/uno.ini", keys);
    rig_use_twin_motors(&rig);
    const Cube cube = cube_solved(4);
    BenchRig *bench = bench_rig_new(&rig, &cube, 0);
    Pose pose = bench->state.pose;
    Executor *executor = executor_new(&rig, twin_driver(bench->twin), &pose, speed_percent, &error);
    Group groups[3] = {group_between(&rig, &pose, gripping(ARM_R, 3, 3))};
    for (int i = 1; i < 3; i++) {
        group_apply(&groups[i - 1], &pose);
        groups[i] = rotation_at(&rig, &pose, i);
    }
    assert_ok(executor && executor_append(executor, &(Plan){groups, 3, 3}, &error));
    assert_ok(executor_wait_all(executor, &error));
    executor_free(executor);
    bench_rig_free(bench);
}

TEST(unlike_motors_rotate_a_layer_that_both_grip_without_fighting_over_it)
{
    check_rotations(DEEP WEAK_L, 100);
    check_rotations(DEEP WEAK_L SLOW_R, 100);
    check_rotations(DEEP WEAK_L SLOW_R, 37);
}

static BatchList compiled_rotation(const Rig *rig, const Pose *pose)
{
    const Group group = rotation_at(rig, pose, 1);
    BatchList list;
    assert_ok(compile_group(rig, pose, &group, 100, &list, &error));
    return list;
}

TEST(the_interlock_refuses_unlike_ramps_unless_each_wrist_has_its_own_layers)
{
    const Rig rig = rig_with_keys("rigs/uno.ini", WEAK_L);
    const Pose apart = gripping(ARM_R, 2, 2);
    const BatchList list = compiled_rotation(&rig, &apart);
    assert_true(list.batches[0].segments[0].ramp_ns < list.batches[0].segments[1].ramp_ns);
    Interlock interlock = compile_interlock_at(&rig, &apart);
    assert_ok(interlock_admit(&interlock, &list, &error));
    const Pose sharing = gripping(ARM_R, 3, 2);
    interlock = compile_interlock_at(&rig, &sharing);
    assert_refused(interlock_admit(&interlock, &list, &error), "out of step with its opposite");
}

// Homes claws that stopped at these steps while they rotated the cube between them.
static void check_homing(int32_t right, int32_t left)
{
    const Rig rig = rig_written("[rig]\nmechanism = claws\npuzzle = 3x3x3\n[slide]\nlayer_ms = "
                                "90\n[turn]\nquarter_ms = 60\n");
    const Cube cube = cube_solved(3);
    BenchRig *bench = bench_rig_new(&rig, &cube, 0);
    Driver *driver = twin_driver(bench->twin);
    Group group = group_between(&rig, &bench->state.pose, gripping(ARM_R, 1, 1));
    assert_ok(bench_rig_force(bench, &group, &error));
    const Batch rotation = {
        .count = 2,
        .segments = {
            {.joint = joint_of_wrist(ARM_R), .target_steps = right, .duration_ns = NS_PER_SECOND},
            {.joint = joint_of_wrist(ARM_L), .target_steps = left, .duration_ns = NS_PER_SECOND}}};
    DriverReport report;
    assert_ok(driver->submit(driver, &rotation, &error) && driver->wait(driver, &report, &error));
    assert_ok(homing_with_cube(&rig, driver, report.steps, false, &error));
    const Cube end = twin_cube(bench->twin);
    assert_true(cube_is_solved(&end));
    bench_rig_free(bench);
}

TEST(homing_lines_up_coupled_wrists_that_stopped_a_few_steps_apart)
{
    check_homing(9, 0);
    check_homing(0, -9);
    check_homing(200, -230);
    check_homing(390, -410); // on either side of halfway
    check_homing(800, -780);
}

RUN_TESTS(CASE(homing_lines_up_coupled_wrists_that_stopped_a_few_steps_apart),
          CASE(wrists_are_coupled_only_where_neither_may_turn_alone),
          CASE(unlike_motors_rotate_a_layer_that_both_grip_without_fighting_over_it),
          CASE(the_interlock_refuses_unlike_ramps_unless_each_wrist_has_its_own_layers))
