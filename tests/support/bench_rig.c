// Sets up a twin, a planner and an executor for a test.
#include "tests/support/bench_rig.h"

#include "tests/support/support.h"

BenchRig *bench_rig_new(const Rig *rig, const Cube *cube, uint64_t seed)
{
    BenchRig *bench = memory_new(1, sizeof *bench, &error);
    assert_ok(bench);
    bench->rig = *rig;
    clock_init(&bench->clock, true);
    assert_ok(bench->planner = planner_new(&bench->rig.kinematics, &error));
    bench->state.pose = mechanism_start_pose(&rig->kinematics);
    assert_ok(bench->twin = twin_new(&bench->rig, &bench->clock, cube, seed, &error));
    const MotionTuning tuning = motion_tuning_nominal(rig);
    assert_ok(bench->executor = executor_new(&bench->rig.kinematics, &tuning,
                                             twin_driver(bench->twin), &bench->state.pose, &error));
    return bench;
}

void bench_rig_free(BenchRig *bench)
{
    executor_free(bench->executor);
    twin_free(bench->twin);
    planner_free(bench->planner);
    free(bench);
}

bool bench_rig_force(BenchRig *bench, const Group *group, Error *failure)
{
    const MotionTuning tuning = motion_tuning_nominal(&bench->rig);
    const Batch raw = motion_tuning_apply(&tuning, group);
    Driver *driver = twin_driver(bench->twin);
    DriverReport report;
    mechanism_apply(&bench->rig.kinematics, group, &bench->state.pose);
    return driver->submit(driver, &raw, failure) && driver->wait(driver, &report, failure);
}

Pose gripping(Arm arm, int depth, int opposite_depth)
{
    Pose pose = {0};
    pose.at[joint_of_slide(arm)] = depth;
    pose.at[joint_of_slide(arm_opposite(arm))] = opposite_depth;
    return pose;
}

Group group_between(const Rig *rig, const Pose *from, Pose to)
{
    Group group;
    assert_true(mechanism_time(&rig->kinematics, from, &to, &group, &(Effect){0}));
    return group;
}
