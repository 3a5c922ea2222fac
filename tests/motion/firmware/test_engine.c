// Compares the steps that the engine makes, from the host's profiles, with the timeline's own
// arithmetic.
#include "common/base/clock.h"
#include "motion/drivers/board/profile.h"
#include "motion/firmware/queue.h"
#include "motion/timeline/braking.h"
#include "tests/support/support.h"

#include <math.h>
#include <stdlib.h>

static const int64_t TICK_NS = NS_PER_MS / TICKS_PER_MS;
static const uint32_t FIRST_TICK = UINT32_MAX - 1023; // the clock wraps during each test

static Engine engine;
static SegmentQueue queue;
static int32_t counted[BOARD_CHANNELS]; // from the pins
static int64_t now_ns;

// Channel n steps on pin n, and has its direction on pin n + 16.
static void start_engine(int64_t brake_ns)
{
    engine = (Engine){.time = FIRST_TICK};
    engine.config.brake_pace = brake_ns ? (uint32_t)(UINT32_MAX / (brake_ns / TICK_NS)) : 0;
    queue = (SegmentQueue){0};
    now_ns = 0;
    for (int channel = 0; channel < BOARD_CHANNELS; channel++) {
        engine.motors[channel].step_pin = 1U << channel;
        engine.motors[channel].dir_pin = 1U << (channel + 16);
        counted[channel] = 0;
    }
}

static uint32_t tick_of(int64_t time_ns)
{
    return FIRST_TICK + (uint32_t)(time_ns / TICK_NS);
}

// A segment's joint is its channel.
static void add(const Segment *segment)
{
    const uint8_t channel = (uint8_t)segment->joint;
    const uint32_t start = tick_of(segment->start_ns);
    const BoardSegment converted = {
        .channel = channel,
        .flags = SEGMENT_ENDS_BATCH,
        .target = segment->target_steps,
        .start = start,
        .profile = profile_fit(abs(segment->target_steps - segment->from_steps),
                               (double)segment->duration_ns / (double)TICK_NS,
                               (double)segment->ramp_ns / (double)TICK_NS,
                               (channel_slot(channel) - start) % SLICE_TICKS)};
    assert_true(segment_queue_add(&queue, &converted));
    segment_queue_release(&queue, &engine);
}

static PinSet tick(void)
{
    const PinSet levels = engine.levels;
    engine.silent = 0;
    const PinSet steps = engine_tick(&engine);
    now_ns += TICK_NS;
    assert_int_equal((levels ^ engine.levels) >> 16 & steps, 0);
    for (int channel = 0; channel < BOARD_CHANNELS; channel++)
        if (steps >> channel & 1)
            counted[channel] += engine.levels >> (channel + 16) & 1 ? 1 : -1;
    return steps;
}

// Returns a move at a motor's limits, with ramps of 10 to 60 ms unless it is too short for them.
static Segment random_segment(Random *random, int channel, int32_t from, int64_t start_ns)
{
    const double speed = 300 + random_below(random, MOTOR_SPEED_MAX - 300);
    const double acceleration = speed / (0.010 + random_below(random, 50) / 1000.0);
    const int steps = 20 + random_below(random, (int)(speed / 10));
    const double top = fmin(speed, sqrt(steps * acceleration));
    Segment segment = {.joint = channel,
                       .from_steps = from,
                       .target_steps = from + (random_below(random, 2) ? steps : -steps),
                       .start_ns = start_ns / TICK_NS * TICK_NS + TICK_NS,
                       .duration_ns = llround((steps / top + top / acceleration) * NS_PER_SECOND)};
    segment_set_ramp(&segment, acceleration);
    return segment;
}

// Gives every channel two segments, the second right behind the first.
static void add_random_segments(Random *random, Segment segments[BOARD_CHANNELS][2])
{
    for (int channel = 0; channel < BOARD_CHANNELS; channel++) {
        Segment *own = segments[channel];
        own[0] = random_segment(random, channel, 0, random_below(random, 60000) * INT64_C(1000));
        own[1] = random_segment(random, channel, own[0].target_steps, segment_end_ns(&own[0]));
        add(&own[0]);
        add(&own[1]);
    }
}

