// Tests the firmware's timing in simavr's cycles: its steps and servo pulses while it receives a
// stream of segments, its braking, and its reaction to the emergency stop. Each test runs on both
// chips.
#include "common/base/clock.h"
#include "motion/drivers/board/profile.h"
#include "motion/drivers/link/link.h"
#include "motion/firmware/engine.h"
#include "motion/timeline/braking.h"
#include "tests/hardware/pins/chip.h"
#include "tests/support/support.h"

#include <math.h>
#include <stdlib.h>

enum {
    SEGMENT_MS_MOST = 128,
    STREAM_MS = 512,
    RAMP_MS = 4,
    BRAKE_MS = 40,
    SERVO_US = 1500,
    US_PER_TICK = 1000 / TICKS_PER_MS,
};

// The speed of each channel, in steps a second: a stepper's is positive, and a servo's negative.
typedef struct {
    int speeds[BOARD_CHANNELS];
} Split;

typedef struct {
    double least, most;
} Range;

// A chip, and where its pins are. Channel n has its pulses on pin 2 + n.
typedef struct {
    const char *model;
    int first_dir_pin, stop_pin, sensor_pin, analogue_pin;
    int segment_ms; // each channel's segment takes 3.4 ms on the wire
    int fastest_motors; // that it can run at the highest speed
    int speed_at_333_hz; // of four steppers, while the other channels are servos
    int delay_us; // of a step, at most. The worst is when every motor begins a segment at once
    Split splits[4]; // of 50,000 steps a second
} Bench;

static const Bench NANO = {.model = "nano",
                           .first_dir_pin = 10,
                           .stop_pin = 18,
                           .sensor_pin = 19,
                           .analogue_pin = 20,
                           .segment_ms = 32,
                           .fastest_motors = 8,
                           .speed_at_333_hz = 12500,
                           .delay_us = 100,
                           .splits = {{{12500, 12500, 12500, 12500, -3000, -3000, -3000, -3000}},
                                      {{8500, 8500, 8250, 8250, 8250, 8250, -3000, -3000}},
                                      {{6250, 6250, 6250, 6250, 6250, 6250, 6250, 6250}},
                                      {{13000, 13000, 13000, 7000, 3000, 1000, 0, 0}}}};
static const Bench MEGA = {
    .model = "mega",
    .first_dir_pin = 38,
    .stop_pin = 62,
    .sensor_pin = 19,
    .analogue_pin = 61,
    .segment_ms = 64,
    .fastest_motors = 4,
    .speed_at_333_hz = 6250,
    .delay_us = 500,
    .splits = {
        {{12500, 12500, 12500, 12500, -3000, -3000, -3000, -3000, -3000, -3000, -3000, -3000}},
        {{5000, 5000, 5000, 5000, 5000, 5000, 5000, 5000, 5000, 5000, -3000, -3000}},
        {{4250, 4250, 4250, 4250, 4250, 4250, 4250, 4250, 4000, 4000, 4000, 4000}},
        {{0, 0, 0, 0, 0, 0, 1000, 3000, 7000, 13000, 13000, 13000}}}};

// What the pins have done.
typedef struct {
    int32_t position[BOARD_CHANNELS];
    int steps[BOARD_CHANNELS];
    double last_step_us, last_pulse_us[BOARD_CHANNELS];
    Range step_error; // from the path, in steps
    Range step_delay_us, step_high_us, step_low_us, servo_error_us, servo_period_us;
} Seen;

static const Bench *bench;
static int channels, segment_ms; // of that chip
static int servo_hz = 50;
static Chip chip;
static BoardLink host;
static Split split;
static Seen seen;
static bool stop_is_open;
static bool is_timing; // the motors are running the segments of segment_of
static uint32_t first_tick; // of those segments
static int step_ticks[BOARD_CHANNELS][SEGMENT_MS_MOST * TICKS_PER_MS]; // from a segment's start
static double zero_us; // when the board's clock was at 0

static double now_us(void)
{
    return (double)chip.avr->cycle / CHIP_CYCLES_PER_US;
}

static void widen(Range *range, double value)
{
    *range = (Range){fmin(range->least, value), fmax(range->most, value)};
}

static int steps_in_segment(int channel)
{
    return abs(split.speeds[channel]) * segment_ms / 1000;
}

