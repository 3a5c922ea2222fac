// Tests of overlapping groups, on cases that are worked out by hand.
#include "motion/mechanisms/timing/overlap.h"

#include "tests/support/bench_rig.h"
#include "tests/support/support.h"

#include <math.h>

#define TIMES "[slide]\nlayer_ms = 100\n[turn]\nquarter_ms = 90\n"
#define TOLERANCES "[slide]\ntolerance_percent = 10\n[turn]\ntolerance_degrees = 9\n"
#define DIRECT "[rig]\nmechanism = direct\n[turn]\nquarter_ms = 100\ntolerance_degrees = 18\n"

static Plan plan_of(const Rig *rig, const Turn *turns, int count)
{
    Planner *planner = planner_new(&rig->kinematics, &error);
    assert_ok(planner);
    Plan plan = {0};
    RigState state = {mechanism_start_pose(&rig->kinematics), 0};
    assert_ok(planner_plan(planner, &state, turns, count, &plan, &error));
    planner_free(planner);
    return plan;
}

static int ms_of(const char *rig_text, const char *moves)
{
    const Rig rig = rig_written(rig_text);
    Plan plan = plan_of(&rig, moves_of(moves)->turns, moves_of(moves)->count);
    const int ms = plan_ms(&plan);
    plan_release(&plan);
    return ms;
}

TEST(a_core_follows_the_ramp)
{
    const Rig rig = rig_named("sprint");
    const Action slide = {joint_of_slide(ARM_R), 0, 2, .delay_ms = 5, .duration_ms = 112};
    const Span core = overlap_core(&rig.kinematics, &slide);
    const double eight_steps_ms = 1000 * sqrt(2 * 8 / 60000.0);
    assert_true(fabs(core.start_ms - (5 + eight_steps_ms)) < 1e-6);
    assert_true(fabs(core.end_ms - (117 - eight_steps_ms)) < 1e-6);
}

// A slide is within its tolerance for 10 ms at each end, and a wrist for 9 ms.
TEST(at_a_steady_speed_groups_overlap_by_both_tolerances)
{
    assert_int_equal(ms_of(TIMES, "Rw"), 200 + 90);
    assert_int_equal(ms_of(TIMES TOLERANCES, "Rw"), 200 + 90 - 19);
    assert_int_equal(ms_of(TIMES "tolerance_degrees = 9", "Rw"), 200 + 90 - 9);
    assert_int_equal(ms_of(TIMES TOLERANCES "[slide]\nsettle_ms = 30", "Rw"), 200 + 30 + 90 - 19);
}

TEST(a_hand_over_uses_the_ramp_and_the_tolerance)
{
    const Rig rig = rig_named("sprint");
    const Pose from = gripping(ARM_R, 2, 2);
    const Group group = group_between(&rig, &from, gripping(ARM_F, 2, 2));
    // F passes step 110 after 61.7 ms, and R after 50.3 ms.
    assert_int_equal(group_action_of(&group, joint_of_slide(ARM_F))->delay_ms, 0);
    assert_int_equal(group_action_of(&group, joint_of_slide(ARM_R))->delay_ms, 12);
}

TEST(pairs_in_sequence_overlap_only_outside_their_cores)
{
    const Rig rig = rig_written(TIMES TOLERANCES "[slide]\noverlap = no\nhandover_margin_ms = 7");
    const Pose from = gripping(ARM_R, 2, 2);
    const Group group = group_between(&rig, &from, gripping(ARM_F, 2, 2));
    assert_int_equal(group_action_of(&group, joint_of_slide(ARM_R))->delay_ms, 190 + 7 - 10);
}

TEST(a_joint_makes_one_action_at_a_time)
{
    const Rig rig = rig_written(TIMES TOLERANCES);
    const Pose poses[] = {gripping(ARM_R, 1, 3), gripping(ARM_R, 2, 2), gripping(ARM_R, 3, 1)};
    const Group first = group_between(&rig, &poses[0], poses[1]);
    Group second = group_between(&rig, &poses[1], poses[2]);
    overlap_join(&rig.kinematics, &first, &second);
    assert_int_equal(second.overlap_ms, 0);
}