static double expected_steps(const Segment own[2], const Braking *braking, int64_t time_ns)
{
    return braking_steps_at(braking, &own[0], time_ns) +
           braking_steps_at(braking, &own[1], time_ns) - own[1].from_steps;
}

// Requires every motor to be within a step of where it should be, give or take two ticks.
static void assert_on_path(Segment segments[BOARD_CHANNELS][2], const Braking *braking)
{
    for (int channel = 0; channel < BOARD_CHANNELS; channel++) {
        const double before = expected_steps(segments[channel], braking, now_ns - 2 * TICK_NS);
        const double after = expected_steps(segments[channel], braking, now_ns + 2 * TICK_NS);
        const double off =
            fmax(fmin(before, after) - counted[channel], counted[channel] - fmax(before, after));
        if (off > 1)
            fail_msg("channel %d is %.2f steps off at %lld ns", channel, off, (long long)now_ns);
        assert_int_equal(engine_position(&engine, (uint8_t)channel), counted[channel]);
    }
}

TEST(all_motors_follow_their_segments_at_once)
{
    Random random = {.state = 1};
    for (int round = 0; round < 20; round++) {
        Segment segments[BOARD_CHANNELS][2];
        start_engine(0);
        add_random_segments(&random, segments);
        while (engine.pending) {
            tick();
            assert_on_path(segments, &(Braking){.start_ns = INT64_MAX});
        }
        assert_int_equal(engine.state, BOARD_READY);
        for (int channel = 0; channel < BOARD_CHANNELS; channel++)
            assert_int_equal(counted[channel], segments[channel][1].target_steps);
    }
}

TEST(braking_is_as_the_timeline_defines_it)
{
    Random random = {.state = 2};
    for (int round = 0; round < 40; round++) {
        const Braking braking = {.start_ns = (400 + random_below(&random, 3000)) * TICK_NS,
                                 .duration_ns = 3 * NS_PER_MS * round};
        Segment segments[BOARD_CHANNELS][2];
        start_engine(braking.duration_ns);
        add_random_segments(&random, segments);
        while (now_ns < braking.start_ns - random_below(&random, 200) * TICK_NS - TICK_NS)
            tick();
        engine_brake(&engine, BOARD_STOPPED_BY_HOST, tick_of(braking.start_ns));
        while (now_ns <= braking.start_ns + braking.duration_ns + NS_PER_MS) {
            tick();
            assert_on_path(segments, &braking);
        }
        assert_int_equal(engine.pending, 0);
        assert_false(engine.was_cut_short);
        assert_int_equal(engine_clock(&engine), tick_of(now_ns));
    }
}

// The channels begin their slices at different ticks, and a stop may fall between those.
TEST(a_stop_drops_both_or_neither_of_two_segments_with_one_start)
{
    for (int64_t stop_ns = 9 * NS_PER_MS; stop_ns < 11 * NS_PER_MS; stop_ns += TICK_NS) {
        start_engine(60 * NS_PER_MS);
        for (int channel = 0; channel < BOARD_CHANNELS; channel++)
            add(&(Segment){.joint = channel,
                           .target_steps = 400,
                           .start_ns = 10 * NS_PER_MS,
                           .duration_ns = 100 * NS_PER_MS,
                           .ramp_ns = 30 * NS_PER_MS});
        while (now_ns < stop_ns)
            tick();
        engine_brake(&engine, BOARD_STOPPED_BY_HOST, engine.time);
        while (engine.pending)
            tick();
        assert_int_equal(counted[0] > 0, stop_ns >= 10 * NS_PER_MS);
        for (int channel = 1; channel < BOARD_CHANNELS; channel++)
            assert_true(abs(counted[channel] - counted[0]) <= 1);
    }
}