// Each motor goes back and forth without a rest, with its speed as its mean. The times are from
// `first_tick`.
static Segment segment_of(int channel, int index)
{
    const int32_t base = split.speeds[channel] < 0 ? SERVO_US : 0;
    return (Segment){.from_steps = base + index % 2 * steps_in_segment(channel),
                     .target_steps = base + (index + 1) % 2 * steps_in_segment(channel),
                     .start_ns = (int64_t)index * segment_ms * NS_PER_MS,
                     .duration_ns = segment_ms * NS_PER_MS,
                     .ramp_ns = RAMP_MS * NS_PER_MS};
}

static double us_since_first_tick(void)
{
    return now_us() - zero_us - (double)first_tick * US_PER_TICK;
}

// Compares a step with the segment's own arithmetic, and with the tick that the engine has for it.
static void time_step(int channel)
{
    const int64_t time_ns = llround(us_since_first_tick() * 1000);
    const Segment segment = segment_of(channel, (int)(time_ns / NS_PER_MS / segment_ms));
    widen(&seen.step_error, seen.position[channel] - segment_steps_at(&segment, time_ns));
    const int index = seen.steps[channel] / steps_in_segment(channel);
    const int tick = step_ticks[channel][seen.steps[channel] % steps_in_segment(channel)];
    widen(&seen.step_delay_us,
          us_since_first_tick() - index * segment_ms * 1000.0 - (tick + 1) * US_PER_TICK);
}

static int servos_in_a_turn(void)
{
    int servos = 0;
    for (int channel = 0; channel < channels; channel++)
        servos += split.speeds[channel] < 0;
    const int turns = 1000000 / servo_hz / 2500;
    return (servos + turns - 1) / turns;
}

// A pulse is right if the servo's path had it within 2 ms before the pulse began. Where a turn has
// more servos, each adds 0.2 ms.
static void take_servo_pulse(int channel, double pulse_us)
{
    const double began_us = us_since_first_tick() - pulse_us;
    Range path = {INFINITY, -INFINITY};
    for (int ago_us = 0; ago_us <= 1800 + 200 * servos_in_a_turn(); ago_us += 100) {
        const int64_t time_ns = is_timing ? llround(fmax(0, began_us - ago_us) * 1000) : 0;
        const Segment segment = segment_of(channel, (int)(time_ns / NS_PER_MS / segment_ms));
        widen(&path, segment_steps_at(&segment, time_ns));
    }
    widen(&seen.servo_error_us, pulse_us - fmax(path.least, fmin(path.most, pulse_us)));
    if (seen.last_pulse_us[channel] > 0)
        widen(&seen.servo_period_us, now_us() - pulse_us - seen.last_pulse_us[channel]);
    seen.last_pulse_us[channel] = now_us() - pulse_us;
}

static void take_output(void *context, int pin, bool level, double after_us)
{
    (void)context;
    const int channel = pin - 2;
    if (channel >= channels)
        return;
    if (split.speeds[channel] < 0) {
        if (!level)
            take_servo_pulse(channel, after_us);
        return;
    }
    widen(level ? &seen.step_low_us : &seen.step_high_us, after_us);
    if (!level)
        return;
    const ChipPin *direction = &chip.pins[bench->first_dir_pin + channel];
    assert_true(chip.avr->cycle - direction->changed >= CHIP_CYCLES_PER_US);
    seen.position[channel] += direction->level ? 1 : -1;
    if (is_timing)
        time_step(channel);
    seen.steps[channel]++;
    seen.last_step_us = now_us();
}

// Two sensors change every 7 ms, which gives the engine more work.
static int input_level(void *context, int pin)
{
    (void)context;
    if (pin == bench->sensor_pin || pin == bench->analogue_pin)
        return is_timing && (int)(now_us() / 7000) % 2 ? CHIP_SUPPLY_MV : 0;
    if (pin == bench->stop_pin)
        return stop_is_open ? SWITCH_OPEN : 0;
    return NOT_WIRED;
}

static bool pulled_level(void *context, int pin)
{
    (void)context, (void)pin;
    return false;
}

static int read_bytes(Port *port, uint8_t *bytes, size_t room, Error *failure)
{
    (void)port, (void)failure;
    const size_t count = chip.to_host_count < room ? chip.to_host_count : room;
    memcpy(bytes, chip.to_host, count);
    memmove(chip.to_host, chip.to_host + count, chip.to_host_count -= count);
    return (int)count;
}

static bool write_bytes(Port *port, const uint8_t *bytes, size_t count, Error *failure)
{
    (void)port, (void)failure;
    memcpy(chip.to_board + chip.to_board_count, bytes, count);
    chip.to_board_count += count;
    return true;
}

