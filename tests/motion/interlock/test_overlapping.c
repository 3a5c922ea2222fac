// Tests of the interlock on motion that overlaps, and on the extra moves of real motors.
#include "motion/mechanisms/mechanism.h"
#include "motion/stops.h"
#include "motion/timeline/compile.h"
#include "tests/support/bench_rig.h"
#include "tests/support/support.h"

enum { R_WRIST, R_SLIDE, L_WRIST, L_SLIDE, F_WRIST, F_SLIDE, B_WRIST, B_SLIDE, U_WRIST };

static Group moving(const Rig *rig, const Pose *from, int joint, int to)
{
    Pose pose = *from;
    pose.at[joint] = to;
    return group_between(rig, from, pose);
}

static bool allows_pair(const Rig *rig, const Pose *pose, Group first, Group second, int overlap_ms)
{
    second.overlap_ms = overlap_ms;
    return allows_plan(rig, pose, &(Plan){(Group[]){first, second}, 2, 2}, 100, &error);
}

// Checks that one joint's move may overlap another's by just so much.
static void check_most_overlap(const Rig *rig, Pose pose, const int moves[2][2], int most_ms,
                               const char *reason)
{
    const Group first = moving(rig, &pose, moves[0][0], moves[0][1]);
    Pose between = pose;
    group_apply(&first, &between);
    const Group second = moving(rig, &between, moves[1][0], moves[1][1]);
    assert_ok(allows_pair(rig, &pose, first, second, most_ms));
    assert_refused(allows_pair(rig, &pose, first, second, most_ms + 1), reason);
}

// On sprint a wrist makes its 4 steps in 15.1 ms, and a slide its 8 steps in 16.3 ms.
TEST(a_core_starts_once_the_core_in_its_way_has_ended_and_settled)
{
    Rig rig = rig_named("sprint");
    const Pose pair = gripping(ARM_R, 2, 2);
    Pose blocked = pair;
    blocked.at[F_SLIDE] = 1;
    check_most_overlap(&rig, pair, (const int[][2]){{R_WRIST, 1}, {F_SLIDE, 1}}, 31,
                       "arm R would turn while arm F slides");
    check_most_overlap(&rig, blocked, (const int[][2]){{F_SLIDE, 0}, {L_WRIST, 1}}, 31,
                       "arm L would turn while arm F slides");
    check_most_overlap(&rig, pair, (const int[][2]){{R_WRIST, 1}, {R_WRIST, 2}}, 0, "two actions");
    rig.kinematics.turn_settle_ms = 10; // it counts from the core's end, and so does the overlap
    check_most_overlap(&rig, pair, (const int[][2]){{R_WRIST, 1}, {F_SLIDE, 1}}, 31, "F slides");
    rig = rig_named("quad");
    check_most_overlap(&rig, pair, (const int[][2]){{R_WRIST, 1}, {F_SLIDE, 1}}, 0, "F slides");
}

TEST(a_corner_is_cut_by_less_in_reverse)
{
    // A quarter turn takes 40 ms at a steady speed, so 9 degrees are 4 ms.
    const Rig rig =
        rig_with_keys("direct", "[turn]\ntolerance_degrees = 27\nreverse_tolerance_degrees = 9\n");
    const char *reason = "arm R would turn while arm U turns";
    check_most_overlap(&rig, (Pose){0}, (const int[][2]){{R_WRIST, 1}, {U_WRIST, -1}}, 24, reason);
    check_most_overlap(&rig, (Pose){0}, (const int[][2]){{R_WRIST, 1}, {U_WRIST, 1}}, 8, reason);
}

TEST(joints_that_are_not_in_each_other_s_way_may_overlap_but_start_in_order)
{
    const Rig rig = rig_named("sprint");
    const Pose pair = gripping(ARM_R, 2, 2);
    check_most_overlap(&rig, pair, (const int[][2]){{R_WRIST, 1}, {F_WRIST, 1}}, 76,
                       "wrist F would start before the motion ahead of it");
    // These two would rotate the cube between them.
    check_most_overlap(&rig, pair, (const int[][2]){{R_WRIST, 1}, {L_WRIST, -1}}, 30,
                       "out of step");
}

