#include "tests/support/bench_rig.h"
#include "tests/support/support.h"

enum { LENGTH = 4, FAR = 1 << 28 };

static int quad_ms(const char *text)
{
    static Planner planner;
    const Rig rig = rig_named("quad");
    planner_init(&planner, &rig);
    const Moves *moves = moves_of(text);
    return planner_ms(&planner, &(Stance){grippers_start_pose(&rig), 0}, moves->turns,
                      moves->count);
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

TEST(plans_do_their_moves_on_the_twin_in_the_time_they_state)
{
    Random random = {.state = 1};
    for (int i = 0; i < 40; i++) {
        const Rig rig = i % 4 ? random_rig(&random) : rig_named("quad");
        Turn turns[14];
        Cube cube = cube_solved(4);
        for (int k = 13; k >= 0; k--) {
            turns[k] = random_turn(&random, 4);
            cube_turn(&cube, turn_inverse(turns[k]));
        }
        BenchRig *bench = bench_rig_new(&rig, &cube, 0);
        Plan plan = {0};
        const int cost = planner_ms(&bench->planner, &bench->stance, turns, 14);
        assert_ok(planner_plan(&bench->planner, &bench->stance, turns, 14, &plan, &error));
        assert_int_equal(plan_ms(&plan), cost);
        assert_ok(executor_append(bench->executor, &plan, &error) &&
                  executor_wait_all(bench->executor, &error));
        assert_int_equal(clock_now_ns(&bench->clock), (cost + rig.turn_settle_ms) * NS_PER_MS);
        cube = twin_cube(bench->twin);
        assert_true(cube_is_solved(&cube));
        plan_release(&plan);
        bench_rig_free(bench);
    }
}

// The plain way: every grip and every turn of two arms, followed on the stickers.
typedef struct {
    const Rig *rig;
    int grip_count;
    Grip grips[GRIPS_MAX];
    Cube cubes[(LENGTH + 1) * ROTATION_COUNT]; // after each move, held each way
    int ms[(LENGTH + 1) * ROTATION_COUNT][GRIPS_MAX];
} Brute;

static bool relax(Brute *brute, const Cube *cube, int grip, int ms)
{
    for (size_t i = 0; i < COUNT_OF(brute->cubes); i++)
        if (ms < brute->ms[i][grip] && memcmp(cube->colour, brute->cubes[i].colour, 96) == 0) {
            brute->ms[i][grip] = ms;
            return true;
        }
    return false;
}

static bool relax_from(Brute *brute, size_t at, int grip)
{
    const Grip held = brute->grips[grip];
    const Pose pose = grippers_pose_of(held);
    bool changed = false;
    for (int next = 0; next < brute->grip_count; next++) {
        const Group group = grippers_regrip(brute->rig, &pose, brute->grips[next]);
        changed |= relax(brute, &brute->cubes[at], next, brute->ms[at][grip] + group_ms(&group));
    }
    for (int i = 0; i < 25; i++) {
        const int own = i / 5 - 2;
        const int opposite = i % 5 - 2;
        const Group group = grippers_turn(brute->rig, &pose, held.arm, own, opposite);
        Error refusal;
        if (!grippers_allow(brute->rig, &pose, &group, &refusal))
            continue;
        Cube cube = brute->cubes[at];
        cube_turn(&cube, turn_make(arm_face(held.arm), 1, held.depth, own));
        cube_turn(&cube, turn_make(arm_face(held.arm), held.depth + 1, 4, -opposite));
        changed |= relax(brute, &cube, grip, brute->ms[at][grip] + group_ms(&group));
    }
    return changed;
}

static int brute_force_ms(const Rig *rig, const Turn *turns)
{
    static Brute brute;
    brute.rig = rig;
    brute.grip_count = grippers_list_grips(rig, brute.grips);
    const Pose start = grippers_start_pose(rig);
    for (size_t i = 0; i < COUNT_OF(brute.cubes); i++) {
        brute.cubes[i] = cube_solved(4);
        cube_apply(&brute.cubes[i], turns, (int)(i / ROTATION_COUNT));
        cube_rotate(&brute.cubes[i], (Symmetry)(i % ROTATION_COUNT));
        for (int grip = 0; grip < brute.grip_count; grip++) {
            const Group group = grippers_regrip(rig, &start, brute.grips[grip]);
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
    return least - rig->turn_settle_ms;
}

TEST(no_way_of_making_the_moves_is_faster)
{
    static Planner planner;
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
        planner_init(&planner, &rig);
        assert_int_equal(
            planner_ms(&planner, &(Stance){grippers_start_pose(&rig), 0}, turns, LENGTH),
            brute_force_ms(&rig, turns));
    }
}

TEST(a_plan_needs_the_cube_to_be_held)
{
    static Planner planner;
    const Rig rig = rig_named("quad");
    planner_init(&planner, &rig);
    assert_refused(
        planner_plan(&planner, &(Stance){0}, moves_of("R")->turns, 1, &(Plan){0}, &error),
        "no pair");
}

RUN_TESTS(CASE(the_reference_rig_takes_its_stated_times),
          CASE(plans_do_their_moves_on_the_twin_in_the_time_they_state),
          CASE(no_way_of_making_the_moves_is_faster), CASE(a_plan_needs_the_cube_to_be_held))
