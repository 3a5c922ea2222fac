// Property tests on seeded random rigs of every mechanism, most of them with tolerances. The
// interlock admits whatever the mechanism times, at any speed, and overlapped plans run on the
// twin.
#include "common/base/io/text.h"
#include "motion/mechanisms/timing/overlap.h"
#include "tests/support/bench_rig.h"
#include "tests/support/support.h"

enum { TEXT_MAX = 8000 };

static const char *const WITHOUT_MOTORS[] = {
    "[rig]\npuzzle = 4x4x4",
    "[rig]\narms = R L F B U D\npuzzle = 3x3x3",
    "[rig]\npuzzle = 2x2x2\n[arm all]\nmost_degrees = 90\nclash = sideways",
    ("[rig]\nholders = U D\n[arm all]\nstart_depth = 0\nclash = always\n[arm U]\nstart_depth = 1\n"
     "[arm D]\nstart_depth = 1\nlayer_ms = 55\n[squaring]\nevery_turns = 1\npause_ms = 19\n"
     "[twin]\nslip_degrees = 6\njam_degrees = 5"),
    "[rig]\npuzzle = 3x3x3\n[squaring]\nevery_turns = 2\n[twin]\nslip_degrees = 3\njam_degrees = 4",
    "[rig]\nmechanism = claws\npuzzle = 3x3x3",
    "[rig]\nmechanism = claws\nholds_alone = yes\npuzzle = 3x3x3",
    "[rig]\nmechanism = claws\nholds_alone = yes\narms = R L D\n[arm L]\nlayer_ms = 71",
    "[rig]\nmechanism = claws\nholds_alone = yes\narms = R F\n[arm all]\nmost_degrees = 180",
    ("[rig]\nmechanism = claws\nholds_alone = yes\narms = R L D\npuzzle = 2x2x2\n[arm all]\n"
     "most_degrees = 270"),
    "[rig]\nmechanism = turntable\n[arm F]\nlayer_ms = 250",
    "[rig]\nmechanism = turntable\nflipper_on_cover = yes\n[arm D]\nmost_degrees = 180",
    "[rig]\nmechanism = direct",
    "[rig]\nmechanism = direct\narms = R L F B D"};

static const char *const WITH_MOTORS[] = {"rigs/uno.ini",
                                          "rigs/gpio.ini",
                                          "rigs/cubotino.ini",
                                          "tests/samples/rig-v1-direct.ini",
                                          "tests/samples/rig-v1-mixed.ini",
                                          "tests/samples/rig-v1-motors.ini",
                                          "tests/samples/rig-v1-turntable.ini"};

enum { KINDS = COUNT_OF(WITHOUT_MOTORS) + COUNT_OF(WITH_MOTORS) };

static int between(Random *random, int least, int most)
{
    return least + random_below(random, most - least + 1);
}

static void add_random_motion(char *text, Random *random)
{
    const int quarter_ms = between(random, 30, 300);
    text_append(text, TEXT_MAX, "\n[turn]\nquarter_ms = %d\nhalf_ms = %d\n", quarter_ms,
                between(random, quarter_ms, 2 * quarter_ms));
    text_append(text, TEXT_MAX, "settle_ms = %d\n", 12 * random_below(random, 2));
    if (random_below(random, 2))
        text_append(text, TEXT_MAX, "quarter_steps = 200\nacceleration = %d\n",
                    between(random, 20000, 400000));
    text_append(text, TEXT_MAX, "[slide]\nlayer_ms = %d\n", between(random, 30, 200));
    text_append(text, TEXT_MAX, "settle_ms = %d\n", 20 * random_below(random, 2));
    text_append(text, TEXT_MAX, "handover_margin_ms = %d\n", 15 * random_below(random, 2));
    text_append(text, TEXT_MAX, "overlap = %s\n", random_below(random, 2) ? "yes" : "no");
    if (random_below(random, 4) == 0)
        text_append(text, TEXT_MAX, "wiggle_degrees = 5\nwiggle_ms = 30\n");
    if (random_below(random, 2) == 0)
        return;
    for (int depth = 1, steps = 0; depth < DEPTH_COUNT; depth++)
        text_append(text, TEXT_MAX, "depth_%d_steps = %d\n", depth,
                    steps += between(random, 60, 200));
    text_append(text, TEXT_MAX, "acceleration = %d\n", between(random, 10000, 100000));
}

static void write_without_tolerances(char *text, int kind, Random *random)
{
    *text = '\0';
    if (kind < (int)COUNT_OF(WITHOUT_MOTORS)) {
        text_append(text, TEXT_MAX, "%s", WITHOUT_MOTORS[kind]);
        add_random_motion(text, random);
        return;
    }
    const char *name = NULL;
    char *file = rig_read_text(WITH_MOTORS[kind - (int)COUNT_OF(WITHOUT_MOTORS)], &name, &error);
    assert_ok(file);
    text_append(text, TEXT_MAX, "%s\n", file);
    free(file);
    if (!strstr(text, "backlash") && !strstr(text, "overshoot") && random_below(random, 2))
        text_append(text, TEXT_MAX, "[wrist all]\nbacklash = 4\novershoot = %d\n",
                    random_below(random, 4));
}

