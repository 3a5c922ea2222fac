// Tests of the planner: its plans run on the twin, no other motion is faster, and its estimates are
// near them.
#include "tests/support/bench_rig.h"
#include "tests/support/support.h"
#include "tests/support/twin_search/twin_search.h"

enum { LENGTH = 4, GRIPS_MAX = 12, FAR = 1 << 28 };

static int ms_on(const Rig *rig, const Turn *turns, int count)
{
    Planner *planner = planner_new(&rig->kinematics, &error);
    assert_ok(planner);
    const int ms = planner_ms(planner, &(RigState){mechanism_start_pose(&rig->kinematics), 0},
                              turns, count, &error);
    planner_free(planner);
    return ms;
}

static int quad_ms(const char *text)
{
    const Rig rig = rig_named("quad");
    return ms_on(&rig, moves_of(text)->turns, moves_of(text)->count);
}

TEST(the_reference_rig_takes_its_stated_times)
{
    assert_int_equal(quad_ms("R"), 240);
    assert_int_equal(quad_ms("U"), 570);
    assert_int_equal(quad_ms("R U R' U'"), 1230);
    assert_int_equal(quad_ms("R2"), 240); // each arm turns a quarter
    assert_int_equal(quad_ms("x y R R'"), 0);
    assert_int_equal(quad_ms("R L Rw"), 180 + 3 * 60 + 2 * 90); // the middle cut is on the way
}

static void check_plan_on_twin(const Rig *rig, Random *random)
{
    enum { TURNS = 14 };
    Turn turns[TURNS];
    Cube cube = cube_solved(rig->kinematics.size);
    for (int k = TURNS - 1; k >= 0; k--) {
        turns[k] = random_turn(random, rig->kinematics.size);
        cube_turn(&cube, turn_inverse(turns[k]));
    }
    BenchRig *bench = bench_rig_new(rig, &cube, 0);
    Plan plan = {0};
    const int cost = planner_ms(bench->planner, &bench->state, turns, TURNS, &error);
    assert_ok(planner_plan(bench->planner, &bench->state, turns, TURNS, &plan, &error));
    assert_int_equal(plan_ms(&plan), cost);
    assert_ok(executor_append(bench->executor, &plan, &error) &&
              executor_wait_all(bench->executor, &error));
    assert_int_equal(clock_now_ns(&bench->clock),
                     (cost + rig->kinematics.turn_settle_ms) * NS_PER_MS);
    cube = twin_cube(bench->twin);
    assert_true(cube_is_solved(&cube));
    plan_release(&plan);
    bench_rig_free(bench);
}

TEST(plans_do_their_moves_on_the_twin_in_the_time_they_state)
{
    Random random = {.state = 1};
    for (int i = 0; i < 40; i++) {
        const Rig rig = i % 4 ? random_rig(&random) : rig_named("quad");
        check_plan_on_twin(&rig, &random);
    }
}

TEST(plans_run_on_the_twin_for_every_rig_and_size)
{
    Random random = {.state = 3};
    int able = 0;
    for (const char *const *name = RIG_NAMES; *name; name++)
        for (int size = SIZE_SMALLEST; size <= SIZE_LARGEST; size++) {
            Rig rig;
            if (!rig_load(*name, size, &rig, &error))
                continue;
            able++;
            check_plan_on_twin(&rig, &random);
        }
    assert_int_equal(able, 10 * 3 - 5); // quad-servo lacks a size; direct and the sketch, two
}

#define TIMES "[slide]\nlayer_ms = 70\n[turn]\nquarter_ms = 50\n"

