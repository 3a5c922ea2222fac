// Tests how the hardware driver times and stops batches, on simulated boards with no cube.
#include "tests/support/sim_boards.h"
#include "tests/support/support.h"

// The arms R and L are on the first board, which has the emergency stop. F and B are on the second.
static const char TWO_BOARDS[] = "tests/support/pair-to-a-board.ini";
static const char ONE_BOARD[] = "rigs/uno.ini";

enum { WRIST_R = 2 * ARM_R, WRIST_L = 2 * ARM_L, WRIST_F = 2 * ARM_F, WRIST_B = 2 * ARM_B };
// A half turn at the wrists' top speed.
enum { HALF_STEPS = 800, HALF_MS = 120, RAMP_MS = 20 };

static SimWorld *world_at_rest(const char *rig, uint64_t seed)
{
    const Cube cube = cube_solved(4);
    SimWorld *world = sim_world_new(rig, &cube, false, seed);
    world->robot.is_kept_empty = true;
    assert_ok(world->driver->set_positions(world->driver, world->robot.position, &error));
    return world;
}

static int64_t ns_from_now(const SimWorld *world, int ms)
{
    return clock_now_ns(&world->clock) + ms * NS_PER_MS;
}

static Segment half_turn(int joint, int32_t from_steps, int64_t start_ns)
{
    return (Segment){.joint = joint,
                     .from_steps = from_steps,
                     .target_steps = from_steps + HALF_STEPS,
                     .start_ns = start_ns,
                     .duration_ns = HALF_MS * NS_PER_MS,
                     .ramp_ns = RAMP_MS * NS_PER_MS};
}

static void submit_one(SimWorld *world, Segment segment)
{
    assert_ok(
        world->driver->submit(world->driver, &(Batch){.count = 1, .segments = {segment}}, &error));
}

static DriverReport next_report(SimWorld *world)
{
    DriverReport report;
    assert_ok(world->driver->wait(world->driver, &report, &error));
    return report;
}

// A board's clock is known to half of DEVICE_SKEW_MS.
static void assert_near(int64_t time_ns, int64_t expected_ns)
{
    const int64_t off_ns = DEVICE_SKEW_MS * NS_PER_MS / 2;
    assert_in_range(time_ns, expected_ns - off_ns, expected_ns + off_ns);
}

// Checks at the pins that the wrist is where the segment has it, at a time when it is cruising.
static void check_pins_at(SimWorld *world, const Segment *segment, int64_t time_ns)
{
    const int ms = (int)((time_ns - clock_now_ns(&world->clock)) / NS_PER_MS);
    assert_ok(world->driver->pause(world->driver, ms, &error));
    const int64_t now_ns = clock_now_ns(&world->clock);
    const int64_t off_ns = DEVICE_SKEW_MS * NS_PER_MS / 2;
    assert_in_range(world->robot.position[segment->joint],
                    (int)segment_steps_at(segment, now_ns - off_ns),
                    (int)segment_steps_at(segment, now_ns + off_ns));
}

TEST(batches_overlap_across_boards_and_lose_no_time)
{
    static const int joints[] = {WRIST_R, WRIST_F, WRIST_L, WRIST_B};
    SimWorld *world = world_at_rest(TWO_BOARDS, 0);
    Segment turns[8];
    for (int i = 0; i < 8; i++) {
        turns[i] = half_turn(joints[i % 4], i / 4 * HALF_STEPS, ns_from_now(world, 100 + 50 * i));
        submit_one(world, turns[i]);
    }
    for (int i = 0; i < 8; i++)
        check_pins_at(world, &turns[i], turns[i].start_ns + HALF_MS * NS_PER_MS / 2);
    for (int i = 0; i < 8; i++) {
        const DriverReport report = next_report(world);
        assert_near(report.start_ns, turns[i].start_ns);
        assert_near(report.end_ns, segment_end_ns(&turns[i]));
        assert_int_equal(report.steps[turns[i].joint], turns[i].target_steps);
        assert_int_equal(report.steps[WRIST_B], (i + 1) / 4 * HALF_STEPS);
    }
    sim_world_free(world);
}

TEST(a_batch_may_start_before_the_one_ahead_of_it)
{
    SimWorld *world = world_at_rest(TWO_BOARDS, 0);
    const Segment first = half_turn(WRIST_R, 0, ns_from_now(world, 400));
    const Segment second = half_turn(WRIST_F, 0, ns_from_now(world, 200));
    submit_one(world, first);
    submit_one(world, second);
    assert_near(next_report(world).start_ns, first.start_ns);
    assert_near(next_report(world).start_ns, second.start_ns);
    sim_world_free(world);
}

