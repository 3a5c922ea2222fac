// Tests of the interlock, on plans' groups and on jogs in motor steps.
#include "motion/interlock/interlock.h"
#include "tests/support/bench_rig.h"
#include "tests/support/support.h"

static Group random_group(const Rig *rig, const Pose *pose, Random *random)
{
    Group group = {0};
    const bool slides = random_below(random, 2);
    for (int joint = 0; joint < SIDE_JOINTS; joint++) {
        const int from = pose->at[joint];
        const int to =
            joint_is_slide(joint) ? random_below(random, 4) : from + random_below(random, 3) - 1;
        if (to == from || random_below(random, 30) >= (joint_is_slide(joint) == slides ? 20 : 1))
            continue;
        group.actions[group.count++] =
            joint_is_slide(joint)
                ? (Action){joint, from, to, .delay_ms = random_below(random, 3) * 45,
                           rig->kinematics.slide_ms[from][to]}
                : (Action){joint, from, to, .duration_ms = 60};
    }
    return group;
}

// The two share no code: the interlock reasons about times, and the twin about positions.
TEST(whatever_the_interlock_allows_the_twin_survives)
{
    const Rig rig = rig_named("quad");
    const Cube cube = cube_solved(4);
    BenchRig *bench = bench_rig_new(&rig, &cube, 0);
    Random random = {.state = 1};
    int turns = 0;
    for (int i = 0; i < 8000; i++) {
        const Group group = random_group(&rig, &bench->state.pose, &random);
        if (!allows_group(&rig, &bench->state.pose, &group, &error))
            continue;
        assert_ok(bench_rig_force(bench, &group, &error));
        const Cube now = twin_cube(bench->twin);
        turns += !cube_is_solved(&now);
    }
    assert_true(turns > 100);
    bench_rig_free(bench);
}

TEST(each_rule_is_named_when_it_refuses)
{
    enum { R_WRIST, R_SLIDE, L_WRIST, L_SLIDE, F_WRIST, F_SLIDE, B_WRIST, B_SLIDE };
    static const struct {
        Pose pose;
        Group group;
        const char *reason;
    } cases[] = {
        {{.at = {0, 2, 0, 2, 0, 2, 0, 2}},
         {1, {{R_WRIST, 0, 1, 0, .duration_ms = 60}}, .settle_ms = 0},
         "arm F is not clear"},
        {{.at = {0, 1, 0, 2}},
         {1, {{R_WRIST, 0, 1, 0, .duration_ms = 60}}, .settle_ms = 0},
         "a layer is loose"},
        {{.at = {0, 3, 0, 2}},
         {1, {{R_WRIST, 0, 1, 0, .duration_ms = 60}}, .settle_ms = 0},
         "arm L holds too"},
        {{.at = {0, 2, 0, 2}},
         {2,
          {{R_WRIST, 0, 1, 0, .duration_ms = 60}, {L_SLIDE, 2, 3, 0, .duration_ms = 90}},
          .settle_ms = 0},
         "while arm L slides"},
        {{.at = {0, 2, 0, 2}},
         {1, {{R_WRIST, 0, 1, 0, .duration_ms = 59}}, .settle_ms = 0},
         "turn faster"},
        {{.at = {0, 2, 0, 2}},
         {1, {{R_SLIDE, 2, 3, 0, .duration_ms = 89}}, .settle_ms = 0},
         "slide faster"},
        {{.at = {0, 2, 0, 2}},
         {1, {{R_SLIDE, 2, 4, 0, .duration_ms = 900}}, .settle_ms = 0},
         "no depth 4"},
        {{.at = {0, 2, 0, 2}},
         {1, {{R_SLIDE, 2, 0, 0, .duration_ms = 180}}, .settle_ms = 0},
         "no pair of arms"},
        {{.at = {0, 2, 0, 2}},
         {3,
          {{R_SLIDE, 2, 0, 0, .duration_ms = 180},
           {F_SLIDE, 0, 2, 1, .duration_ms = 180},
           {B_SLIDE, 0, 2, 0, .duration_ms = 180}},
          .settle_ms = 0},
         "no pair of arms"},
        {{.at = {0, 2, 0, 2}},
         {1, {{R_SLIDE, 1, 2, 0, .duration_ms = 90}}, .settle_ms = 0},
         "the plan expects it at 1"},
        {{.at = {0, 2, 0, 2}},
         {2,
          {{R_SLIDE, 2, 3, 0, .duration_ms = 90}, {R_SLIDE, 2, 1, 90, .duration_ms = 90}},
          .settle_ms = 0},
         "two actions"},
        {{.at = {0, 2, 0, 2}},
         {1, {{12, 0, 1, 0, .duration_ms = 90}}, .settle_ms = 0},
         "no joint 12"},
        {{.at = {0, 2, 0, 2}},
         {1, {{8, 0, 1, 0, .duration_ms = 90}}, .settle_ms = 0},
         "no wrist U"},
    };
    const Rig rig = rig_named("quad");
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        assert_refused(allows_group(&rig, &cases[i].pose, &cases[i].group, &error),
                       cases[i].reason);
}