TEST(an_arm_lets_go_only_once_an_earlier_group_s_grip_holds)
{
    Rig rig = rig_named("sprint");
    Pose pose = gripping(ARM_R, 1, 1);
    pose.at[B_SLIDE] = 1;
    // F holds from 110 steps, 16.3 ms before its end. R lets go there, 16.3 ms after its start.
    check_most_overlap(&rig, pose, (const int[][2]){{F_SLIDE, 1}, {R_SLIDE, 0}}, 32, "no pair");
    pose.at[F_SLIDE] = 0;
    pose.at[R_SLIDE] = 3;
    pose.at[L_SLIDE] = 3;
    rig.kinematics.slides_overlap = false;
    check_most_overlap(&rig, pose, (const int[][2]){{F_SLIDE, 1}, {R_SLIDE, 2}}, 32,
                       "arms R and F would slide at once");
}

// A stop would carry the release on, and drop the grip, which had not begun.
TEST(a_release_never_starts_before_the_grip_that_it_relies_on)
{
    const Rig rig = rig_named("quad");
    Pose pose = gripping(ARM_R, 3, 3);
    pose.at[B_SLIDE] = 1;
    Group group = {2,
                   {{R_SLIDE, 3, 0, 0, .duration_ms = 270}, {F_SLIDE, 0, 1, 0, .duration_ms = 90}},
                   .settle_ms = 0};
    assert_ok(allows_group(&rig, &pose, &group, &error));
    group.actions[1].delay_ms = 1;
    assert_refused(allows_group(&rig, &pose, &group, &error), "no pair of arms");
}

static bool admits(const Rig *rig, const Pose *pose, const BatchList *list)
{
    Interlock interlock = compile_interlock_at(rig, pose);
    return interlock_admit(&interlock, list, &error);
}

// Returns the list with the end of one batch's first segment, and the start of the next, moved.
static BatchList with_corner_moved(BatchList list, int batch, int32_t by)
{
    list.batches[batch].segments[0].target_steps += by;
    list.batches[batch + 1].segments[0].from_steps += by;
    return list;
}

TEST(take_up_is_checked_as_it_is_sent)
{
    const Rig rig = rig_with_keys("rigs/uno.ini", "[wrist all]\nbacklash = 20\novershoot = 7\n");
    const Pose pose = gripping(ARM_R, 2, 2);
    const Group turn = moving(&rig, &pose, R_WRIST, 1);
    BatchList list;
    assert_ok(compile_group(&rig, &pose, &turn, 100, &list, &error) && admits(&rig, &pose, &list));
    BatchList changed = with_corner_moved(list, 0, 1);
    assert_refused(admits(&rig, &pose, &changed), "further than its fingers' play");
    changed = list;
    changed.batches[1].segments[0].ramp_ns /= 2;
    assert_refused(admits(&rig, &pose, &changed), "its motor's acceleration");
    changed.batches[1].segments[0].duration_ns = 2 * NS_PER_MS;
    changed.batches[1].segments[0].ramp_ns = 0;
    assert_refused(admits(&rig, &pose, &changed), "its motor's speed");
    changed = list;
    changed.batches[2].segments[0].from_steps++;
    assert_refused(admits(&rig, &pose, &changed), "but a motion starts it from");
}

TEST(a_wiggle_is_checked_as_it_is_sent)
{
    const Rig rig = rig_with_keys("rigs/uno.ini", "[slide]\nwiggle_degrees = 5\n");
    const Pose pose = gripping(ARM_R, 2, 2);
    const Group enter = moving(&rig, &pose, F_SLIDE, 1);
    BatchList list;
    assert_ok(compile_group(&rig, &pose, &enter, 100, &list, &error) && admits(&rig, &pose, &list));
    assert_int_equal(list.count, 3);
    BatchList changed = with_corner_moved(list, 1, 1);
    assert_refused(admits(&rig, &pose, &changed), "further than its fingers' play");
    changed = list;
    batch_shift(&changed.batches[1], -NS_PER_MS);
    assert_refused(admits(&rig, &pose, &changed), "no time to settle");
    Pose entered = pose;
    group_apply(&enter, &entered);
    assert_refused(allows_pair(&rig, &pose, enter, moving(&rig, &entered, B_SLIDE, 1), 1),
                   "before the motion ahead of it");
}

