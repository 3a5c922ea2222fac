// Tests of the executor, and of the tuning that turns its groups into motor steps.
#include "common/base/io/file.h"
#include "tests/support/bench_rig.h"
#include "tests/support/support.h"

static BenchRig *start_moves(const char *text, Plan *plan)
{
    const Rig rig = rig_named("quad");
    const Cube cube = cube_solved(4);
    BenchRig *bench = bench_rig_new(&rig, &cube, 0);
    const Moves *moves = moves_of(text);
    assert_ok(
        planner_plan(bench->planner, &bench->state, moves->turns, moves->count, plan, &error));
    return bench;
}

TEST(a_plan_with_one_bad_group_moves_nothing)
{
    Plan plan = {0};
    BenchRig *bench = start_moves("R U F", &plan);
    plan.groups[plan.count - 1].actions[0].duration_ms = 1;
    assert_refused(executor_append(bench->executor, &plan, &error), "interlock");
    assert_ok(executor_wait_all(bench->executor, &error));
    assert_int_equal(clock_now_ns(&bench->clock), 0);
    plan_release(&plan);
    bench_rig_free(bench);
}

TEST(groups_not_yet_sent_can_be_replaced)
{
    Plan plan = {0};
    BenchRig *bench = start_moves("Rw U F D", &plan);
    assert_ok(executor_append(bench->executor, &plan, &error));
    // The driver now has the first regrip and the first turn; undo that turn instead of going on.
    Group undo = plan.groups[1];
    for (int i = 0; i < undo.count; i++)
        undo.actions[i] = (Action){undo.actions[i].joint, undo.actions[i].to, undo.actions[i].from,
                                   0, undo.actions[i].duration_ms};
    assert_ok(executor_replace_unsent(bench->executor, &(Plan){&undo, 1, 1}, &error));
    assert_ok(executor_wait_all(bench->executor, &error));
    size_t count = 0;
    const LoggedGroup *log = executor_log(bench->executor, &count);
    assert_int_equal(count, 3);
    assert_int_equal(log[2].start_ns, log[1].end_ns);
    const Cube cube = twin_cube(bench->twin);
    assert_true(cube_is_solved(&cube));
    plan_release(&plan);
    bench_rig_free(bench);
}

TEST(a_stop_fails_the_wait_with_its_first_reason_and_is_latched)
{
    Plan plan = {0};
    BenchRig *bench = start_moves("R U F", &plan);
    Driver *driver = twin_driver(bench->twin);
    assert_ok(executor_append(bench->executor, &plan, &error) &&
              executor_wait_one(bench->executor, &error));
    driver->stop(driver, "the button");
    driver->stop(driver, "something later");
    assert_refused(executor_wait_all(bench->executor, &error), "stopped: the button");
    assert_refused(driver->submit(driver, &(Batch){0}, &error), "stopped: the button");
    plan_release(&plan);
    bench_rig_free(bench);
}

TEST(tuning_turns_units_into_steps)
{
    MotionTuning tuning = {.speed_percent = 50};
    tuning.quarter_steps[ARM_L] = 200;
    tuning.depth_steps[ARM_L][2] = 1650;
    assert_int_equal(motion_tuning_steps(&tuning, joint_of_slide(ARM_L), 2), 1650);
    const Batch converted =
        motion_tuning_apply(&tuning, &(Group){1, {{2, 1, 3, 5, 60}}, .settle_ms = 4});
    assert_int_equal(converted.segments[0].target_steps, 600);
    assert_int_equal(converted.segments[0].start_ns, 10 * NS_PER_MS);
    assert_int_equal(converted.segments[0].duration_ns, 120 * NS_PER_MS);
    assert_int_equal(converted.settle_ns, 4 * NS_PER_MS);
}

TEST(a_wrist_with_slack_goes_past_and_comes_back_to_rest_on_its_target)
{
    MotionTuning tuning = {.speed_percent = 100, .take_up_ms = {4, 3}};
    tuning.backlash_steps[ARM_R] = 20;
    tuning.overshoot_steps[ARM_R] = 7;
    const Batch group = {.count = 1,
                         .segments = {{.joint = joint_of_wrist(ARM_R), .target_steps = -400}},
                         .settle_ns = 10 * NS_PER_MS};
    Batch parts[TAKE_UP_PARTS];
    assert_int_equal(
        motion_tuning_take_up(&tuning, &group, (int32_t[JOINT_COUNT]){0}, 1 << ARM_R, parts), 3);
    assert_int_equal(parts[0].segments[0].target_steps, -417);
    assert_int_equal(parts[1].segments[0].target_steps, -390);
    assert_int_equal(parts[2].segments[0].target_steps, -400);
    assert_int_equal(parts[2].settle_ns, 3 * NS_PER_MS);
    assert_int_equal(motion_tuning_take_up(&tuning, &group, (int32_t[JOINT_COUNT]){0}, 0, parts),
                     2);
    assert_int_equal(parts[0].segments[0].target_steps, -410);
    assert_int_equal(parts[1].segments[0].target_steps, -400);
}

