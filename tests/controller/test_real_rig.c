// Tests of the computer's driver against the firmware's engine. With FOURFOLD_THOROUGH set, as by
// `make test-hardware`, the seeded tests run in full.
#include "common/puzzle/pieces.h"
#include "controller/attempt.h"
#include "controller/robot/homing/homing.h"
#include "tests/support/bench_rig.h"
#include "tests/support/board_timing.h"
#include "tests/support/support.h"

static const char *const RIGS[] = {"rigs/uno.ini", "tests/samples/rig-v1-motors.ini",
                                   "tests/samples/rig-v1-mixed.ini"};

static const char PAIR_TO_A_BOARD[] = "tests/support/pair-to-a-board.ini";

typedef struct {
    SimWorld *world;
    Controller *controller;
    Plan plan;
} BoardTrial;

// Returns how many seeds to try. A thorough run has `thorough` with overlap, and as many without.
static int seeds(int thorough)
{
    return getenv("FOURFOLD_THOROUGH") ? 2 * thorough : (thorough + 24) / 25;
}

// Half of the seeds overlap their moves, in an order that no other choice by the seed follows.
static const char *rig_for(const char *rig, int seed)
{
    return __builtin_parity((unsigned)seed) ? sim_rig_with_overlap(rig) : rig;
}

// A few moves from solved, planned but not begun. `event` will come at a random instant of them.
static BoardTrial trial_new(const char *rig, int seed, void (*event)(SimWorld *))
{
    Random random = {.state = (uint64_t)seed};
    Turn turns[5];
    Cube cube = cube_solved(4);
    for (int k = 4; k >= 0; k--) {
        turns[k] = turn_make((Face)((k + seed) % FACE_COUNT), 1, 1 + random_below(&random, 2),
                             1 + random_below(&random, 3));
        cube_turn(&cube, turn_inverse(turns[k]));
    }
    BoardTrial trial = {.world = sim_world_new(rig_for(rig, seed), &cube, true, (uint64_t)seed)};
    trial.controller = sim_world_controller(trial.world);
    assert_ok(planner_plan(trial.controller->planner, &trial.controller->state, turns, 5,
                           &trial.plan, &error));
    trial.world->event = event;
    trial.world->event_ns = clock_now_ns(&trial.world->clock) +
                            INT64_C(1000) * random_below(&random, 980 * plan_ms(&trial.plan));
    return trial;
}

static bool trial_run(BoardTrial *trial)
{
    return executor_append(trial->controller->executor, &trial->plan, &error) &&
           executor_wait_all(trial->controller->executor, &error);
}

static void check_unharmed(const SimWorld *world, int seed)
{
    if (world->robot.fault.kind != ERROR_NONE)
        fail_msg("seed %d: %s (%s)", seed, world->robot.fault.message, error.message);
}

static void trial_free(BoardTrial *trial)
{
    plan_release(&trial->plan);
    controller_free(trial->controller);
    sim_world_free(trial->world);
}

// Each wrist must have been sent where its plan puts it after as many steps as it has made.
static void check_on_plan(const BoardTrial *trial)
{
    for (int joint = 0; joint < SIDE_JOINTS; joint += 2) {
        const int quarter = trial->world->rig.wiring.motors[joint].steps_per_turn / 4;
        int64_t left = trial->world->robot.steps_made[joint];
        int64_t expected = 0;
        for (const Group *group = trial->plan.groups;
             group < trial->plan.groups + trial->plan.count; group++)
            for (const Action *action = group->actions; action < group->actions + group->count;
                 action++) {
                const int64_t planned =
                    action->joint == joint ? abs(action->to - action->from) * quarter : 0;
                const int64_t made = planned < left ? planned : left;
                expected += action->to > action->from ? made : -made;
                left -= made;
            }
        assert_int_equal(left, 0);
        assert_int_equal(trial->world->robot.position[joint] - trial->world->robot.slipped[joint],
                         expected);
    }
}

static void unplug(SimWorld *world)
{
    world->boards[0].is_unplugged = true;
}

static void reset(SimWorld *world)
{
    sim_board_reset(&world->boards[0]);
}