TEST(force_overrides_every_rule_but_that_of_a_shared_servo)
{
    const Rig rig = rig_named("rigs/cubotino.ini");
    const int cover = joint_of_slide(ARM_U);
    const int *depth = rig.wiring.motors[cover].depth;
    const Pose covered = {.at = {[2 * ARM_U + 1] = 1}};
    BatchList list = {
        1, .batches = {{1, .segments = {{cover, depth[1], depth[0], .duration_ns = NS_PER_MS}}}}};
    assert_refused(admits(&rig, &covered, &list), "faster");
    list.is_forced = true;
    assert_ok(admits(&rig, &covered, &list));
    list.batches[list.count++] =
        (Batch){1, .segments = {{F_SLIDE, depth[0], rig.wiring.motors[F_SLIDE].depth[1],
                                 .start_ns = NS_PER_MS, .duration_ns = 1}}};
    assert_ok(admits(&rig, &covered, &list));
    batch_shift(&list.batches[1], -1);
    assert_refused(admits(&rig, &covered, &list), "shares its servo with slide U");
}

// Returns one of the rigs that ship, or that users may have, with random tolerances and extras.
static Rig random_variant(const char *name, Random *random)
{
    char keys[512];
    const Rig plain = rig_named(name);
    const bool has_slides =
        plain.kinematics.arms[ARM_R].layers || plain.kinematics.arms[ARM_U].layers;
    int length = snprintf(keys, sizeof keys, "[turn]\ntolerance_degrees = %d.%d\n",
                          random_below(random, 30), random_below(random, 100));
    if (has_slides)
        length += snprintf(keys + length, sizeof keys - (size_t)length,
                           "[slide]\ntolerance_percent = %d\n", random_below(random, 31));
    else
        length += snprintf(keys + length, sizeof keys - (size_t)length,
                           "reverse_tolerance_degrees = %d\n", random_below(random, 31));
    const bool may_wiggle = plain.kinematics.arms[ARM_R].layers && plain.kinematics.has_motors &&
                            !plain.kinematics.wiggle_degrees;
    if (may_wiggle && random_below(random, 3) == 0)
        length += snprintf(keys + length, sizeof keys - (size_t)length, "wiggle_degrees = 4\n");
    if (plain.kinematics.has_motors && random_below(random, 2))
        snprintf(keys + length, sizeof keys - (size_t)length,
                 "[wrist all]\nbacklash = %d\novershoot = %d\n", random_below(random, 24),
                 random_below(random, 9));
    return rig_with_keys(name, keys);
}

static void check_plans_are_admitted(const Rig *rig, Random *random)
{
    Planner *planner = planner_new(&rig->kinematics, &error);
    assert_ok(planner);
    const Pose start = mechanism_start_pose(&rig->kinematics);
    Turn turns[12];
    for (size_t i = 0; i < COUNT_OF(turns); i++)
        turns[i] = turn_make((Face)random_below(random, FACE_COUNT), 1,
                             1 + random_below(random, rig->kinematics.size / 2),
                             1 + random_below(random, 3));
    Plan plan = {0};
    assert_ok(planner_plan(planner, &(RigState){start, 0}, turns, COUNT_OF(turns), &plan, &error));
    for (int percent = 100; percent > 0; percent -= 1 + random_below(random, 24))
        if (!allows_plan(rig, &start, &plan, percent, &error))
            fail_msg("%s at %d%%: %s", rig->kinematics.name, percent, error.message);
    plan_release(&plan);
    planner_free(planner);
}