static void add_tolerances(char *text, Random *random)
{
    const int which = between(random, 1, 4); // the turns', the slides', or both
    if (which != 1)
        text_append(text, TEXT_MAX, "[slide]\ntolerance_percent = %d\n", between(random, 1, 30));
    if (which != 2)
        text_append(text, TEXT_MAX, "[turn]\ntolerance_degrees = %d\n", between(random, 1, 30));
    if (strstr(text, "mechanism = direct"))
        text_append(text, TEXT_MAX, "[turn]\nreverse_tolerance_degrees = %d\n",
                    between(random, 0, 15));
}

// Returns a pose in which a few joints differ from this one, and are within their ranges.
static Pose random_neighbour(const Kinematics *kinematics, Pose pose, Random *random)
{
    const int which = random_below(random, 3); // the wrists, the slides, or both
    EACH_JOINT (joint, kinematics) {
        const RigArm *arm = &kinematics->arms[joint_arm(joint)];
        if (which == !joint_is_slide(joint) || random_below(random, 3) == 0)
            continue;
        if (joint_is_slide(joint))
            pose.at[joint] = between(random, 0, arm->layers);
        else if (arm->is_limited)
            pose.at[joint] = between(random, arm->least_quarters, arm->most_quarters);
        else
            pose.at[joint] += between(random, -2, 2);
    }
    return pose;
}

// Returns a plan of whatever groups the mechanism can time, however foolish.
static Plan random_walk(const Kinematics *kinematics, Random *random)
{
    enum { GROUPS = 25, TRIES = 20000 };
    Plan plan = {0};
    Pose pose = mechanism_start_pose(kinematics);
    for (int i = 0; i < TRIES && plan.count < GROUPS; i++) {
        const Pose to = random_neighbour(kinematics, pose, random);
        Group group;
        if (!mechanism_is_useful(kinematics, &to) || !mechanism_may_rest(kinematics, &to, NULL))
            continue;
        if (!mechanism_time(kinematics, &pose, &to, &group, &(Effect){0}))
            continue;
        assert_ok(overlap_append(kinematics, &plan, &group, &error));
        mechanism_apply(kinematics, &group, &pose);
    }
    assert_true(plan.count >= GROUPS / 2);
    return plan;
}

static void fail_for_rig(const char *text, int line)
{
    print_error("%s\n", text);
    fail_at(__FILE__, line, error.message);
}

TEST(the_interlock_admits_whatever_the_mechanism_times_at_any_speed)
{
    Random random = {.state = 1};
    for (int i = 0; i < 8 * KINDS; i++) {
        char text[TEXT_MAX];
        write_without_tolerances(text, i % KINDS, &random);
        if (random_below(&random, 3))
            add_tolerances(text, &random);
        const Rig rig = rig_written(text);
        const Pose start = mechanism_start_pose(&rig.kinematics);
        Plan plan = random_walk(&rig.kinematics, &random);
        if (!allows_plan(&rig, &start, &plan, 100, &error))
            fail_for_rig(text, __LINE__);
        if (!allows_plan(&rig, &start, &plan, between(&random, 1, 99), &error))
            fail_for_rig(text, __LINE__);
        plan_release(&plan);
    }
}

// Returns the planned time of turns that solve the cube, once they have done so on the twin.
static int solve_on_twin(const char *text, uint64_t seed)
{
    enum { TURNS = 6 };
    Rig rig = rig_written(text);
    Random random = {.state = seed};
    Turn turns[TURNS];
    Cube cube = cube_solved(rig.kinematics.size);
    for (int i = TURNS - 1; i >= 0; i--) {
        turns[i] = turn_make(face_on((Axis)(i % AXIS_COUNT), 1), 1, 1, between(&random, 1, 3));
        turns[i].last = (uint8_t)between(&random, 1, rig.kinematics.size - 1);
        cube_turn(&cube, turn_inverse(turns[i]));
    }
    BenchRig *bench = bench_rig_new(&rig, &cube, 0);
    Plan plan = {0};
    assert_ok(planner_plan(bench->planner, &bench->state, turns, TURNS, &plan, &error));
    if (!executor_append(bench->executor, &plan, &error) ||
        !executor_wait_all(bench->executor, &error))
        fail_for_rig(text, __LINE__);
    const int ms = plan_ms(&plan);
    assert_int_equal(clock_now_ns(&bench->clock),
                     (ms + plan.groups[plan.count - 1].settle_ms) * NS_PER_MS);
    cube = twin_cube(bench->twin);
    assert_true(cube_is_solved(&cube));
    plan_release(&plan);
    bench_rig_free(bench);
    return ms;
}

TEST(tolerances_make_plans_quicker_and_the_twin_still_solves)
{
    enum { RIGS = KINDS };
    Random random = {.state = 2};
    int quicker = 0;
    for (int i = 0; i < RIGS; i++) {
        char text[TEXT_MAX];
        write_without_tolerances(text, i % KINDS, &random);
        const int without_ms = solve_on_twin(text, (uint64_t)i);
        add_tolerances(text, &random);
        const int with_ms = solve_on_twin(text, (uint64_t)i);
        if (with_ms > without_ms)
            fail_msg("%s\ntakes %d ms, and %d without its tolerances", text, with_ms, without_ms);
        quicker += with_ms < without_ms;
    }
    assert_in_range(quicker, RIGS * 8 / 10, RIGS);
}

RUN_TESTS(CASE(the_interlock_admits_whatever_the_mechanism_times_at_any_speed),
          CASE(tolerances_make_plans_quicker_and_the_twin_still_solves))