// The board halts and says nothing, so the host learns of it only after 200 ms.
static void cut_power(SimWorld *world)
{
    reset(world);
    unplug(world);
}

static void cut_power_of_second(SimWorld *world)
{
    sim_board_reset(&world->boards[1]);
    world->boards[1].is_unplugged = true;
}

static void reset_second(SimWorld *world)
{
    sim_board_reset(&world->boards[1]);
}

static void open_stop(SimWorld *world)
{
    world->robot.emergency_stop_is_open = true;
}

static void fail_driver(SimWorld *world)
{
    world->robot.driver_fails = true;
}

TEST(a_link_fault_ends_solved_or_stopped_and_never_in_a_wrong_move)
{
    static const int one_in[] = {3000, 600, 200, 80};
    int solved = 0;
    for (int seed = 0; seed < seeds(1000); seed++) {
        const int kind = seed % 5;
        BoardTrial trial = trial_new(RIGS[0], seed, kind == 0 ? unplug : kind == 1 ? reset : NULL);
        trial.world->bad_byte_in = kind > 1 ? one_in[seed / 5 % 4] : 0;
        const bool finished = trial_run(&trial);
        if (!finished || kind < 2)
            assert_refused(finished, "stopped: board uno: ");
        sim_world_wait(trial.world, 1500);
        // A board that is reset switches its drivers off. A wrist may then coast into an arm.
        const bool has_coasted = pin_robot_has_slipped(&trial.world->robot);
        assert_true(kind == 1 || !has_coasted);
        assert_true(pin_robot_holds(&trial.world->robot));
        if (!has_coasted)
            check_unharmed(trial.world, seed);
        check_on_plan(&trial);
        assert_true(!finished || pin_robot_is_solved(&trial.world->robot));
        assert_true(trial.world->boards[0].board.engine.state != BOARD_READY);
        assert_true(kind > 1 || !trial.world->driver->get_positions(trial.world->driver,
                                                                    (int32_t[JOINT_COUNT]){0}));
        solved += finished;
        trial_free(&trial);
    }
    print_message("%d link faults: %d solved, the rest stopped\n", seeds(1000), solved);
    assert_true(solved > seeds(1000) / 4);
}

static void stop_from_the_host(BoardTrial *trial)
{
    Driver *driver = trial->world->driver;
    assert_ok(executor_append(trial->controller->executor, &trial->plan, &error));
    for (const Group *group = trial->plan.groups;; group++) {
        const int left_ms =
            (int)((trial->world->event_ns - clock_now_ns(&trial->world->clock)) / NS_PER_MS);
        if (left_ms < group_ms(group) || group == trial->plan.groups + trial->plan.count - 1) {
            assert_ok(driver->pause(driver, left_ms, &error));
            break;
        }
        assert_ok(executor_wait_one(trial->controller->executor, &error));
    }
    driver->stop(driver, "the test");
    assert_refused(executor_wait_all(trial->controller->executor, &error), "stopped: the test");
}

static void check_at_start(const SimWorld *world, int seed)
{
    check_unharmed(world, seed);
    for (int joint = 0; joint < SIDE_JOINTS; joint++) {
        const RigMotor *motor = &world->rig.wiring.motors[joint];
        assert_int_equal(joint_is_slide(joint)
                             ? world->robot.position[joint] - motor->depth[2]
                             : world->robot.position[joint] % (motor->steps_per_turn / 4),
                         0);
    }
}

TEST(after_a_stop_at_any_instant_recovery_keeps_the_cube)
{
    for (int seed = 0; seed < seeds(500); seed++) {
        BoardTrial trial = trial_new(RIGS[seed % 3], seed, NULL);
        SimWorld *world = trial.world;
        stop_from_the_host(&trial);
        int32_t steps[JOINT_COUNT];
        assert_true(world->driver->get_positions(world->driver, steps));
        sim_world_wait(world, 50);
        assert_true(pin_robot_holds(&world->robot));
        for (int joint = 0; joint < SIDE_JOINTS; joint++)
            if (!world->rig.wiring.motors[joint].is_servo)
                assert_int_equal(steps[joint], world->robot.position[joint]);
        assert_refused(homing_with_cube(&world->rig, world->driver, steps, true, &error),
                       "stopped");
        world->driver->clear_stop(world->driver);
        assert_ok(homing_with_cube(&world->rig, world->driver, steps, seed % 10 < 2, &error));
        check_at_start(world, seed);
        trial_free(&trial);
    }
}