TEST(margins_and_settling_are_enforced)
{
    Rig rig = rig_named("quad");
    const Pose pose = gripping(ARM_R, 2, 2);
    const Group tight = group_between(&rig, &pose, gripping(ARM_F, 2, 2));
    rig.kinematics.handover_margin_ms = 25;
    assert_refused(allows_group(&rig, &pose, &tight, &error), "no pair of arms");
    const Group safe = group_between(&rig, &pose, gripping(ARM_F, 2, 2));
    assert_ok(allows_group(&rig, &pose, &safe, &error));
    assert_int_equal(group_ms(&safe), 180 + 25);
    rig.kinematics.slide_settle_ms = 1;
    assert_refused(allows_group(&rig, &pose, &safe, &error), "settle");
}

static bool may_jog(const Rig *rig, int32_t steps[JOINT_COUNT], Segment move)
{
    move.from_steps = steps[move.joint];
    move.duration_ns = 60 * NS_PER_SECOND;
    segment_set_ramp(&move, rig->wiring.motors[move.joint].acceleration);
    const BatchList list = {1, .batches = {{1, .segments = {move}, .settle_ns = NS_PER_SECOND}}};
    Interlock interlock;
    interlock_init(&interlock, rig, steps, 0);
    if (!interlock_admit(&interlock, &list, &error))
        return false;
    steps[move.joint] = move.target_steps;
    return true;
}

TEST(the_cover_and_the_flipper_are_never_both_out)
{
    Rig rig = rig_named("turntable");
    rig_use_twin_motors(&rig);
    int slides[ARM_COUNT] = {0};
    int count = 0;
    EACH_JOINT (joint, &rig.kinematics)
        if (joint_is_slide(joint))
            slides[count++] = joint;
    assert_int_equal(count, 2);
    for (int first = 0; first < 2; first++)
        for (int part = 1; part <= 2; part++) { // all the way, and a nudge
            const int one = slides[first];
            const int other = slides[1 - first];
            const Segment out = {one, .target_steps = rig.wiring.motors[one].depth[1] / part};
            const Segment too = {other, .target_steps = rig.wiring.motors[other].depth[1]};
            int32_t steps[JOINT_COUNT] = {0};
            assert_ok(may_jog(&rig, steps, out));
            assert_refused(may_jog(&rig, steps, too), "the flipper");
            steps[other] = too.target_steps; // as --force leaves it
            assert_ok(may_jog(&rig, steps, (Segment){one, .target_steps = 0}));
        }
}

// Returns a move of a random wrist or slide: to a whole position, or for a slide halfway between
// two.
static Segment random_jog(const Rig *rig, const int32_t steps[JOINT_COUNT], bool slides,
                          Random *random)
{
    for (;;) {
        const int joint = 2 * random_below(random, ARM_COUNT) + slides;
        const RigMotor *motor = &rig->wiring.motors[joint];
        if (!kinematics_has_joint(&rig->kinematics, joint))
            continue;
        const int halves = random_below(random, slides ? 2 * motor->layers + 1 : 5);
        const int32_t target = slides
                                   ? (motor->depth[halves / 2] + motor->depth[(halves + 1) / 2]) / 2
                                   : (halves - 2) * motor->steps_per_turn / 4;
        if (target != steps[joint])
            return (Segment){joint, .target_steps = target};
    }
}

TEST(two_slides_reach_a_pose_in_either_order_or_in_neither)
{
    Random random = {.state = 1};
    int compared = 0;
    for (const char *const *name = RIG_NAMES; *name; name++) {
        Rig rig = rig_named(*name);
        rig_use_twin_motors(&rig);
        int32_t steps[JOINT_COUNT] = {0};
        bool has_slides = false;
        EACH_ARM (arm, &rig.kinematics) {
            const int joint = joint_of_slide(arm);
            steps[joint] = rig.wiring.motors[joint].depth[rig.kinematics.arms[arm].start_depth];
            has_slides |= rig.kinematics.arms[arm].layers > 0;
        }
        for (int i = 0; has_slides && i < 3000; i++) {
            may_jog(&rig, steps, random_jog(&rig, steps, random_below(&random, 2), &random));
            const Segment one = random_jog(&rig, steps, true, &random);
            const Segment other = random_jog(&rig, steps, true, &random);
            int32_t after_one[JOINT_COUNT];
            int32_t after_other[JOINT_COUNT];
            memcpy(after_one, steps, sizeof steps);
            memcpy(after_other, steps, sizeof steps);
            if (one.joint == other.joint || !may_jog(&rig, after_one, one) ||
                !may_jog(&rig, after_other, other))
                continue;
            if (may_jog(&rig, after_one, other) != may_jog(&rig, after_other, one))
                fail_msg("%s: %s to %d and %s to %d: %s", *name, joint_name(one.joint).text,
                         one.target_steps, joint_name(other.joint).text, other.target_steps,
                         error.message);
            compared++;
        }
    }
    assert_true(compared > 3000);
}

RUN_TESTS(CASE(the_cover_and_the_flipper_are_never_both_out),
          CASE(two_slides_reach_a_pose_in_either_order_or_in_neither),
          CASE(whatever_the_interlock_allows_the_twin_survives),
          CASE(each_rule_is_named_when_it_refuses), CASE(margins_and_settling_are_enforced))
