// Sets up a twin, a planner and an executor for a test.
#include "tests/support/bench_rig.h"

#include "motion/stops.h"
#include "motion/timeline/compile.h"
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
    assert_ok(bench->executor = executor_new(&bench->rig, twin_driver(bench->twin),
                                             &bench->state.pose, 100, &error));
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
    const Rig *rig = &bench->rig;
    Batch batch = {.count = group->count, .settle_ns = group->settle_ms * NS_PER_MS};
    for (int i = 0; i < group->count; i++) {
        const Action *action = &group->actions[i];
        batch.segments[i] = (Segment){.joint = action->joint,
                                      .from_steps = stops_steps(rig, action->joint, action->from),
                                      .target_steps = stops_steps(rig, action->joint, action->to),
                                      .start_ns = action->delay_ms * NS_PER_MS,
                                      .duration_ns = action->duration_ms * NS_PER_MS};
        segment_set_ramp(&batch.segments[i], rig->wiring.motors[action->joint].acceleration);
    }
    batch_shift(&batch, clock_now_ns(&bench->clock));
    Driver *driver = twin_driver(bench->twin);
    DriverReport report;
    mechanism_apply(&rig->kinematics, group, &bench->state.pose);
    return driver->submit(driver, &batch, failure) && driver->wait(driver, &report, failure);
}

bool allows_plan(const Rig *rig, const Pose *pose, const Plan *plan, int speed_percent,
                 Error *failure)
{
    Interlock interlock = compile_interlock_at(rig, pose);
    Pose now = *pose;
    for (const Group *group = plan->groups; group < plan->groups + plan->count; group++) {
        if (!compile_and_admit(&interlock, &now, group, speed_percent, failure))
            return false;
        group_apply(group, &now);
    }
    return true;
}

bool allows_group(const Rig *rig, const Pose *pose, const Group *group, Error *failure)
{
    Interlock interlock = compile_interlock_at(rig, pose);
    return compile_and_admit(&interlock, pose, group, 100, failure);
}

Rig rig_with_keys(const char *name_or_path, const char *more_keys)
{
    const char *name = NULL;
    char *text = rig_read_text(name_or_path, &name, &error);
    char *whole = NULL;
    assert_ok(text && asprintf(&whole, "%s\n%s", text, more_keys) > 0);
    const Rig rig = rig_written(whole);
    free(whole);
    free(text);
    return rig;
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
