// Tests of steppers on one direction pin: the planner's timing, the interlock's refusals, and plans
// on a simulated board, where a motor goes the way that the pin says.
#include "common/base/io/text.h"
#include "controller/robot/homing/homing.h"
#include "motion/timeline/compile.h"
#include "tests/support/sim_boards.h"
#include "tests/support/support.h"

enum { WRIST_R = 0, WRIST_L = 2, TEXT_MAX = 4096, RIGS = 24 };

static Plan plan_of(const Rig *rig, const Turn *turns, int count)
{
    Planner *planner = planner_new(&rig->kinematics, &error);
    assert_ok(planner);
    RigState state = {mechanism_start_pose(&rig->kinematics), 0};
    Plan plan = {0};
    assert_ok(planner_plan(planner, &state, turns, count, &plan, &error));
    planner_free(planner);
    return plan;
}

static int ms_of_pair(const Rig *rig, int right_quarters, int left_quarters)
{
    const Turn turns[] = {turn_make(FACE_R, 1, 1, right_quarters),
                          turn_make(FACE_L, 1, 1, left_quarters)};
    Plan plan = plan_of(rig, turns, 2);
    const int ms = plan_ms(&plan);
    plan_release(&plan);
    return ms;
}

TEST(opposite_faces_turn_at_once_unless_they_must_go_opposite_ways)
{
    const Rig rig = rig_named("rigs/cube-bot.ini");
    const int *turn_ms = rig.kinematics.turn_ms[1];
    assert_int_equal(ms_of_pair(&rig, 1, 1), turn_ms[1]);
    assert_int_equal(ms_of_pair(&rig, 3, 3), turn_ms[1]);
    assert_int_equal(ms_of_pair(&rig, 1, 3), 2 * turn_ms[1] + 3);
    for (int quarters = 1; quarters <= 3; quarters++) {
        assert_int_equal(ms_of_pair(&rig, 2, quarters), turn_ms[2]);
        assert_int_equal(ms_of_pair(&rig, quarters, 2), turn_ms[2]);
    }
}

static Batch turning(int joint, int32_t steps, int start_ms)
{
    return (Batch){.count = 1,
                   .settle_ns = 5 * NS_PER_MS,
                   .segments = {{.joint = joint,
                                 .target_steps = steps,
                                 .start_ns = start_ms * NS_PER_MS,
                                 .duration_ns = 100 * NS_PER_MS,
                                 .ramp_ns = 10 * NS_PER_MS}}};
}

// Sends a turn of R and one of L: in one batch, in two batches of one list, or in two lists.
static bool admits(const Rig *rig, int way, bool is_forced, int32_t left_steps, int start_ms)
{
    Interlock interlock = compile_interlock_at(rig, &(Pose){0});
    const Batch left = turning(WRIST_L, left_steps, start_ms);
    BatchList list = {1, {turning(WRIST_R, 50, 0)}, is_forced};
    if (way == 0)
        list.batches[0].segments[list.batches[0].count++] = left.segments[0];
    if (way == 1)
        list.batches[list.count++] = left;
    if (!interlock_admit(&interlock, &list, &error))
        return false;
    return way < 2 || interlock_admit(&interlock, &(BatchList){1, {left}, is_forced}, &error);
}

TEST(the_interlock_refuses_opposite_ways_at_once_even_by_force)
{
    const Rig shared = rig_named("rigs/cube-bot.ini");
    const Rig apart = rig_named("rigs/ramps.ini");
    for (int way = 0; way < 3; way++)
        for (int is_forced = 0; is_forced < 2; is_forced++) {
            assert_refused(admits(&shared, way, is_forced, -50, 99), "have one dir_pin");
            assert_ok(admits(&shared, way, is_forced, -50, 100));
            assert_ok(admits(&shared, way, is_forced, 50, 50));
            assert_ok(admits(&apart, way, is_forced, -50, 50));
        }
}

static const char GRIPPERS[] =
    "[rig]\npuzzle = 3x3x3\n[slide all]\nspeed = 4000\nacceleration = 60000\nhoming_speed = 1000\n";
static const char WRISTS[] = "[wrist all]\nsteps_per_turn = 400\nspeed = 4000\n"
                             "acceleration = 100000\nhoming_speed = 1000\n";

// Appends a motor on one of two direction pins. Opposite grippers differ in their `reverse`.
static void append_motor(char text[TEXT_MAX], int joint, bool has_slides, Random *random)
{
    static bool is_reversed[JOINT_COUNT];
    const bool follows_opposite = has_slides && joint % 4 == 2;
    is_reversed[joint] = follows_opposite ? !is_reversed[joint - 2] : random_below(random, 2);
    text_append(text, TEXT_MAX, "[%s]\nstep_pin = %d\ndir_pin = %d\nreverse = %s\n",
                joint_name(joint).text, 22 + joint, 2 + (random_below(random, 4) == 0),
                is_reversed[joint] ? "yes" : "no");
    if (!joint_is_slide(joint))
        return;
    const int sign = random_below(random, 2) ? 1 : -1;
    for (int depth = 0; depth < 3; depth++)
        text_append(text, TEXT_MAX, "depth_%d = %d\n", depth, 500 + sign * 100 * depth);
}