TEST(an_emergency_stop_at_any_instant_keeps_the_cube_and_loses_the_steppers_positions)
{
    for (int seed = 0; seed < seeds(250); seed++) {
        BoardTrial trial = trial_new(RIGS[seed % 3], seed, open_stop);
        SimWorld *world = trial.world;
        assert_refused(trial_run(&trial), "the stop input is open");
        int32_t steps[JOINT_COUNT];
        assert_false(world->driver->get_positions(world->driver, steps));
        assert_true(pin_robot_holds(&world->robot));
        world->robot.emergency_stop_is_open = false;
        sim_world_wait(world, 10);
        world->driver->clear_stop(world->driver);
        assert_refused(homing_with_cube(&world->rig, world->driver, steps, true, &error),
                       "the stop input is open");
        trial_free(&trial);
    }
}

TEST(a_board_that_fails_at_any_instant_never_drops_the_cube)
{
    static void (*const failures[])(SimWorld *) = {cut_power, cut_power_of_second, unplug,
                                                   reset_second};
    for (int seed = 0; seed < seeds(1000); seed++) {
        BoardTrial trial =
            trial_new(seed % 8 < 4 ? RIGS[1] : PAIR_TO_A_BOARD, seed, failures[seed % 4]);
        if (trial_run(&trial))
            assert_refused(trial.world->driver->pause(trial.world->driver, 300, &error), "board");
        sim_world_wait(trial.world, 1500);
        if (!pin_robot_holds(&trial.world->robot))
            fail_msg("seed %d: the cube fell (%s)", seed, error.message);
        trial_free(&trial);
    }
}

static uint8_t reported_groups;

// The worst instant: the gripping board has reported the end of its move, but its servos still
// await their last pulse.
static void fail_after_its_report(SimWorld *world)
{
    const bool has_reported = world->boards[1].board.done != reported_groups;
    world->event = has_reported ? NULL : fail_after_its_report;
    if (has_reported)
        cut_power_of_second(world);
}

TEST(a_pair_lets_go_only_after_the_other_board_has_confirmed_its_grip)
{
    const Cube cube = cube_solved(4);
    SimWorld *world = sim_world_new(PAIR_TO_A_BOARD, &cube, true, 0);
    Controller *controller = sim_world_controller(world);
    const Pose start = mechanism_start_pose(&world->rig.kinematics);
    const Pose first = gripping(ARM_R, 2, 2);
    Group groups[] = {group_between(&world->rig, &start, first),
                      group_between(&world->rig, &first, gripping(ARM_F, 1, 3))};
    assert_ok(executor_append(controller->executor, &(Plan){groups, 1, 1}, &error) &&
              executor_wait_all(controller->executor, &error));
    const int32_t held = world->robot.position[joint_of_slide(ARM_R)];
    reported_groups = world->boards[1].board.done;
    world->event = fail_after_its_report;
    assert_ok(executor_append(controller->executor, &(Plan){groups + 1, 1, 1}, &error));
    assert_refused(executor_wait_all(controller->executor, &error), "board two: lost");
    sim_world_wait(world, 1000);
    assert_int_equal(world->robot.position[joint_of_slide(ARM_R)], held);
    assert_int_equal(world->robot.position[joint_of_slide(ARM_L)], held);
    controller_free(controller);
    sim_world_free(world);
}

TEST(attempts_survive_jitter_usb_latency_and_two_clocks_that_differ)
{
    for (int seed = 0; seed < seeds(150); seed++) {
        const Cube cube = pieces_random_cube(4, &(Random){.state = (uint64_t)seed});
        SimWorld *world =
            sim_world_new_unopened(rig_for(RIGS[1 + seed % 2], seed), &cube, true, (uint64_t)seed,
                                   (UsbAdapter)(seed / 2 % USB_ADAPTERS));
        sim_world_reopen(world);
        Controller *controller = sim_world_controller(world);
        Attempt attempt;
        // Once it thinks for longer than a board waits for a word from the host.
        const AttemptOptions options = {
            .thinking = {.tables = test_tables(), .ms = seed == 1 ? 300 : 0}};
        const bool solved = attempt_run(controller, &options, &attempt, &error);
        check_unharmed(world, seed);
        assert_ok(solved && pin_robot_is_solved(&world->robot));
        controller_free(controller);
        sim_world_free(world);
    }
}