static void run_ms(int ms)
{
    for (; ms > 0; ms--) {
        if (!link_service(&host, llround(now_us() * 1000)))
            fail_msg("%s", host.lost.message);
        chip_run(&chip, 1000);
    }
}

static void deliver(Message message)
{
    for (const uint64_t request = link_send(&host, &message); host.acknowledged < request;)
        run_ms(1);
}

// Channel n has its direction on the output `channels` + n.
static void send_pins(void)
{
    BoardConfig config = {.outputs = (1U << 2 * channels) - 1,
                          .inputs = 7,
                          .emergency_stop = 1,
                          .brake_pace = UINT32_MAX / (BRAKE_MS * TICKS_PER_MS),
                          .servo_frame_us = (uint16_t)(1000000 / servo_hz)};
    for (uint8_t channel = 0; channel < channels; channel++)
        config.channels[channel] =
            split.speeds[channel] < 0
                ? (BoardChannel){CHANNEL_SERVO, channel, BOARD_PIN_NONE, BOARD_PIN_NONE}
                : (BoardChannel){CHANNEL_STEPPER, channel, (uint8_t)(channels + channel),
                                 BOARD_PIN_NONE};
    deliver((Message){.type = MESSAGE_CONFIGURE, .config = config});
    deliver((Message){.type = MESSAGE_PINS,
                      .pins = {3,
                               {{(uint8_t)bench->stop_pin, 0, WIRED_WITH_PULL_UP, 0},
                                {(uint8_t)bench->sensor_pin, 1, 0, 0},
                                {(uint8_t)bench->analogue_pin, 2, 0, 500}}}});
    for (uint8_t channel = 0; channel < channels; channel++) {
        const BoardPin pulses = {(uint8_t)(2 + channel), channel, WIRED_AS_OUTPUT, 0};
        const BoardPin direction = {(uint8_t)(bench->first_dir_pin + channel),
                                    (uint8_t)(channels + channel), WIRED_AS_OUTPUT, 0};
        link_send(&host, &(Message){.type = MESSAGE_PINS, .pins = {2, {pulses, direction}}});
    }
}

// Gives the board its motors and their positions, anew.
static void set_up(const Split *motors)
{
    static Port port = {.read = read_bytes,
                        .write = write_bytes,
                        .byte_ns = 10 * NS_PER_SECOND / BOARD_BAUD,
                        .name = "simavr"};
    static const Range NONE = {INFINITY, -INFINITY};
    split = *motors;
    seen = (Seen){.step_error = NONE,
                  .step_delay_us = NONE,
                  .step_high_us = NONE,
                  .step_low_us = NONE,
                  .servo_error_us = NONE,
                  .servo_period_us = NONE};
    is_timing = stop_is_open = false;
    chip_release(&chip);
    chip_init(&chip, board_model_named(bench->model), 1,
              (ChipWiring){take_output, input_level, pulled_level, NULL});
    while (!chip.avr->sreg[S_I]) // the ticks begin when the firmware has started
        avr_run(chip.avr);
    zero_us = now_us();
    link_init(&host, &port, 0);
    BoardPositions positions = {.clears = BOARD_POSITIONS_UNSET};
    for (uint8_t channel = 0; channel < channels; channel++) {
        positions.channels |= (ChannelSet)(1 << channel);
        positions.position[channel] = split.speeds[channel] < 0 ? SERVO_US : 0;
    }
    while (!host.has_status)
        run_ms(1);
    send_pins();
    deliver((Message){.type = MESSAGE_SET_POSITIONS, .positions = positions});
    assert_int_equal(host.status.state, BOARD_READY);
    first_tick = host.status.now + (uint32_t)(segment_ms + 18) * TICKS_PER_MS;
    first_tick -= first_tick % SLICE_TICKS;
}

static BoardSegment converted(uint8_t channel, const Segment *segment)
{
    const double tick_ns = 1000 * US_PER_TICK;
    const uint32_t start = first_tick + (uint32_t)((double)segment->start_ns / tick_ns);
    const SpeedProfile profile = profile_fit(
        abs(segment->target_steps - segment->from_steps), (double)segment->duration_ns / tick_ns,
        (double)segment->ramp_ns / tick_ns, (channel_slot(channel) - start) % SLICE_TICKS);
    return (BoardSegment){
        .channel = channel, .target = segment->target_steps, .start = start, .profile = profile};
}