// The bits of the seed choose grippers or centres, tolerances, backlash, and a wiggle or five
// motors.
static const char *random_rig_file(int seed, Random *random)
{
    const bool has_slides = seed & 1;
    char text[TEXT_MAX] = "[board b]\nport = x\nmodel = mega\n";
    text_append(text, sizeof text, "%s%s", WRISTS, seed & 4 ? "backlash = 4\n" : "");
    if (has_slides)
        text_append(text, sizeof text, "%s%s", GRIPPERS,
                    seed & 8 ? "[slide]\nwiggle_degrees = 3\noverlap = no\n" : "");
    else
        text_append(text, sizeof text, "[rig]\nmechanism = direct\n%s",
                    seed & 8 ? "arms = R L F B U\n" : "");
    if (seed & 2)
        text_append(text, sizeof text, "[turn]\ntolerance_degrees = 7\n%s",
                    has_slides ? "[slide]\ntolerance_percent = 8\n"
                               : "reverse_tolerance_degrees = 3\n");
    const int end = has_slides ? SIDE_JOINTS : JOINT_COUNT - (seed & 8 ? 2 : 0);
    for (int joint = 0; joint < end; joint += has_slides ? 1 : 2)
        append_motor(text, joint, has_slides, random);
    static char folder[PATH_MAX];
    if (!*folder)
        snprintf(folder, sizeof folder, "%s", scratch_folder());
    return write_file(folder, "rig.ini", text, strlen(text));
}

TEST(any_sharing_of_pins_solves_its_cube_on_a_board)
{
    enum { TURNS = 8 };
    for (int seed = 0; seed < RIGS; seed++) {
        Random random = {.state = (uint64_t)seed};
        Turn turns[TURNS];
        Cube cube = cube_solved(3);
        for (int k = TURNS - 1; k >= 0; k--) { // pairs of opposite faces
            const Face face = face_on((Axis)((k / 2 + seed) % AXIS_COUNT), k % 2 ? 1 : -1);
            turns[k] = turn_make(face, 1, 1, 1 + random_below(&random, 3));
            cube_turn(&cube, turn_inverse(turns[k]));
        }
        SimWorld *world = sim_world_new(random_rig_file(seed, &random), &cube, true, 1);
        int32_t steps[JOINT_COUNT];
        memcpy(steps, world->robot.position, sizeof steps);
        Plan plan = plan_of(&world->rig, turns, TURNS);
        assert_ok(world->driver->set_positions(world->driver, steps, &error));
        Controller *controller = controller_new(
            &(ControllerParts){&world->rig, &world->clock, world->driver, .motor_steps = steps},
            &error);
        assert_ok(controller);
        if (!controller_follow(controller, &plan, &error))
            fail_msg("seed %d: %s", seed, error.message);
        assert_true(world->driver->get_positions(world->driver, steps));
        assert_memory_equal(steps, world->robot.position, sizeof steps);
        // The pins' twin has no slack, so taking up backlash would jam it.
        if (!(seed & 4) && !pin_robot_is_solved(&world->robot))
            fail_msg("seed %d: %s", seed, world->robot.fault.message);
        plan_release(&plan);
        controller_free(controller);
        sim_world_free(world);
    }
}

TEST(homing_squares_two_faces_that_stopped_going_opposite_ways)
{
    const Cube cube = cube_solved(3);
    SimWorld *world = sim_world_new("rigs/cube-bot.ini", &cube, true, 1);
    const int32_t steps[JOINT_COUNT] = {[WRIST_R] = 10, [WRIST_L] = -12};
    memcpy(world->robot.position, steps, sizeof steps);
    assert_ok(homing_with_cube(&world->rig, world->driver, steps, false, &error));
    assert_memory_equal(world->robot.position, (int32_t[JOINT_COUNT]){0}, sizeof steps);
    sim_world_free(world);
}

TEST(grippers_that_could_never_rotate_the_cube_are_refused)
{
    char text[TEXT_MAX] = "[board b]\nport = x\nmodel = mega\n";
    text_append(text, sizeof text,
                "%sdir_pin = D2\n%sdepth_0 = 0\ndepth_1 = 9\ndepth_2 = 18\n"
                "dir_pin = D2\n",
                WRISTS, GRIPPERS);
    for (int joint = 0; joint < SIDE_JOINTS; joint++)
        text_append(text, sizeof text, "[%s]\nstep_pin = %d\n", joint_name(joint).text, 22 + joint);
    assert_refused(rig_parse(text, "rig", 0, &(Rig){0}, &error),
                   "line 9: wrist R and wrist L rotate the cube by turning opposite ways");
}

RUN_TESTS(CASE(opposite_faces_turn_at_once_unless_they_must_go_opposite_ways),
          CASE(the_interlock_refuses_opposite_ways_at_once_even_by_force),
          CASE(any_sharing_of_pins_solves_its_cube_on_a_board),
          CASE(homing_squares_two_faces_that_stopped_going_opposite_ways),
          CASE(grippers_that_could_never_rotate_the_cube_are_refused))
