// Tests of the compilation of groups to segments.
#include "motion/mechanisms/mechanism.h"
#include "motion/timeline/compile.h"
#include "tests/support/bench_rig.h"
#include "tests/support/support.h"

static const char SLACK[] = "[wrist all]\nbacklash = 20\novershoot = 7\n";

static BatchList compiled(const Rig *rig, const Pose *pose, const Group *group, int speed_percent)
{
    BatchList list;
    assert_ok(compile_group(rig, pose, group, speed_percent, &list, &error));
    return list;
}

TEST(units_become_steps_and_only_motion_is_stretched)
{
    const Rig rig = rig_named("rigs/uno.ini");
    const Pose pose = {.at = {[2] = 1}};
    const Group group = {
        2, {{2, 1, 3, 5, .duration_ms = 160}, {1, 0, 2, 0, .duration_ms = 200}}, .settle_ms = 4};
    const BatchList list = compiled(&rig, &pose, &group, 50);
    const Segment *turn = &list.batches[0].segments[0];
    assert_int_equal(list.count, 1);
    assert_int_equal(turn->from_steps, 400);
    assert_int_equal(turn->target_steps, 1200);
    assert_int_equal(turn->start_ns, 10 * NS_PER_MS);
    assert_int_equal(turn->duration_ns, 320 * NS_PER_MS);
    assert_int_equal(list.batches[0].segments[1].target_steps, 1600);
    assert_int_equal(list.batches[0].settle_ns, 4 * NS_PER_MS);
    const BatchList full = compiled(&rig, &pose, &group, 100);
    assert_in_range(turn->ramp_ns - 2 * full.batches[0].segments[0].ramp_ns + 2, 0, 4);
}

TEST(a_wrist_with_slack_goes_past_and_comes_back_to_rest_on_its_target)
{
    const Rig rig = rig_with_keys("rigs/uno.ini", SLACK);
    const Pose in = gripping(ARM_R, 2, 2);
    Pose turned = in;
    turned.at[joint_of_wrist(ARM_R)] = -1;
    const Group group = group_between(&rig, &in, turned);
    BatchList list = compiled(&rig, &in, &group, 100);
    assert_int_equal(list.count, 3);
    assert_int_equal(list.batches[0].segments[0].target_steps, -417);
    assert_int_equal(list.batches[1].segments[0].target_steps, -390);
    assert_int_equal(list.batches[2].segments[0].target_steps, -400);
    assert_int_equal(batch_list_settled_ns(&list), group_ms(&group) * NS_PER_MS);

    const Pose out = gripping(ARM_F, 2, 2);
    list = compiled(&rig, &out, &group, 100);
    assert_int_equal(list.count, 2);
    assert_int_equal(list.batches[0].segments[0].target_steps, -410);
    assert_int_equal(list.batches[1].segments[0].target_steps, -400);
}

static void check_slower(const BatchList *full, const BatchList *slow)
{
    assert_int_equal(slow->count, full->count);
    for (int i = 0; i < full->count; i++) {
        const Batch *own = &slow->batches[i];
        assert_in_range(own->settle_ns, full->batches[i].settle_ns, INT64_MAX);
        for (int k = 0; k < own->count; k++)
            assert_true(own->segments[k].start_ns - batch_start_ns(own) >=
                        full->batches[i].segments[k].start_ns - batch_start_ns(&full->batches[i]));
    }
}

static void check_margins_at_each_speed(const char *path, const char *more_keys)
{
    const Rig rig = rig_with_keys(path, more_keys);
    Planner *planner = planner_new(&rig.kinematics, &error);
    const Moves *moves = moves_of("R U Fw2 x D'");
    Pose pose = mechanism_start_pose(&rig.kinematics);
    Plan plan = {0};
    assert_ok(planner && planner_plan(planner, &(RigState){pose, 0}, moves->turns, moves->count,
                                      &plan, &error));
    size_t batches = 0;
    for (const Group *group = plan.groups; group < plan.groups + plan.count; group++) {
        const BatchList full = compiled(&rig, &pose, group, 100);
        assert_int_equal(batch_list_settled_ns(&full), group_ms(group) * NS_PER_MS);
        for (int percent = 1; percent < 100; percent++) {
            const BatchList slow = compiled(&rig, &pose, group, percent);
            check_slower(&full, &slow);
        }
        batches += (size_t)full.count;
        group_apply(group, &pose);
    }
    assert_true(batches > plan.count); // it wiggles
    plan_release(&plan);
    planner_free(planner);
}

TEST(slowing_down_never_shortens_a_margin)
{
    static const char wiggle[] = "[slide]\nwiggle_degrees = 5\n";
    static const char slack[] =
        "[slide]\nwiggle_degrees = 5\n[wrist all]\nbacklash = 12\novershoot = 5\n";
    check_margins_at_each_speed("rigs/uno.ini", wiggle);
    check_margins_at_each_speed("rigs/uno.ini", slack);
    check_margins_at_each_speed("tests/support/pair-to-a-board.ini", slack);
}

TEST(a_release_that_waits_for_another_device_is_a_batch_of_its_own)
{
    const Rig rig = rig_named("tests/support/pair-to-a-board.ini");
    const Pose pose = gripping(ARM_R, 2, 2);
    const Group group = group_between(&rig, &pose, gripping(ARM_F, 2, 2));
    const BatchList list = compiled(&rig, &pose, &group, 100);
    assert_int_equal(list.count, 2);
    assert_int_equal(list.batches[0].segments[0].joint, joint_of_slide(ARM_F));
    assert_int_equal(list.batches[1].segments[0].joint, joint_of_slide(ARM_R));
    assert_int_equal(batch_start_ns(&list.batches[1]) - batch_end_ns(&list.batches[0]),
                     rig.kinematics.handover_margin_ms * NS_PER_MS);
}

RUN_TESTS(CASE(units_become_steps_and_only_motion_is_stretched),
          CASE(a_wrist_with_slack_goes_past_and_comes_back_to_rest_on_its_target),
          CASE(slowing_down_never_shortens_a_margin),
          CASE(a_release_that_waits_for_another_device_is_a_batch_of_its_own))
