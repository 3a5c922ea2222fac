// Tests whole plans on the twin of every mechanism, with steppers that have ramps: braked stops,
// and tolerances that the cube does or does not forgive.
#include "controller/robot/homing/homing.h"
#include "motion/mechanisms/mechanism.h"
#include "tests/support/bench_rig.h"
#include "tests/support/support.h"
#include "twin/motors/twin_motors.h"

#include <math.h>

#define SLIDES                                                                                     \
    "[slide]\ndepth_1_steps = 118\ndepth_2_steps = 186\ndepth_3_steps = 255\n"                     \
    "acceleration = 60000\n"
#define WRISTS "[turn]\nquarter_steps = 50\nacceleration = 35000\n"
#define SLIDE_TOLERANCE "[slide]\ntolerance_percent = 12\n"
#define TURN_TOLERANCE "[turn]\ntolerance_degrees = 7.2\n"
#define TOLERANCES SLIDE_TOLERANCE TURN_TOLERANCE

enum { GRIPPERS, CLAWS, TURNTABLE, DIRECT, MECHANISMS, STOPS = 40 };

static const struct {
    const char *rig, *tolerances;
} RIGS[MECHANISMS] = {
    {SLIDES WRISTS, TOLERANCES},
    {"[rig]\nmechanism = claws\npuzzle = 3x3x3\n" SLIDES WRISTS, TOLERANCES},
    {"[rig]\nmechanism = turntable\n" SLIDES WRISTS, TOLERANCES},
    {"[rig]\nmechanism = direct\n" WRISTS,
     "[turn]\ntolerance_degrees = 27\nreverse_tolerance_degrees = 9\n"},
};

static Rig rig_with(int mechanism, bool has_tolerances, const char *more)
{
    char text[1024];
    snprintf(text, sizeof text, "%s%s%s", RIGS[mechanism].rig,
             has_tolerances ? RIGS[mechanism].tolerances : "", more);
    return rig_written(text);
}

static BenchRig *solved_bench(const Rig *rig)
{
    const Cube cube = cube_solved(rig->kinematics.size);
    return bench_rig_new(rig, &cube, 0);
}

static Plan plan_of(const Rig *rig, const char *text)
{
    BenchRig *bench = solved_bench(rig);
    const Moves *moves = moves_of(text);
    Plan plan = {0};
    assert_ok(
        planner_plan(bench->planner, &bench->state, moves->turns, moves->count, &plan, &error));
    bench_rig_free(bench);
    return plan;
}

static bool run_plan(BenchRig *bench, const Plan *plan)
{
    return executor_append(bench->executor, plan, &error) &&
           executor_wait_all(bench->executor, &error);
}

// Makes moves that lead back to the solved cube. Returns false if the cube jams or drops.
static bool survives(const Rig *rig, const char *moves)
{
    Plan plan = plan_of(rig, moves);
    BenchRig *bench = solved_bench(rig);
    const bool ok = run_plan(bench, &plan);
    const Cube cube = twin_cube(bench->twin);
    assert_true(!ok || cube_is_solved(&cube));
    plan_release(&plan);
    bench_rig_free(bench);
    return ok;
}

static const char *const THERE_AND_BACK = "R U F2 L' D B (R U R' U')6 B' D' L F2 U' R'";

static int64_t stop_ns;
static Driver real;

static bool wait_or_stop(Driver *driver, DriverReport *report, Error *failure)
{
    TwinMotors *motors = (TwinMotors *)driver;
    if (motors->queue[0].report.end_ns + motors->queue[0].batch.settle_ns > stop_ns) {
        clock_wait_until(motors->clock, stop_ns);
        driver->stop(driver, "the test");
    }
    return real.wait(driver, report, failure);
}

// Returns whether the stop left some joint between two stops.
static bool check_stop(const Rig *rig, const Plan *plan)
{
    BenchRig *bench = solved_bench(rig);
    Driver *driver = twin_driver(bench->twin);
    const Mechanics *mechanics = &((TwinMotors *)driver)->mechanics;
    real = *driver;
    driver->wait = wait_or_stop;
    assert_refused(run_plan(bench, plan), "stopped: the test");
    *driver = real;
    int32_t steps[JOINT_COUNT];
    assert_true(driver->get_positions(driver, steps));
    bool is_between = false;
    EACH_JOINT (joint, &rig->kinematics) {
        const double counted = kinematics_position_at(&rig->kinematics, joint, steps[joint]);
        assert_true(fabs(mechanics->joint[joint] - counted) < 1e-9);
        is_between |= !mechanics_is_whole(counted);
    }
    driver->clear_stop(driver);
    assert_ok(homing_with_cube(&bench->rig, driver, steps, false, &error));
    assert_true(mechanics_is_square(mechanics));
    bench_rig_free(bench);
    return is_between;
}