// Holds the host up for 20 to 100 ms, now and again soon. Returns for how long.
static int64_t freeze(SimWorld *world, void (*again)(SimWorld *))
{
    const int64_t frozen_ns = (20 + random_below(&world->random, 81)) * NS_PER_MS;
    clock_wait_until(&world->clock, clock_now_ns(&world->clock) + frozen_ns);
    world->event = again;
    world->event_ns =
        clock_now_ns(&world->clock) + (3 + random_below(&world->random, 300)) * NS_PER_MS;
    return frozen_ns;
}

static void freeze_host(SimWorld *world)
{
    freeze(world, freeze_host);
}

// A virtual machine's freeze also stops a board that is emulated on it.
static void freeze_host_and_board(SimWorld *world)
{
    world->boards[0].next_tick_ns += freeze(world, freeze_host_and_board);
}

TEST(with_one_board_a_solve_goes_on_through_freezes_of_the_host)
{
    int overlaps = 0;
    for (int seed = 0; seed < seeds(100); seed++) {
        const bool board_freezes = seed / 2 % 2;
        BoardTrial trial = trial_new(RIGS[0], seed, NULL);
        SimWorld *world = trial.world;
        world->robot.has_inertia = !board_freezes;
        world->event = board_freezes ? freeze_host_and_board : freeze_host;
        world->event_ns = 0;
        const bool finished = trial_run(&trial);
        check_unharmed(world, seed);
        assert_ok(finished && pin_robot_is_solved(&world->robot));
        assert_false(pin_robot_has_slipped(&world->robot));
        check_on_plan(&trial);
        if (!kinematics_has_tolerances(&world->rig.kinematics))
            assert_int_equal(world->robot.overlaps, 0);
        overlaps += world->robot.overlaps;
        world->event = NULL;
        trial_free(&trial);
    }
    assert_true(overlaps > 0);
}

TEST(an_empty_robot_finds_its_sensors_and_then_grips_a_cube)
{
    const Cube cube = cube_solved(4);
    for (size_t rig = 0; rig < COUNT_OF(RIGS); rig++) {
        SimWorld *world = sim_world_new(RIGS[rig], &cube, false, 0);
        assert_int_equal(homing_check_sensors(&world->rig, false, &error), rig != 1);
        assert_false(pin_robot_is_enabled(&world->robot, 0));
        assert_ok(homing_without_cube(&world->rig, world->driver, &error));
        for (int joint = 0; joint < SIDE_JOINTS; joint++) {
            const RigMotor *motor = &world->rig.wiring.motors[joint];
            assert_int_equal(joint_is_slide(joint)
                                 ? world->robot.position[joint] - motor->depth[0]
                                 : world->robot.position[joint] % motor->steps_per_turn,
                             0);
        }
        int32_t steps[JOINT_COUNT];
        assert_ok(world->driver->get_positions(world->driver, steps) &&
                  homing_with_cube(&world->rig, world->driver, steps, false, &error));
        assert_true(pin_robot_is_solved(&world->robot));
        sim_world_free(world);
    }
}

TEST(faults_that_may_have_lost_steps_make_the_positions_unknown)
{
    int32_t steps[JOINT_COUNT];
    BoardTrial trial = trial_new(RIGS[1], 1, fail_driver);
    assert_refused(trial_run(&trial), "a motor driver reports a fault");
    assert_false(trial.world->driver->get_positions(trial.world->driver, steps));
    trial_free(&trial);

    const Cube cube = cube_solved(4);
    SimWorld *world = sim_world_new(RIGS[0], &cube, false, 0);
    world->robot.sensors_are_dead = true;
    assert_refused(homing_without_cube(&world->rig, world->driver, &error),
                   "wrist R missed its home sensor");
    assert_false(world->driver->get_positions(world->driver, steps));
    sim_world_free(world);
}