TEST(wiggles_and_squarings_end_before_the_next_move)
{
    static const char *const texts[] = {
        TIMES TOLERANCES "[slide]\nwiggle_degrees = 3\nwiggle_ms = 20",
        TIMES TOLERANCES "[rig]\nholders = U D\n[squaring]\nevery_turns = 1\npause_ms = 20"};
    for (size_t i = 0; i < COUNT_OF(texts); i++) {
        const Rig rig = rig_written(texts[i]);
        Plan plan = plan_of(&rig, moves_of("R F R F")->turns, 4);
        int pauses = 0;
        int overlaps = 0;
        for (const Group *group = plan.groups + 1; group < plan.groups + plan.count; group++) {
            pauses += group[-1].settle_ms > 0;
            overlaps += group->overlap_ms > 0;
            assert_true(!group[-1].settle_ms || !group->overlap_ms);
        }
        assert_true(pauses >= 3 && overlaps >= 3);
        plan_release(&plan);
    }
}

// Each face is within 18 degrees for 20 ms, and within 4.5 degrees for 5 ms.
TEST(corners_are_cut_further_forwards_than_in_reverse)
{
    const char *const text = DIRECT "reverse_tolerance_degrees = 4.5";
    assert_int_equal(ms_of(DIRECT, "R U"), 200 - 40);
    assert_int_equal(ms_of(text, "R U'"), 200 - 40);
    assert_int_equal(ms_of(text, "R U"), 200 - 10);
    assert_int_equal(ms_of(text, "R U2 F"), 400 - 80);
    assert_int_equal(ms_of(text, "R' U2 F'"), 400 - 80);
    assert_int_equal(ms_of(text, "R2 U2 F2 R"), 700 - 120);
    assert_int_equal(ms_of(text, "R2 U2 F2 R'"), 700 - 120);
}

// Returns the least time of the plan over all directions of its half turns from `index` on.
static int quickest_directions(const Kinematics *kinematics, Plan *plan, size_t index)
{
    if (index == 2 * plan->count) {
        for (size_t i = 1; i < plan->count; i++)
            overlap_join(kinematics, &plan->groups[i - 1], &plan->groups[i]);
        return plan_ms(plan);
    }
    Group *group = &plan->groups[index / 2];
    Action *action = &group->actions[index % 2];
    const int kept = quickest_directions(kinematics, plan, index + 1);
    if ((int)(index % 2) >= group->count || abs(action->to - action->from) != 2)
        return kept;
    action->to = 2 * action->from - action->to;
    const int reversed = quickest_directions(kinematics, plan, index + 1);
    return kept < reversed ? kept : reversed;
}

TEST(no_other_directions_of_the_half_turns_are_quicker)
{
    enum { TURNS = 12 };
    const Rig rig = rig_written(DIRECT "half_ms = 150\nreverse_tolerance_degrees = 4.5");
    Random random = {.state = 1};
    for (int round = 0; round < 100; round++) {
        Turn turns[TURNS];
        for (int i = 0; i < TURNS; i++) {
            const Face face = (Face)random_below(&random, FACE_COUNT);
            turns[i] = turn_make(face, 1, 1, 1 + random_below(&random, 3));
        }
        Plan plan = plan_of(&rig, turns, TURNS);
        const int ms = plan_ms(&plan);
        assert_int_equal(quickest_directions(&rig.kinematics, &plan, 0), ms);
        plan_release(&plan);
    }
}

RUN_TESTS(CASE(a_core_follows_the_ramp), CASE(at_a_steady_speed_groups_overlap_by_both_tolerances),
          CASE(a_hand_over_uses_the_ramp_and_the_tolerance),
          CASE(pairs_in_sequence_overlap_only_outside_their_cores),
          CASE(a_joint_makes_one_action_at_a_time),
          CASE(wiggles_and_squarings_end_before_the_next_move),
          CASE(corners_are_cut_further_forwards_than_in_reverse),
          CASE(no_other_directions_of_the_half_turns_are_quicker))