static const char *const VARIANTS[] = {
    TIMES "[arm all]\nmost_degrees = 90\n[rig]\npuzzle = 3x3x3",
    TIMES "[arm all]\nleast_degrees = -90\nclash = sideways\n[rig]\npuzzle = 2x2x2",
    TIMES "[arm all]\nclash = sideways\n[rig]\npuzzle = 2x2x2",
    TIMES "[rig]\narms = R L U D\npuzzle = 3x3x3\n[squaring]\nevery_turns = 2\npause_ms = 30\n"
          "[twin]\nslip_degrees = 3\njam_degrees = 4",
    TIMES "[rig]\nmechanism = claws\narms = D B\nholds_alone = yes",
    TIMES "[rig]\nmechanism = turntable\nflipper = L",
    TIMES "[rig]\nmechanism = turntable\nflipper = B\n[arm D]\nmost_degrees = 90",
    TIMES "[rig]\nmechanism = turntable\npuzzle = 3x3x3\n[arm D]\nlayers = 1",
    TIMES "[rig]\nmechanism = turntable\n[arm D]\nlayers = 2",
    TIMES "[rig]\nmechanism = turntable\nflipper_on_cover = yes",
    TIMES "[rig]\nmechanism = direct\narms = R L F B D",
    TIMES "[rig]\nmechanism = direct\narms = L F B U D",
    TIMES "[rig]\nhold_depth = 2\nholders = U D\npuzzle = 2x2x2\n[slide]\nwiggle_degrees = "
          "4\nwiggle_ms = 30"};

TEST(plans_run_on_the_twin_for_builders_variants)
{
    Random random = {.state = 4};
    for (size_t i = 0; i < 3 * COUNT_OF(VARIANTS); i++) {
        const Rig rig = rig_written(VARIANTS[i / 3]);
        check_plan_on_twin(&rig, &random);
    }
}

// Four servo claws have 560 poses, too many to plan exactly. The times are those of a shortest path
// over every pose and orientation.
TEST(a_rig_with_many_poses_gets_nearly_its_fastest_plan)
{
    static const struct {
        const char *moves;
        int ms;
    } cases[] = {{"D Lw2 Fw' R B' R' Uw2 R' F U2", 10920},
                 {"Uw Fw Dw' Fw2 D L2 F D B2 Uw2", 9860},
                 {"U2 R2 Uw' L2 F R F2 D' Fw' L'", 10760}};
    const Rig rig = rig_written("[rig]\nmechanism = claws\n[arm all]\nmost_degrees = 90\n"
                                "[slide]\nlayer_ms = 120\nsettle_ms = 20\n"
                                "[turn]\nquarter_ms = 250\nsettle_ms = 20");
    Planner *planner = planner_new(&rig.kinematics, &error);
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        const Moves *moves = moves_of(cases[i].moves);
        Plan plan = {0};
        assert_ok(planner_plan(planner, &(RigState){mechanism_start_pose(&rig.kinematics), 0},
                               moves->turns, moves->count, &plan, &error));
        assert_in_range(plan_ms(&plan), cases[i].ms, cases[i].ms * 106 / 100);
        plan_release(&plan);
    }
    planner_free(planner);
}

// Each has millions of poses.
TEST(no_rig_has_too_many_poses)
{
    static const char *const bodies[] = {"mechanism = grippers", "mechanism = claws",
                                         "mechanism = claws\nholds_alone = yes"};
    static PoseSelection selection;
    for (int i = 0; i < (int)COUNT_OF(bodies) * 4 * 2; i++) {
        char text[400];
        const int least = -90 * (i / 2 % 4);
        snprintf(text, sizeof text,
                 TIMES "[rig]\narms = R L F B U D\n%s\n[arm all]\nclash = never\n"
                       "least_degrees = %d\nmost_degrees = %d\n%s",
                 bodies[i / 8], least, least + 270, i % 2 ? "[squaring]\nevery_turns = 20" : "");
        const Rig rig = rig_written(text);
        assert_ok(selection_make(&selection, &rig.kinematics, QUICK_POSES_MAX, &error));
        assert_in_range(selection.count, QUICK_POSES_MAX / 2, 450);
    }
}

// A driver times a group from its first step, so evidence would show such a group as too quick.
TEST(no_group_begins_with_a_wait)
{
    const Rig rig =
        rig_written("[rig]\nmechanism = claws\npuzzle = 3x3x3\n[turn]\nquarter_ms = 50\n"
                    "[slide]\nlayer_ms = 70\noverlap = no\ntolerance_percent = 5");
    Planner *planner = planner_new(&rig.kinematics, &error);
    const PoseGraph *graph = &planner->routes.graph;
    for (const PoseEdge *edge = graph->edges; edge < graph->edges + graph->edge_count; edge++) {
        Pose pose = graph->poses[edge->from];
        Plan plan = {0};
        assert_ok(graph_take(graph, edge, &pose, &plan, &error));
        bool starts_at_once = false;
        for (int i = 0; i < plan.groups[0].count; i++)
            starts_at_once |= plan.groups[0].actions[i].delay_ms == 0;
        assert_true(starts_at_once);
        plan_release(&plan);
    }
    planner_free(planner);
}