TEST(a_late_batch_is_put_off_whole_with_those_behind_it_until_all_are_waited_for)
{
    for (int rig = 0; rig < 2; rig++) {
        SimWorld *world = world_at_rest(rig ? TWO_BOARDS : ONE_BOARD, 0);
        const int64_t now_ns = clock_now_ns(&world->clock);
        const int32_t *at = world->robot.position;
        Batch late = {.count = 2,
                      .segments = {half_turn(WRIST_R, at[WRIST_R], ns_from_now(world, -200)),
                                   half_turn(WRIST_F, at[WRIST_F], ns_from_now(world, -150))}};
        assert_ok(world->driver->submit(world->driver, &late, &error));
        submit_one(world, half_turn(WRIST_B, at[WRIST_B], ns_from_now(world, 100)));
        const DriverReport first = next_report(world);
        assert_in_range(first.start_ns, now_ns, now_ns + 60 * NS_PER_MS);
        assert_near(first.end_ns - first.start_ns, batch_motion_ns(&late));
        assert_near(next_report(world).start_ns, first.start_ns + 300 * NS_PER_MS);
        const Segment prompt = half_turn(WRIST_L, at[WRIST_L], ns_from_now(world, 100));
        submit_one(world, prompt);
        assert_near(next_report(world).start_ns, prompt.start_ns);
        sim_world_free(world);
    }
}

TEST(a_batch_waits_for_the_settling_though_the_boards_clock_has_lost_time)
{
    enum { SETTLE_MS = 60 };
    SimWorld *world = world_at_rest(ONE_BOARD, 0);
    const int32_t *at = world->robot.position;
    Batch slow = {.count = 1,
                  .segments = {half_turn(WRIST_R, at[WRIST_R], 0)},
                  .settle_ns = SETTLE_MS * NS_PER_MS};
    slow.segments[0].duration_ns = NS_PER_SECOND;
    assert_ok(world->driver->submit(world->driver, &slow, &error));
    world->boards[0].next_tick_ns += 100 * NS_PER_MS;
    next_report(world);
    submit_one(world, half_turn(WRIST_F, at[WRIST_F], clock_now_ns(&world->clock)));
    while (!world->robot.steps_made[WRIST_F])
        assert_ok(world->driver->pause(world->driver, 1, &error));
    assert_true(world->robot.moved_ns[WRIST_F] - world->robot.moved_ns[WRIST_R] >
                SETTLE_MS * NS_PER_MS);
    sim_world_free(world);
}

TEST(one_board_moves_all_of_its_eight_motors_at_once)
{
    SimWorld *world = world_at_rest(ONE_BOARD, 0);
    Batch batch = {0};
    EACH_JOINT (joint, &world->rig.kinematics) {
        Segment *segment = &batch.segments[batch.count++];
        *segment = half_turn(joint, world->robot.position[joint], 0);
        if (joint_is_slide(joint)) {
            segment->target_steps = segment->from_steps - 300;
            segment->ramp_ns = 0;
        }
    }
    assert_int_equal(batch.count, DEVICE_CHANNELS);
    assert_ok(world->driver->submit(world->driver, &batch, &error));
    const DriverReport report = next_report(world);
    assert_near(report.end_ns - report.start_ns, HALF_MS * NS_PER_MS);
    assert_ok(world->driver->pause(world->driver, SERVO_PERIOD_MS + 1, &error));
    EACH_SEGMENT (segment, &batch)
        assert_int_equal(world->robot.position[segment->joint], segment->target_steps);
    sim_world_free(world);
}

// Returns a world in which a wrist on each board has been turning for so long, as one batch.
static SimWorld *world_turning_for(int ms, uint64_t seed)
{
    SimWorld *world = world_at_rest(TWO_BOARDS, seed);
    const int64_t start_ns = ns_from_now(world, 100);
    const Batch batch = {
        .count = 2, .segments = {half_turn(WRIST_R, 0, start_ns), half_turn(WRIST_F, 0, start_ns)}};
    assert_ok(world->driver->submit(world->driver, &batch, &error));
    assert_ok(world->driver->pause(world->driver, 100 + ms, &error));
    return world;
}

TEST(two_boards_brake_together_and_keep_their_positions)
{
    for (int ms = -18; ms < 60; ms += ms < 0 ? 1 : 20) {
        SimWorld *world = world_turning_for(ms, (uint64_t)ms + 18);
        world->driver->stop(world->driver, "the test");
        int32_t steps[JOINT_COUNT];
        assert_true(world->driver->get_positions(world->driver, steps));
        assert_int_equal(steps[WRIST_R], world->robot.position[WRIST_R]);
        sim_world_wait(world, 100);
        assert_memory_equal(steps, world->robot.position, sizeof steps);
        assert_true(steps[WRIST_R] < HALF_STEPS);
        assert_int_equal(steps[WRIST_R] == 0, steps[WRIST_F] == 0);
        assert_in_range(abs(steps[WRIST_R] - steps[WRIST_F]), 0, 16); // 2 ms at top speed
        sim_world_free(world);
    }
}

TEST(closing_the_hardware_waits_for_the_braking)
{
    SimWorld *world = world_turning_for(40, 0);
    hardware_free(world->hardware);
    world->hardware = NULL;
    const int32_t at_close = world->robot.position[WRIST_F];
    sim_world_wait(world, 10); // a rotor trails its last pulse, and would coast without power
    sim_board_reset(&world->boards[1]);
    sim_world_wait(world, 100);
    assert_in_range(at_close, 1, HALF_STEPS - 1);
    assert_int_equal(world->robot.position[WRIST_F], at_close);
    sim_world_free(world);
}

