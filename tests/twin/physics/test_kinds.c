// Tests what each kind of mechanism forbids: the interlock refuses it, and on the twin it goes
// wrong.
#include "motion/mechanisms/mechanism.h"
#include "tests/support/bench_rig.h"
#include "tests/support/support.h"

enum {
    R_WRIST,
    R_SLIDE,
    L_WRIST,
    L_SLIDE,
    F_WRIST,
    F_SLIDE,
    B_WRIST,
    B_SLIDE,
    U_WRIST,
    U_SLIDE,
    D_WRIST,
    MS = 1000
};

#define GROUP(count, ...)                                                                          \
    {                                                                                              \
        count, {__VA_ARGS__}, .settle_ms = MS                                                      \
    }
#define MOVE(joint, from, to)                                                                      \
    {                                                                                              \
        joint, from, to, .duration_ms = MS                                                         \
    }

// Plays a list of groups that ends with an empty one. The interlock must refuse only the last, with
// `refusal`, and the twin must fail on it with `fault`.
static void check_forbidden(const Rig *rig, const Group *group, const char *refusal,
                            const char *fault)
{
    const Cube cube = cube_solved(rig->kinematics.size);
    BenchRig *bench = bench_rig_new(rig, &cube, 0);
    Pose pose = mechanism_start_pose(&rig->kinematics);
    for (; group[1].count; group++) {
        assert_ok(allows_group(rig, &pose, group, &error) && bench_rig_force(bench, group, &error));
        mechanism_apply(&rig->kinematics, group, &pose);
    }
    assert_refused(allows_group(rig, &pose, group, &error), refusal);
    assert_refused(bench_rig_force(bench, group, &error), fault);
    bench_rig_free(bench);
}

TEST(the_last_of_these_groups_is_refused_and_would_jam_or_drop_the_cube)
{
    static const struct {
        const char *rig, *refusal, *fault;
        Group groups[3];
    } cases[] = {
        {"duo", "past the end of its range", "end of its range", {GROUP(1, MOVE(R_WRIST, 0, 2))}},
        {"duo",
         "while arm F has its fork",
         "arm F",
         {GROUP(1, MOVE(F_WRIST, 0, 1)), GROUP(1, MOVE(R_WRIST, 0, 1))}},
        {"duo",
         "no arm would hold",
         "dropped",
         {GROUP(2, MOVE(R_SLIDE, 1, 0), MOVE(F_SLIDE, 1, 0))}},
        {"turntable",
         "into the cover",
         "tipped the cube into",
         {GROUP(1, MOVE(U_SLIDE, 0, 1)), GROUP(1, MOVE(F_SLIDE, 0, 1))}},
        {"turntable",
         "is not clear",
         "turned into",
         {GROUP(1, MOVE(F_SLIDE, 0, 1)), GROUP(1, MOVE(D_WRIST, 0, 1))}},
        {"direct", "while arm", "arm", {GROUP(2, MOVE(R_WRIST, 0, 1), MOVE(F_WRIST, 0, 1))}},
        {"revenger",
         "would clash",
         "hit the fork",
         {GROUP(1, MOVE(R_SLIDE, 0, 1)), GROUP(1, MOVE(F_SLIDE, 0, 1))}},
        {"solvour",
         "slide at once",
         "slid together",
         {GROUP(2, MOVE(R_SLIDE, 2, 3), MOVE(F_SLIDE, 2, 1))}},
        {"hex",
         "while arm U",
         "turned into",
         {GROUP(2, MOVE(F_SLIDE, 2, 0), MOVE(B_SLIDE, 2, 0)), GROUP(1, MOVE(R_WRIST, 0, 1))}}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        const Rig rig = rig_named(cases[i].rig);
        check_forbidden(&rig, cases[i].groups, cases[i].refusal, cases[i].fault);
    }
}

TEST(a_turn_of_more_layers_than_a_tray_carries_is_refused_and_would_jam)
{
    const Rig rig = rig_written("[rig]\nmechanism = turntable\n[arm D]\nlayers = 2\n"
                                "[slide]\nlayer_ms = 70\n[turn]\nquarter_ms = 50\n");
    const Group groups[] = {GROUP(1, MOVE(U_SLIDE, 0, 1)), GROUP(1, MOVE(D_WRIST, 0, 1)), {0}};
    check_forbidden(&rig, groups, "leaves a layer loose", "dragged a loose layer");
}

TEST(a_cover_may_not_come_down_before_the_flipper_on_its_servo_is_back)
{
    const Rig rig = rig_written("[rig]\nmechanism = turntable\nflipper_on_cover = yes\n"
                                "[slide]\nlayer_ms = 70\n[turn]\nquarter_ms = 50\n");
    const Group groups[] = {
        GROUP(1, MOVE(F_SLIDE, 0, 1)), GROUP(2, MOVE(F_SLIDE, 1, 0), MOVE(U_SLIDE, 0, 1)), {0}};
    check_forbidden(&rig, groups, "share a servo", "fought over its servo");
}

#define SLIPPING                                                                                   \
    "[slide]\nlayer_ms = 70\n[turn]\nquarter_ms = 50\n[twin]\nslip_degrees = 1\njam_degrees = "    \
    "2.5\n"

// Returns the time of a long plan on the rig that this text describes, or 0 if the cube jams.
static int ms_of_many_turns(const char *text)
{
    const Rig rig = rig_written(text);
    const Cube cube = cube_solved(rig.kinematics.size);
    const Moves *moves = moves_of("(R F Uw L2)5");
    BenchRig *bench = bench_rig_new(&rig, &cube, 0);
    Plan plan = {0};
    assert_ok(
        planner_plan(bench->planner, &bench->state, moves->turns, moves->count, &plan, &error));
    const bool ok = executor_append(bench->executor, &plan, &error) &&
                    executor_wait_all(bench->executor, &error);
    const int ms = ok ? plan_ms(&plan) : 0;
    if (!ok)
        assert_refused(ok, "jammed: the layers were 3.0 degrees out of line");
    plan_release(&plan);
    bench_rig_free(bench);
    return ms;
}

TEST(slip_builds_up_to_a_jam_unless_the_rig_wiggles_or_squares_at_a_cost)
{
    const int plain_ms = ms_of_many_turns("[slide]\nlayer_ms = 70\n[turn]\nquarter_ms = 50\n");
    assert_int_equal(ms_of_many_turns(SLIPPING), 0);
    assert_true(ms_of_many_turns(SLIPPING "[squaring]\nevery_turns = 3\npause_ms = 10") > plain_ms);
    assert_true(ms_of_many_turns(SLIPPING "[slide]\nwiggle_degrees = 3\nwiggle_ms = 30") >
                plain_ms);
}

RUN_TESTS(CASE(the_last_of_these_groups_is_refused_and_would_jam_or_drop_the_cube),
          CASE(a_turn_of_more_layers_than_a_tray_carries_is_refused_and_would_jam),
          CASE(a_cover_may_not_come_down_before_the_flipper_on_its_servo_is_back),
          CASE(slip_builds_up_to_a_jam_unless_the_rig_wiggles_or_squares_at_a_cost))