TEST(the_rest_of_a_plan_is_the_fastest_from_the_end_of_each_section)
{
    static const struct {
        const char *moves;
        int sections;
    } cases[] = {{"R L' Dw2 B Fw' Lw U D' R2", 6}, {"U Rw Lw' F D", 1}, {"R R'", 1}};
    for (size_t i = 0; i < 3 * COUNT_OF(cases); i++) {
        const Rig rig = rig_named((const char *[]){"quad", "duo", "turntable"}[i % 3]);
        const Moves *moves = moves_of(cases[i / 3].moves);
        Planner *planner = planner_new(&rig.kinematics, &error);
        Plan plan = {0};
        PlanSection sections[9];
        const int count =
            planner_plan_sections(planner, (RigState){mechanism_start_pose(&rig.kinematics), 0},
                                  moves->turns, moves->count, &plan, sections, &error);
        assert_int_equal(count, cases[i / 3].sections);
        assert_int_equal(sections[count - 1].turns, moves->count);
        assert_int_equal(sections[count - 1].groups, plan.count);
        for (const PlanSection *section = sections; section < sections + count - 1; section++)
            assert_int_equal(planner_ms(planner, &section->state, moves->turns + section->turns,
                                        moves->count - section->turns, &error),
                             plan_ms(&(Plan){.groups = plan.groups + section->groups,
                                             .count = plan.count - section->groups}));
        plan_release(&plan);
        planner_free(planner);
    }
}

// Checks estimates against exact times, and that two planners agree though they fill their caches
// in opposite orders.
static void check_estimates(const Rig *rig, Random *random)
{
    enum { SEQUENCES = 6, TURNS = 12 };
    const RigState start = {mechanism_start_pose(&rig->kinematics), 0};
    Planner *planners[] = {planner_new(&rig->kinematics, &error),
                           planner_new(&rig->kinematics, &error)};
    Turn turns[SEQUENCES][TURNS];
    int estimates[SEQUENCES];
    for (int i = 0; i < SEQUENCES; i++) {
        for (int k = 0; k < TURNS; k++)
            turns[i][k] = random_turn(random, rig->kinematics.size);
        estimates[i] = planner_estimate_ms(planners[0], &start, turns[i], TURNS);
    }
    int exact_sum = 0;
    int excess = 0;
    for (int i = SEQUENCES - 1; i >= 0; i--) {
        for (int which = 0; which < 2; which++)
            assert_int_equal(planner_estimate_ms(planners[which], &start, turns[i], TURNS),
                             estimates[i]);
        const int exact = planner_ms(planners[0], &start, turns[i], TURNS, &error);
        assert_true(estimates[i] >= exact);
        exact_sum += exact;
        excess += estimates[i] - exact;
    }
    assert_in_range(100 * excess, 0, (planners[0]->twists.splits_turns ? 5 : 1) * exact_sum);
    planner_free(planners[0]);
    planner_free(planners[1]);
}

TEST(an_estimate_is_near_the_plan_never_below_it_and_always_the_same)
{
    Random random = {.state = 6};
    for (const char *const *name = RIG_NAMES; *name; name++) {
        const Rig rig = rig_named(*name);
        if (!kinematics_has_sketch(&rig.kinematics)) // its estimate is exact; see test_listed.c
            check_estimates(&rig, &random);
    }
    for (size_t i = 0; i < COUNT_OF(VARIANTS); i++) {
        const Rig rig = rig_written(VARIANTS[i]);
        check_estimates(&rig, &random);
    }
}