static bool turn_wrist(SimWorld *world, int32_t target, int ms)
{
    Driver *driver = world->driver;
    DriverReport report;
    Batch batch = {.count = 1,
                   .segments = {{.target_steps = target,
                                 .duration_ns = ms * NS_PER_MS,
                                 .ramp_ns = ms * NS_PER_MS / 3}}};
    return driver->submit(driver, &batch, &error) && driver->wait(driver, &report, &error);
}

TEST(the_driver_keeps_its_own_rules)
{
    const Cube cube = cube_solved(4);
    SimWorld *world = sim_world_new(RIGS[1], &cube, false, 0);
    assert_refused(turn_wrist(world, 200, 100), "must be homed");
    world->driver->clear_stop(world->driver);
    assert_ok(homing_without_cube(&world->rig, world->driver, &error));
    assert_ok(turn_wrist(world, 200, 100) && pin_robot_is_enabled(&world->robot, 0));
    assert_ok(world->driver->pause(world->driver, 2100, &error) &&
              !pin_robot_is_enabled(&world->robot, 0));
    assert_ok(turn_wrist(world, 0, 100)); // onto its sensor, switched on again
    world->robot.position[0] += 50; // lost steps
    assert_refused(turn_wrist(world, 800, 300), "wrist R missed its home sensor");
    world->driver->clear_stop(world->driver);
    assert_refused(homing_without_cube(&world->rig, world->driver, &error), "missed its home");
    sim_world_reopen(world);
    assert_ok(homing_without_cube(&world->rig, world->driver, &error));
    assert_refused(turn_wrist(world, 200, 20), "faster than its motor");
    sim_world_free(world);
}

TEST(a_board_stops_by_itself_after_250_ms_of_silence)
{
    BoardTrial trial = trial_new(RIGS[1], 0, NULL);
    SimWorld *world = trial.world;
    assert_ok(world->driver->pause(world->driver, 500, &error));
    sim_world_wait(world, 220);
    assert_int_equal(world->boards[0].board.engine.state, BOARD_READY);
    sim_world_wait(world, 40);
    assert_int_equal(world->boards[0].board.engine.state, BOARD_HOST_SILENT);
    assert_refused(world->driver->pause(world->driver, 50, &error), "heard nothing from the host");
    trial_free(&trial);
}

TEST(revenger_on_three_boards_is_within_2_percent_of_its_plan_beyond_the_confirmations)
{
    for (int overlaps = 0; overlaps < 2; overlaps++) {
        const BoardTiming timing = board_timing_measure(10, overlaps, USB_PROMPT, 1);
        const double lost_percent = board_timing_lost_percent(&timing);
        print_message("simulated: %.0f ms planned, %.2f%% lost, and %.0f ms in %d confirmations\n",
                      timing.planned_ms, lost_percent, timing.confirming_ms, timing.handovers);
        assert_true(lost_percent > -0.5 && lost_percent < 2);
        assert_true(timing.confirming_ms < 40 * timing.handovers);
    }
}

RUN_TESTS(CASE(a_link_fault_ends_solved_or_stopped_and_never_in_a_wrong_move),
          CASE(after_a_stop_at_any_instant_recovery_keeps_the_cube),
          CASE(an_emergency_stop_at_any_instant_keeps_the_cube_and_loses_the_steppers_positions),
          CASE(a_board_that_fails_at_any_instant_never_drops_the_cube),
          CASE(a_pair_lets_go_only_after_the_other_board_has_confirmed_its_grip),
          CASE(attempts_survive_jitter_usb_latency_and_two_clocks_that_differ),
          CASE(with_one_board_a_solve_goes_on_through_freezes_of_the_host),
          CASE(an_empty_robot_finds_its_sensors_and_then_grips_a_cube),
          CASE(faults_that_may_have_lost_steps_make_the_positions_unknown),
          CASE(revenger_on_three_boards_is_within_2_percent_of_its_plan_beyond_the_confirmations),
          CASE(the_driver_keeps_its_own_rules),
          CASE(a_board_stops_by_itself_after_250_ms_of_silence))