TEST(no_rounding_makes_the_interlock_refuse_a_plan_at_any_speed)
{
    static const char *const names[] = {"quad",
                                        "revenger",
                                        "duo",
                                        "direct",
                                        "turntable",
                                        "rigs/cubotino.ini",
                                        "rigs/uno.ini",
                                        "rigs/gpio.ini",
                                        "tests/support/pair-to-a-board.ini",
                                        "tests/samples/rig-v1-mixed.ini"};
    Random random = {.state = 1};
    const Rig sprint = rig_named("sprint");
    check_plans_are_admitted(&sprint, &random);
    for (size_t i = 0; i < (getenv("FOURFOLD_THOROUGH") ? 100 : 6) * COUNT_OF(names); i++) {
        const Rig rig = random_variant(names[i % COUNT_OF(names)], &random);
        check_plans_are_admitted(&rig, &random);
    }
}

// Returns a group that the planner could time, to a random pose near this one.
static Group random_group(const Kinematics *kinematics, const Pose *from, Random *random)
{
    for (;;) {
        Pose to = *from;
        const bool slides = random_below(random, 2);
        EACH_JOINT (joint, kinematics) {
            if (joint_is_slide(joint) != slides || random_below(random, 2))
                continue;
            if (slides)
                to.at[joint] = random_below(random, 2) * (1 + random_below(random, 3));
            else
                to.at[joint] += random_below(random, 5) - 2;
        }
        Group group;
        if (mechanism_time(kinematics, from, &to, &group, &(Effect){0}) && group.count)
            return group;
    }
}

// Sends each group with the most overlap that the interlock admits, which is often far more than a
// plan has. Returns how many groups overlapped the one before.
static int send_as_early_as_admitted(BenchRig *bench, int count, Random *random)
{
    const Rig *rig = &bench->rig;
    Pose *pose = &bench->state.pose;
    int32_t steps[JOINT_COUNT];
    Timeline timeline;
    stops_of_pose(rig, pose, steps);
    timeline_init(&timeline, rig, twin_driver(bench->twin), steps);
    int overlapped = 0;
    for (int i = 0; i < count; i++) {
        const Group group = random_group(&rig->kinematics, pose, random);
        BatchList list;
        assert_ok(compile_group(rig, pose, &group, 100, &list, &error));
        int overlap_ms = 120;
        while (!timeline_send(&timeline, &list, overlap_ms * NS_PER_MS, &error))
            assert_ok(strstr(error.message, "the interlock refused") && overlap_ms-- > 0);
        overlapped += overlap_ms > 0;
        group_apply(&group, pose);
        if (timeline.count > 8)
            assert_ok(timeline_wait_one(&timeline, &(DriverReport){0}, &error));
    }
    assert_ok(timeline_wait_all(&timeline, &error));
    return overlapped;
}

// The two share no code: the interlock reasons about times, and the twin about positions.
TEST(whatever_overlap_the_interlock_admits_the_twin_survives)
{
    const Rig rigs[] = {
        rig_named("sprint"),
        rig_with_keys("duo", "[turn]\ntolerance_degrees = 6\n[slide]\ntolerance_percent = 15\n"),
        rig_with_keys("direct", "[turn]\ntolerance_degrees = 27\nreverse_tolerance_degrees = 9\n")};
    const int count = getenv("FOURFOLD_THOROUGH") ? 4000 : 400;
    Random random = {.state = 1};
    for (const Rig *rig = rigs; rig < rigs + COUNT_OF(rigs); rig++) {
        const Cube cube = cube_solved(rig->kinematics.size);
        BenchRig *bench = bench_rig_new(rig, &cube, 0);
        assert_true(send_as_early_as_admitted(bench, count, &random) > count / 4);
        bench_rig_free(bench);
    }
}

RUN_TESTS(CASE(whatever_overlap_the_interlock_admits_the_twin_survives),
          CASE(a_core_starts_once_the_core_in_its_way_has_ended_and_settled),
          CASE(a_corner_is_cut_by_less_in_reverse),
          CASE(joints_that_are_not_in_each_other_s_way_may_overlap_but_start_in_order),
          CASE(an_arm_lets_go_only_once_an_earlier_group_s_grip_holds),
          CASE(a_release_never_starts_before_the_grip_that_it_relies_on),
          CASE(take_up_is_checked_as_it_is_sent), CASE(a_wiggle_is_checked_as_it_is_sent),
          CASE(force_overrides_every_rule_but_that_of_a_shared_servo),
          CASE(no_rounding_makes_the_interlock_refuse_a_plan_at_any_speed))