// Checks the planner against a search over the twin's physics. The last of the three sequences has
// two turns in a row about one axis.
static void check_against_twin(const Rig *rig, Random *random)
{
    enum { SEQUENCES = 3 };
    TwinSearch *search = twin_search_new(rig);
    for (int i = 0; i < SEQUENCES; i++) {
        Turn turns[TWIN_SEARCH_TURNS];
        for (int k = 0, axis = 0; k < TWIN_SEARCH_TURNS; k++) {
            const bool joins = i == 2 && k == 1 && rig->kinematics.size > 2;
            axis = (axis + (joins ? 0 : 1 + random_below(random, 2))) % AXIS_COUNT;
            const int layers = i == 2 ? 1 : 1 + random_below(random, rig->kinematics.size - 1);
            turns[k] = turn_make(face_on((Axis)axis, k % 2 ? 1 : -1), 1, layers,
                                 1 + random_below(random, 3));
        }
        const int planned = ms_on(rig, turns, TWIN_SEARCH_TURNS);
        const int least = twin_search_ms(search, turns);
        if (planned != least)
            fail_msg("%s, sequence %d: planned %d ms, but the twin can do it in %d",
                     rig->kinematics.name, i, planned, least);
    }
    twin_search_free(search);
}

TEST(no_motion_that_the_twin_survives_is_faster)
{
    static const struct {
        const char *name;
        int size;
    } rigs[] = {{"quad", 4}, {"solvour", 3},   {"revenger", 3},   {"hex", 2},
                {"duo", 4},  {"turntable", 4}, {"quad-servo", 3}, {"direct", 3}};
    Random random = {.state = 5};
    for (size_t i = 0; i < COUNT_OF(rigs); i++) {
        const Rig rig = rig_sized(rigs[i].name, rigs[i].size);
        check_against_twin(&rig, &random);
    }
    for (size_t i = 1; i < 10; i++) {
        Rig rig = rig_written(VARIANTS[i]);
        snprintf(rig.kinematics.name, sizeof rig.kinematics.name, "variant %zu", i);
        check_against_twin(&rig, &random);
    }
}

// A brute-force search over every grip and every turn of two arms, followed on the stickers. It is
// for slide times that the twin's steady slides cannot show.
typedef struct {
    const Rig *rig;
    int grip_count;
    Pose grips[GRIPS_MAX];
    Cube cubes[(LENGTH + 1) * ROTATION_COUNT]; // after each move, held each way
    int ms[(LENGTH + 1) * ROTATION_COUNT][GRIPS_MAX];
} BruteForce;

static bool relax(BruteForce *brute, const Cube *cube, int grip, int ms)
{
    for (size_t i = 0; i < COUNT_OF(brute->cubes); i++)
        if (ms < brute->ms[i][grip] && memcmp(cube->colour, brute->cubes[i].colour, 96) == 0) {
            brute->ms[i][grip] = ms;
            return true;
        }
    return false;
}

static bool relax_from(BruteForce *brute, size_t at, int grip)
{
    const Pose *pose = &brute->grips[grip];
    const Arm arm = pose_depth(pose, ARM_R) ? ARM_R : ARM_F;
    bool changed = false;
    for (int next = 0; next < brute->grip_count; next++) {
        const Group group = group_between(brute->rig, pose, brute->grips[next]);
        changed |= relax(brute, &brute->cubes[at], next, brute->ms[at][grip] + group_ms(&group));
    }
    for (int i = 0; i < 25; i++) {
        Pose turned = *pose;
        const int own = turned.at[joint_of_wrist(arm)] = i / 5 - 2;
        const int opposite = turned.at[joint_of_wrist(arm_opposite(arm))] = i % 5 - 2;
        Group group;
        if (!mechanism_time(&brute->rig->kinematics, pose, &turned, &group, &(Effect){0}))
            continue;
        Cube cube = brute->cubes[at];
        cube_turn(&cube, turn_make(arm_face(arm), 1, pose_depth(pose, arm), own));
        cube_turn(&cube, turn_make(arm_face(arm), pose_depth(pose, arm) + 1, 4, -opposite));
        changed |= relax(brute, &cube, grip, brute->ms[at][grip] + group_ms(&group));
    }
    return changed;
}