enum { RECORDED_MAX = 512 };

// A driver that only notes the groups, and says that each reached its targets.
typedef struct {
    Driver driver;
    int submitted, ended;
    Batch groups[RECORDED_MAX];
    int32_t steps[JOINT_COUNT];
} RecordingDriver;

static bool record(Driver *driver, const Batch *group, Error *failure)
{
    (void)failure;
    RecordingDriver *recorder = (RecordingDriver *)driver;
    assert_true(recorder->submitted < RECORDED_MAX);
    recorder->groups[recorder->submitted++] = *group;
    return true;
}

static bool end_recorded(Driver *driver, DriverReport *report, Error *failure)
{
    (void)failure;
    RecordingDriver *recorder = (RecordingDriver *)driver;
    const Batch *group = &recorder->groups[recorder->ended++];
    for (int i = 0; i < group->count; i++)
        recorder->steps[group->segments[i].joint] = group->segments[i].target_steps;
    *report = (DriverReport){0};
    memcpy(report->steps, recorder->steps, sizeof report->steps);
    return true;
}

static void record_plan(const Rig *rig, const Plan *plan, int speed_percent,
                        RecordingDriver *recorder)
{
    MotionTuning tuning = motion_tuning_of_motors(rig);
    tuning.speed_percent = speed_percent;
    const Pose start = mechanism_start_pose(&rig->kinematics);
    *recorder = (RecordingDriver){.driver = {.submit = record, .wait = end_recorded}};
    EACH_JOINT (joint, &rig->kinematics)
        recorder->steps[joint] = motion_tuning_steps(&tuning, joint, start.at[joint]);
    Executor *executor = executor_new(&rig->kinematics, &tuning, &recorder->driver, &start, &error);
    assert_ok(executor && executor_append(executor, plan, &error) &&
              executor_wait_all(executor, &error));
    executor_free(executor);
}

static void check_margins_at_each_speed(const char *path, const char *more_keys)
{
    char *text = file_read_text(path, RIG_BYTES_MAX, &error);
    char *whole = NULL;
    assert_ok(text && asprintf(&whole, "%s\n%s", text, more_keys) > 0);
    const Rig rig = rig_written(whole);
    Planner *planner = planner_new(&rig.kinematics, &error);
    const Moves *moves = moves_of("R U Fw2 x D'");
    Plan plan = {0};
    assert_ok(planner &&
              planner_plan(planner, &(RigState){mechanism_start_pose(&rig.kinematics), 0},
                           moves->turns, moves->count, &plan, &error));
    static RecordingDriver full;
    static RecordingDriver slow;
    record_plan(&rig, &plan, 100, &full);
    assert_true(full.submitted > (int)plan.count); // it wiggles
    for (int percent = 1; percent < 100; percent++) {
        record_plan(&rig, &plan, percent, &slow);
        assert_int_equal(slow.submitted, full.submitted);
        for (int i = 0; i < full.submitted; i++) {
            assert_in_range(slow.groups[i].settle_ns, full.groups[i].settle_ns, INT64_MAX);
            for (int k = 0; k < full.groups[i].count; k++)
                assert_true(slow.groups[i].segments[k].start_ns >=
                            full.groups[i].segments[k].start_ns);
        }
    }
    plan_release(&plan);
    planner_free(planner);
    free(whole);
    free(text);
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

RUN_TESTS(CASE(slowing_down_never_shortens_a_margin),
          CASE(a_wrist_with_slack_goes_past_and_comes_back_to_rest_on_its_target),
          CASE(a_plan_with_one_bad_group_moves_nothing), CASE(groups_not_yet_sent_can_be_replaced),
          CASE(a_stop_fails_the_wait_with_its_first_reason_and_is_latched),
          CASE(tuning_turns_units_into_steps))