static void send_segment(uint8_t channel, const Segment *segment, bool ends_batch)
{
    Message message = {.type = MESSAGE_SEGMENT, .segment = converted(channel, segment)};
    message.segment.flags = ends_batch ? SEGMENT_ENDS_BATCH : 0;
    link_send(&host, &message);
}

// Runs a channel's first segment on this computer, where ticks take no time.
static void find_step_ticks(uint8_t channel)
{
    const Segment segment = segment_of(channel, 0);
    QueuedSegment queued = {.segment = converted(channel, &segment)};
    Engine engine = {.time = first_tick - 1};
    engine.motors[channel] = (EngineMotor){.step_pin = 1, .position = segment.from_steps};
    engine_add(&engine, &queued);
    for (int tick = 0, step = 0; engine.pending; tick++)
        if (engine_tick(&engine))
            step_ticks[channel][step++] = tick;
}

// Streams batches that move every motor. Each is sent when the queue has room for it, and pings
// fill the rest of the wire's time. A batch that came late would be a fault.
static void stream(int batches)
{
    for (uint8_t channel = 0; channel < channels; channel++)
        find_step_ticks(channel);
    is_timing = true;
    for (int sent = 0; host.status.done < batches; run_ms(1)) {
        assert_int_equal(host.status.state, BOARD_READY);
        link_ping(&host);
        if (sent == batches + 1) // the last one only keeps the servos on their path
            continue;
        if ((sent + 1 - host.status.done) * channels > host.status.capacity)
            continue;
        for (uint8_t channel = 0; channel < channels; channel++) {
            const Segment segment = segment_of(channel, sent);
            send_segment(channel, &segment, channel == channels - 1);
        }
        sent++;
    }
    assert_int_equal(host.lossy_until_ns, 0); // the firmware took every byte
}

static void assert_within(Range range, double least, double most)
{
    if (range.least < least || range.most > most)
        fail_msg("%.1f to %.1f is not within %.1f to %.1f", range.least, range.most, least, most);
}

static void print_range(const char *what, Range range)
{
    if (range.least <= range.most)
        print_message("       %.1f to %.1f %s\n", range.least, range.most, what);
}

// A DRV8825 needs 1.9 microseconds at each level.
static void assert_pulses_are_long_enough(void)
{
    assert_within(seen.step_high_us, 2, INFINITY);
    assert_within(seen.step_low_us, 2, INFINITY);
}

static void check_split(const Split *motors)
{
    const int batches = STREAM_MS / segment_ms;
    set_up(motors);
    stream(batches);
    int total = 0;
    for (int channel = 0; channel < channels; channel++) {
        if (split.speeds[channel] < 0)
            continue;
        total += steps_in_segment(channel) * 1000 / segment_ms;
        assert_true(seen.steps[channel] >= batches * steps_in_segment(channel));
    }
    print_message("%6d steps a second; %d bytes of RAM unused\n", total, chip_unused_ram(&chip));
    print_range("steps from their path", seen.step_error);
    print_range("us from a tick to its step", seen.step_delay_us);
    print_range("us of error in a servo's pulse", seen.servo_error_us);
    assert_within(seen.step_error, -2.5, 2.5);
    assert_within(seen.step_delay_us, -5, bench->delay_us);
    assert_pulses_are_long_enough();
    assert_within(seen.servo_error_us, -8, 8);
    // A servo's place in its turn depends on the others' pulses.
    const double shift_us = 20 + 32 * (servos_in_a_turn() - 1);
    assert_within(seen.servo_period_us, 1e6 / servo_hz - shift_us, 1e6 / servo_hz + shift_us);
    assert_true(chip_unused_ram(&chip) >= 128);
}

TEST(any_split_of_50000_steps_a_second_is_on_time_while_the_stream_comes_in)
{
    for (size_t i = 0; i < COUNT_OF(bench->splits); i++)
        check_split(&bench->splits[i]);
}

TEST(so_are_many_motors_at_the_highest_speed_that_a_rig_file_may_have)
{
    // With the ramps, this mean speed has the rig file's highest as its top.
    const int fastest = MOTOR_SPEED_MAX * (segment_ms - RAMP_MS) / segment_ms;
    const int count = bench->fastest_motors;
    for (int servos = 0; servos <= count; servos += count / 2) {
        Split motors = {0};
        for (int channel = 0; channel < count; channel++)
            motors.speeds[channel] = channel < servos ? -fastest : fastest;
        check_split(&motors);
    }
}