TEST(a_stepper_whose_pulses_end_at_speed_runs_on_and_its_position_is_lost)
{
    SimWorld *world = world_turning_for(40, 0);
    sim_board_reset(&world->boards[1]);
    assert_refused(world->driver->pause(world->driver, 300, &error), "board two");
    assert_false(world->driver->get_positions(world->driver, (int32_t[JOINT_COUNT]){0}));
    sim_world_wait(world, 100);
    assert_true(world->robot.position[WRIST_F] > world->robot.steps_made[WRIST_F]);
    assert_int_equal(world->robot.position[WRIST_R], world->robot.steps_made[WRIST_R]);
    sim_world_free(world);
}

TEST(the_emergency_stop_ends_the_pulses_within_1_ms_even_in_braking)
{
    for (int is_braking = 0; is_braking < 2; is_braking++) {
        SimWorld *world = world_turning_for(30, 0);
        Driver *driver = world->driver;
        if (is_braking)
            driver->stop(driver, "the test");
        sim_world_wait(world, 12);
        const int64_t before = world->robot.steps_made[WRIST_R];
        world->robot.emergency_stop_is_open = true;
        world->robot.changes++;
        sim_world_wait(world, 1);
        const int64_t after = world->robot.steps_made[WRIST_R];
        assert_true(after > before);
        assert_refused(driver->pause(driver, 50, &error),
                       is_braking ? "the test" : "the stop input is open");
        assert_false(driver->get_positions(driver, (int32_t[JOINT_COUNT]){0}));
        assert_int_equal(world->robot.steps_made[WRIST_R], after);
        // The other board hears of it from the host, and then does not brake either.
        assert_in_range(world->robot.steps_made[WRIST_F] - after, 0, 8 * 20);
        sim_world_free(world);
    }
}

TEST(little_more_begins_on_other_boards_once_a_busy_board_is_silent)
{
    SimWorld *world = world_at_rest(TWO_BOARDS, 0);
    submit_one(world, half_turn(WRIST_F, 0, ns_from_now(world, 100)));
    submit_one(world, half_turn(WRIST_R, 0, ns_from_now(world, 280)));
    assert_ok(world->driver->pause(world->driver, 110, &error));
    world->boards[1].is_unplugged = true;
    assert_refused(world->driver->pause(world->driver, 500, &error), "board two: lost");
    sim_world_wait(world, 500);
    assert_int_equal(world->robot.steps_made[WRIST_R], 0);
    sim_world_free(world);
}

TEST(a_batch_that_one_board_does_not_acknowledge_starts_on_none)
{
    SimWorld *world = world_turning_for(-99, 0);
    world->boards[1].is_unplugged = true;
    assert_refused(world->driver->pause(world->driver, 500, &error), "did not acknowledge");
    sim_world_wait(world, 500);
    assert_int_equal(world->robot.steps_made[WRIST_R], 0);
    sim_world_free(world);
}

static Segment slide_to(const SimWorld *world, Arm arm, int depth)
{
    return (Segment){.joint = joint_of_slide(arm),
                     .target_steps = world->rig.wiring.motors[joint_of_slide(arm)].depth[depth],
                     .duration_ns = 200 * NS_PER_MS};
}

TEST(one_batch_may_not_grip_on_one_board_and_let_go_on_another)
{
    SimWorld *world = world_at_rest(TWO_BOARDS, 0);
    Driver *driver = world->driver;
    const Batch open = {.count = 2,
                        .segments = {slide_to(world, ARM_F, 0), slide_to(world, ARM_B, 0)}};
    const Batch swap = {.count = 4,
                        .segments = {slide_to(world, ARM_F, 2), slide_to(world, ARM_B, 2),
                                     slide_to(world, ARM_R, 0), slide_to(world, ARM_L, 0)}};
    assert_ok(driver->submit(driver, &open, &error));
    assert_refused(driver->submit(driver, &swap, &error), "confirmed its grip");
    sim_world_free(world);
}

RUN_TESTS(CASE(batches_overlap_across_boards_and_lose_no_time),
          CASE(a_batch_may_start_before_the_one_ahead_of_it),
          CASE(a_late_batch_is_put_off_whole_with_those_behind_it_until_all_are_waited_for),
          CASE(a_batch_waits_for_the_settling_though_the_boards_clock_has_lost_time),
          CASE(one_board_moves_all_of_its_eight_motors_at_once),
          CASE(two_boards_brake_together_and_keep_their_positions),
          CASE(closing_the_hardware_waits_for_the_braking),
          CASE(a_stepper_whose_pulses_end_at_speed_runs_on_and_its_position_is_lost),
          CASE(the_emergency_stop_ends_the_pulses_within_1_ms_even_in_braking),
          CASE(little_more_begins_on_other_boards_once_a_busy_board_is_silent),
          CASE(a_batch_that_one_board_does_not_acknowledge_starts_on_none),
          CASE(one_batch_may_not_grip_on_one_board_and_let_go_on_another))