static void check_stops(const Rig *rig, int count, Random *random)
{
    Plan plan = plan_of(rig, "R U F2 L' D R'");
    int between_count = 0;
    for (int stop = 0; stop < count; stop++) {
        stop_ns = llround(random_between(random, 0, plan_ms(&plan) - 1) * NS_PER_MS);
        between_count += check_stop(rig, &plan);
    }
    assert_true(between_count > 0);
    plan_release(&plan);
}

TEST(a_braked_stop_at_any_moment_keeps_the_positions_and_the_cube)
{
    Random random = {.state = 5};
    for (int i = 0; i < 2 * MECHANISMS; i++) {
        const Rig rig = rig_with(i / 2, i % 2, "");
        check_stops(&rig, STOPS, &random);
    }
}

// These have forks that clash, slides that must not overlap, a claw that holds alone, and six arms.
TEST(a_braked_stop_is_as_safe_on_rigs_that_have_further_rules)
{
    static const char *const names[] = {"revenger", "solvour", "duo", "hex"};
    Random random = {.state = 6};
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        const Rig rig = rig_with_keys(names[i], SLIDES WRISTS TOLERANCES);
        check_stops(&rig, STOPS / 4, &random);
    }
}

TEST(the_cube_forgives_what_the_tolerances_claim_unless_its_true_limits_are_less)
{
    for (int mechanism = 0; mechanism < MECHANISMS; mechanism++) {
        Rig rig = rig_with(mechanism, true, "");
        assert_ok(survives(&rig, THERE_AND_BACK));
        rig = rig_with(mechanism, false, "[twin]\ncorner_cut_degrees = 0\nclearance_percent = 0\n");
        assert_ok(survives(&rig, THERE_AND_BACK));
        rig = rig_with(mechanism, true, "[twin]\ncorner_cut_degrees = 5\n");
        assert_refused(survives(&rig, THERE_AND_BACK), "jammed");
        if (mechanism == DIRECT)
            continue;
        rig = rig_with(mechanism, true, "[twin]\nclearance_percent = 8\n");
        assert_false(survives(&rig, THERE_AND_BACK));
        assert_true(strstr(error.message, "jammed") || strstr(error.message, "dropped"));
    }
}

TEST(direct_drive_has_a_reverse_corner_cut_of_its_own)
{
    const Rig rig = rig_with(DIRECT, true, "[twin]\nreverse_cut_degrees = 6\n");
    assert_ok(survives(&rig, "(R U')63"));
    assert_refused(survives(&rig, "(R U)105"), "could not cut the corner");
}

#define SLIPPING "[twin]\nslip_degrees = 1\njam_degrees = 2.5\n"

TEST(slip_wiggles_and_squarings_count_although_the_motion_never_rests)
{
    Rig rig = rig_with(DIRECT, true, SLIPPING);
    assert_refused(survives(&rig, THERE_AND_BACK), "3.0 degrees out of line");
    rig = rig_with(DIRECT, true, "[twin]\nslip_degrees = 1\njam_degrees = 11.5\n");
    assert_ok(survives(&rig, "(R2 U2)6")); // a half turn slips once
    rig = rig_with(GRIPPERS, true, SLIPPING);
    assert_refused(survives(&rig, THERE_AND_BACK), "3.0 degrees out of line");
    rig = rig_with(GRIPPERS, true, SLIPPING "[squaring]\nevery_turns = 3\n");
    assert_ok(survives(&rig, THERE_AND_BACK));
    rig = rig_with(GRIPPERS, true, SLIPPING "[slide]\nwiggle_degrees = 4\nwiggle_ms = 40\n");
    assert_ok(survives(&rig, THERE_AND_BACK));
}

TEST(the_flaw_tight_draws_the_limits_from_the_seed_and_a_key_wins_over_it)
{
    Rig rig = rig_named("rigs/uno.ini");
    Clock clock;
    clock_init(&clock, true);
    double last_degrees = 0;
    rig.twin.clearance_hundredths = 1500;
    for (uint64_t seed = 1; seed <= 4; seed++) {
        Twin *twin = twin_new_flawed(&rig, &rig, &clock, 1U << FLAW_TIGHT, seed, &error);
        assert_ok(twin);
        const TwinLimits limits = twin_limits(twin);
        assert_true(limits.corner_cut_degrees >= 4 && limits.corner_cut_degrees <= 12);
        assert_true(limits.corner_cut_degrees != last_degrees);
        assert_true(fabs(limits.clearance_percent - 15) < 1e-9);
        last_degrees = limits.corner_cut_degrees;
        twin_free(twin);
    }
}

RUN_TESTS(CASE(a_braked_stop_is_as_safe_on_rigs_that_have_further_rules),
          CASE(the_flaw_tight_draws_the_limits_from_the_seed_and_a_key_wins_over_it),
          CASE(a_braked_stop_at_any_moment_keeps_the_positions_and_the_cube),
          CASE(the_cube_forgives_what_the_tolerances_claim_unless_its_true_limits_are_less),
          CASE(direct_drive_has_a_reverse_corner_cut_of_its_own),
          CASE(slip_wiggles_and_squarings_count_although_the_motion_never_rests))