TEST(a_segment_of_any_shape_ends_on_its_target_on_time_and_no_faster_than_it_may)
{
    static const int STEPS[] = {0, 1, 2, 7, 300, MOTOR_TRAVEL_MAX};
    static const double SPEEDS[] = {1, 90, 3300, MOTOR_SPEED_MAX};
    static const double RAMP_SHARES[] = {0, 0.001, 0.2, 0.5};
    for (int shape = 0; shape < 6 * 4 * 4; shape++) {
        const int steps = STEPS[shape % 6];
        const double speed = SPEEDS[shape / 6 % 4];
        const double ramp_share = RAMP_SHARES[shape / 24];
        const double duration_ns = steps / speed / (1 - ramp_share) * NS_PER_SECOND;
        if (duration_ns > 40.0 * NS_PER_SECOND)
            continue;
        if (ramp_share * duration_ns > speed * NS_PER_SECOND) // no rig file has less acceleration
            continue;
        const Segment segment = {.joint = shape % BOARD_CHANNELS,
                                 .target_steps = -steps,
                                 .start_ns = (1 + shape) * TICK_NS,
                                 .duration_ns = llround(duration_ns),
                                 .ramp_ns = llround(ramp_share * duration_ns)};
        start_engine(0);
        add(&segment);
        const SpeedProfile profile = queue.ring[0].segment.profile;
        assert_true(profile.top / 0x1p32 * 1000 * TICKS_PER_MS <= 1.021 * speed);
        while (engine.pending)
            if (tick())
                assert_true(now_ns >= segment.start_ns);
        assert_int_equal(engine.state, BOARD_READY);
        assert_int_equal(counted[segment.joint], -steps);
        // Two slices, and the time of a tenth of a step.
        assert_in_range(llabs(now_ns - segment_end_ns(&segment)), 0,
                        1600000 + 0.1 / speed * NS_PER_SECOND);
    }
}

TEST(a_motor_that_is_not_where_the_host_thought_is_a_fault)
{
    start_engine(0);
    add(&(Segment){
        .from_steps = 50, .target_steps = 100, .start_ns = TICK_NS, .duration_ns = 20 * NS_PER_MS});
    while (engine.pending)
        tick();
    assert_int_equal(engine.state, BOARD_BAD_REQUEST);
}

TEST(lost_ticks_are_made_up_gently_unless_other_devices_are_too_far_ahead)
{
    for (uint32_t lost_ms = 2; lost_ms <= 4; lost_ms += 2) {
        start_engine(10 * NS_PER_MS);
        add(&(Segment){.target_steps = 1000, .start_ns = TICK_NS, .duration_ns = NS_PER_SECOND});
        while (now_ns < 10 * NS_PER_MS)
            tick();
        engine_skip(&engine, lost_ms * TICKS_PER_MS);
        int ticks = 0;
        for (; engine.pending && engine.lag; ticks++) {
            engine_keep_in_step(&engine);
            tick();
        }
        assert_int_equal(engine.state, lost_ms == 2 ? BOARD_READY : BOARD_LATE);
        assert_true(lost_ms == 4 || ticks > 50 * 2 * TICKS_PER_MS);
    }
}

TEST(a_segment_whose_start_was_in_the_lost_ticks_never_runs)
{
    for (uint32_t lost_ms = 15; lost_ms <= 30; lost_ms += 15) {
        start_engine(60 * NS_PER_MS);
        add(&(Segment){
            .target_steps = 100, .start_ns = 20 * NS_PER_MS, .duration_ns = 20 * NS_PER_MS});
        engine_skip(&engine, lost_ms * TICKS_PER_MS);
        while (engine.pending) {
            engine_keep_in_step(&engine);
            tick();
        }
        assert_int_equal(counted[0], lost_ms == 15 ? 100 : 0);
        assert_int_equal(engine.state, lost_ms == 15 ? BOARD_READY : BOARD_LATE);
        assert_false(engine.was_cut_short);
    }
}

RUN_TESTS(CASE(all_motors_follow_their_segments_at_once),
          CASE(braking_is_as_the_timeline_defines_it),
          CASE(a_stop_drops_both_or_neither_of_two_segments_with_one_start),
          CASE(a_segment_of_any_shape_ends_on_its_target_on_time_and_no_faster_than_it_may),
          CASE(a_motor_that_is_not_where_the_host_thought_is_a_fault),
          CASE(lost_ticks_are_made_up_gently_unless_other_devices_are_too_far_ahead),
          CASE(a_segment_whose_start_was_in_the_lost_ticks_never_runs))