// The speeds differ, so that the pulses' order changes. A high rate takes some of the time that the
// chip has for the link, so the segments are twice as long.
TEST(servos_get_their_pulses_at_any_frame_rate_while_steppers_run)
{
    static const int RATES_HZ[] = {40, 50, 120, 333};
    segment_ms = 2 * bench->segment_ms;
    for (size_t i = 0; i < 2 * COUNT_OF(RATES_HZ); i++) {
        servo_hz = RATES_HZ[i / 2];
        const int speed = servo_hz == 333 ? bench->speed_at_333_hz : 12500;
        Split motors;
        for (int channel = 0; channel < channels; channel++)
            motors.speeds[channel] = i % 2 && channel < 4 ? speed : -500 - 400 * (channel * 5 % 12);
        print_message("%d Hz:\n", servo_hz);
        check_split(&motors);
        assert_true(seen.servo_period_us.least <= seen.servo_period_us.most);
    }
    servo_hz = 50;
    segment_ms = bench->segment_ms;
}

static const Segment LONG_TURN = {
    .target_steps = 6250, .duration_ns = 1020 * NS_PER_MS, .ramp_ns = 20 * NS_PER_MS};

// Runs until each stepper makes 6,250 steps a second.
static void start_long_turn(void)
{
    set_up(&(Split){{0}});
    for (uint8_t channel = 0; channel < channels; channel++)
        send_segment(channel, &LONG_TURN, channel == channels - 1);
    while (us_since_first_tick() < 25000)
        run_ms(1);
}

static void assert_reports_the_pins_positions(BoardState state, uint8_t flags)
{
    assert_int_equal(host.status.state, state);
    assert_int_equal(host.status.flags & ~STATUS_HAS_READING, STATUS_HAS_POSITIONS | flags);
    assert_memory_equal(host.status.position, seen.position, sizeof seen.position);
}

TEST(a_stop_brakes_as_the_timeline_says)
{
    start_long_turn();
    const Braking braking = {.start_ns = 35 * NS_PER_MS, .duration_ns = BRAKE_MS * NS_PER_MS};
    link_stop(&host, &(BoardStop){BRAKE_AT_TICK, first_tick + 35 * TICKS_PER_MS},
              llround(now_us() * 1000));
    for (int ms = 0; ms < BRAKE_MS + 30; ms++) {
        run_ms(1);
        const double steps =
            braking_steps_at(&braking, &LONG_TURN, llround(us_since_first_tick() * 1000));
        for (int channel = 0; channel < channels; channel++)
            assert_true(fabs(seen.position[channel] - steps) <= 2);
    }
    assert_reports_the_pins_positions(BOARD_STOPPED_BY_HOST, 0);
    assert_pulses_are_long_enough();
}

TEST(the_emergency_stop_ends_the_steps_within_a_millisecond)
{
    Random random = {.state = 1};
    double worst_us = 0;
    for (int round = 0; round < 30; round++) {
        start_long_turn();
        if (round % 2) { // it must end braking too
            link_stop(&host, &(BoardStop){.kind = BRAKE_NOW}, llround(now_us() * 1000));
            run_ms(5);
        }
        for (int left = random_below(&random, 3000); left > 0; left--)
            avr_run(chip.avr);
        stop_is_open = true;
        chip_sense(&chip);
        const double opened_us = now_us();
        assert_true(opened_us - seen.last_step_us < 250);
        run_ms(25);
        assert_reports_the_pins_positions(BOARD_EMERGENCY_STOP, STATUS_CUT_SHORT);
        assert_pulses_are_long_enough();
        worst_us = fmax(worst_us, seen.last_step_us - opened_us);
    }
    print_message("the last step came at most %.0f us after the emergency stop\n", worst_us);
    assert_in_range(worst_us, 1, 1000);
}

static int run_on(const Bench *chosen)
{
    bench = chosen;
    channels = board_model_named(bench->model)->channels;
    segment_ms = bench->segment_ms;
    const struct CMUnitTest tests[] = {
        CASE(any_split_of_50000_steps_a_second_is_on_time_while_the_stream_comes_in),
        CASE(so_are_many_motors_at_the_highest_speed_that_a_rig_file_may_have),
        CASE(servos_get_their_pulses_at_any_frame_rate_while_steppers_run),
        CASE(a_stop_brakes_as_the_timeline_says),
        CASE(the_emergency_stop_ends_the_steps_within_a_millisecond)};
    print_message("On %s:\n", bench->model);
    return cmocka_run_group_tests(tests, NULL, NULL);
}

int main(void)
{
    const int failures = run_on(&NANO);
    return failures + run_on(&MEGA) > 0;
}