static int brute_force_ms(const Rig *rig, const Turn *turns)
{
    static BruteForce brute;
    brute.rig = rig;
    brute.grip_count = 0;
    for (int i = 0; i < 2 * 16; i++)
        if (i % 4 + i / 4 % 4 >= 4)
            brute.grips[brute.grip_count++] = gripping(i < 16 ? ARM_R : ARM_F, i % 4, i / 4 % 4);
    const Pose start = mechanism_start_pose(&rig->kinematics);
    for (size_t i = 0; i < COUNT_OF(brute.cubes); i++) {
        brute.cubes[i] = cube_solved(4);
        cube_apply(&brute.cubes[i], turns, (int)(i / ROTATION_COUNT));
        cube_rotate(&brute.cubes[i], (Symmetry)(i % ROTATION_COUNT));
        for (int grip = 0; grip < brute.grip_count; grip++) {
            const Group group = group_between(rig, &start, brute.grips[grip]);
            brute.ms[i][grip] = i ? FAR : group_ms(&group);
        }
    }
    int least = FAR;
    for (bool changed = true; changed;) {
        changed = false;
        for (size_t i = 0; i < COUNT_OF(brute.cubes); i++)
            for (int grip = 0; grip < brute.grip_count; grip++) {
                changed |= brute.ms[i][grip] < FAR && relax_from(&brute, i, grip);
                least = i / ROTATION_COUNT == LENGTH && brute.ms[i][grip] < least
                            ? brute.ms[i][grip]
                            : least;
            }
    }
    return least - rig->kinematics.turn_settle_ms;
}

TEST(no_way_of_making_the_moves_is_faster)
{
    Random random = {.state = 2};
    for (int i = 0; i < 8; i++) {
        const Rig rig = i ? random_rig(&random) : rig_named("quad");
        Turn turns[LENGTH];
        for (int k = 0, axis = 0; k < LENGTH; k++) {
            axis = (axis + 1 + random_below(&random, 2)) % AXIS_COUNT;
            const int layers = 1 + random_below(&random, 3);
            turns[k] = turn_make(face_on((Axis)axis, k % 2 ? 1 : -1), 1, layers,
                                 1 + random_below(&random, 3));
        }
        assert_int_equal(ms_on(&rig, turns, LENGTH), brute_force_ms(&rig, turns));
    }
}

TEST(a_plan_needs_the_cube_to_be_held)
{
    const Rig rig = rig_named("quad");
    Planner *planner = planner_new(&rig.kinematics, &error);
    assert_refused(
        planner_plan(planner, &(RigState){0}, moves_of("R")->turns, 1, &(Plan){0}, &error),
        "no pair");
    planner_free(planner);
}

TEST(a_rig_that_cannot_make_every_move_is_told_why)
{
    static const char *const cases[][2] = {
        {TIMES "[rig]\narms = R L", "no way of moving its arms turns 1 of the layers at U"},
        {TIMES "[arm all]\nclash = always", "start_depth: the forks of arms R and F would clash"},
        {TIMES "[arm all]\nstart_depth = 0", "no pair of arms holds the cube"},
        {TIMES "[rig]\nmechanism = claws\narms = R F", "no pair of arms holds the cube"}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        const Rig rig = rig_written(cases[i][0]);
        assert_refused(planner_new(&rig.kinematics, &error), cases[i][1]);
    }
}

RUN_TESTS(CASE(plans_run_on_the_twin_for_every_rig_and_size),
          CASE(plans_run_on_the_twin_for_builders_variants),
          CASE(a_rig_with_many_poses_gets_nearly_its_fastest_plan), CASE(no_rig_has_too_many_poses),
          CASE(no_group_begins_with_a_wait),
          CASE(the_rest_of_a_plan_is_the_fastest_from_the_end_of_each_section),
          CASE(an_estimate_is_near_the_plan_never_below_it_and_always_the_same),
          CASE(no_motion_that_the_twin_survives_is_faster),
          CASE(a_rig_that_cannot_make_every_move_is_told_why),
          CASE(the_reference_rig_takes_its_stated_times),
          CASE(plans_do_their_moves_on_the_twin_in_the_time_they_state),
          CASE(no_way_of_making_the_moves_is_faster), CASE(a_plan_needs_the_cube_to_be_held))
