// Tests the firmware's timing in simavr's cycles: its steps and servo pulses while it receives a
// stream of segments, its braking, and its reaction to the emergency stop.
// usage: time_uno FIRMWARE
#include "common/base/clock.h"
#include "motion/drivers/board/profile.h"
#include "motion/drivers/link/link.h"
#include "motion/firmware/engine.h"
#include "motion/timeline/braking.h"
#include "tests/hardware/pins/uno.h"
#include "tests/support/support.h"

#include <math.h>
#include <stdlib.h>

enum {
    STOP_PIN = 18,
    SENSOR_PIN = 19,
    STOP_PIN_BIT = 1 << STOP_PIN,
    SEGMENT_MS = 32, // eight segments take 27 ms on the wire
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

// What the pins have done. Channel n has its pulses on pin 2 + n, and its direction on pin 10 + n.
typedef struct {
    int32_t position[BOARD_CHANNELS];
    int steps[BOARD_CHANNELS];
    double last_step_us, last_pulse_us[BOARD_CHANNELS];
    Range step_error; // from the path, in steps
    Range step_delay_us, step_high_us, step_low_us, servo_error_us, servo_period_us;
} Seen;

static const char *firmware;
static Uno uno;
static BoardLink host;
static Split split;
static Seen seen;
static bool stop_is_open;
static bool is_timing; // the motors are running the segments of segment_of
static uint32_t first_tick; // of those segments
static int step_ticks[BOARD_CHANNELS][SEGMENT_MS * TICKS_PER_MS]; // from a segment's start
static double zero_us; // when the board's clock was at 0

static double now_us(void)
{
    return (double)uno.avr->cycle / UNO_CYCLES_PER_US;
}

static void widen(Range *range, double value)
{
    *range = (Range){fmin(range->least, value), fmax(range->most, value)};
}

static int steps_in_segment(int channel)
{
    return abs(split.speeds[channel]) * SEGMENT_MS / 1000;
}

// Each motor goes back and forth without a rest, with its speed as its mean. The times are from
// `first_tick`.
static Segment segment_of(int channel, int index)
{
    const int32_t base = split.speeds[channel] < 0 ? SERVO_US : 0;
    return (Segment){.from_steps = base + index % 2 * steps_in_segment(channel),
                     .target_steps = base + (index + 1) % 2 * steps_in_segment(channel),
                     .start_ns = (int64_t)index * SEGMENT_MS * NS_PER_MS,
                     .duration_ns = SEGMENT_MS * NS_PER_MS,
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
    const Segment segment = segment_of(channel, (int)(time_ns / NS_PER_MS / SEGMENT_MS));
    widen(&seen.step_error, seen.position[channel] - segment_steps_at(&segment, time_ns));
    const int index = seen.steps[channel] / steps_in_segment(channel);
    const int tick = step_ticks[channel][seen.steps[channel] % steps_in_segment(channel)];
    widen(&seen.step_delay_us,
          us_since_first_tick() - index * SEGMENT_MS * 1000.0 - (tick + 1) * US_PER_TICK);
}

// A pulse is right if the servo's path had it within 2 ms before the pulse began.
static void take_servo_pulse(int channel, double pulse_us)
{
    const double began_us = us_since_first_tick() - pulse_us;
    Range path = {INFINITY, -INFINITY};
    for (int ago_us = 0; ago_us <= 2000; ago_us += 100) {
        const int64_t time_ns = is_timing ? llround(fmax(0, began_us - ago_us) * 1000) : 0;
        const Segment segment = segment_of(channel, (int)(time_ns / NS_PER_MS / SEGMENT_MS));
        widen(&path, segment_steps_at(&segment, time_ns));
    }
    widen(&seen.servo_error_us, pulse_us - fmax(path.least, fmin(path.most, pulse_us)));
    if (seen.last_pulse_us[channel] > 0)
        widen(&seen.servo_period_us, now_us() - pulse_us - seen.last_pulse_us[channel]);
    seen.last_pulse_us[channel] = now_us() - pulse_us;
}

static void take_output(int pin, bool level, double after_us)
{
    const int channel = pin - 2;
    if (channel >= BOARD_CHANNELS)
        return;
    if (split.speeds[channel] < 0) {
        if (!level)
            take_servo_pulse(channel, after_us);
        return;
    }
    widen(level ? &seen.step_low_us : &seen.step_high_us, after_us);
    if (!level)
        return;
    const UnoPin *direction = &uno.pins[pin + BOARD_CHANNELS];
    assert_true(uno.avr->cycle - direction->changed >= UNO_CYCLES_PER_US);
    seen.position[channel] += direction->level ? 1 : -1;
    if (is_timing)
        time_step(channel);
    seen.steps[channel]++;
    seen.last_step_us = now_us();
}

static bool input_level(int pin)
{
    if (pin == SENSOR_PIN) // it changes every 7 ms, which gives the engine more work
        return is_timing && (int)(now_us() / 7000) % 2;
    return pin == STOP_PIN && stop_is_open;
}

static bool pulled_level(int pin)
{
    (void)pin;
    return false;
}

static int read_bytes(Port *port, uint8_t *bytes, size_t room, Error *failure)
{
    (void)port, (void)failure;
    const size_t count = uno.to_host_count < room ? uno.to_host_count : room;
    memcpy(bytes, uno.to_host, count);
    memmove(uno.to_host, uno.to_host + count, uno.to_host_count -= count);
    return (int)count;
}

static bool write_bytes(Port *port, const uint8_t *bytes, size_t count, Error *failure)
{
    (void)port, (void)failure;
    memcpy(uno.to_board + uno.to_board_count, bytes, count);
    uno.to_board_count += count;
    return true;
}

static void run_ms(int ms)
{
    for (; ms > 0; ms--) {
        if (!link_service(&host, llround(now_us() * 1000)))
            fail_msg("%s", host.lost.message);
        uno_run(&uno, 1000);
    }
}

static void deliver(Message message)
{
    for (const uint64_t request = link_send(&host, &message); host.acknowledged < request;)
        run_ms(1);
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
    uno_init(&uno, firmware, (UnoWiring){take_output, input_level, pulled_level});
    while (!uno.avr->sreg[S_I]) // the ticks begin when the firmware has started
        avr_run(uno.avr);
    zero_us = now_us();
    link_init(&host, &port, 0);
    BoardConfig config = {.outputs = STOP_PIN_BIT - 4,
                          .inputs = STOP_PIN_BIT | 1 << SENSOR_PIN,
                          .emergency_stop = STOP_PIN_BIT,
                          .brake_pace = UINT32_MAX / (BRAKE_MS * TICKS_PER_MS)};
    BoardPositions positions = {.clears = BOARD_POSITIONS_UNSET};
    for (uint8_t channel = 0; channel < BOARD_CHANNELS; channel++) {
        const uint8_t pin = (uint8_t)(2 + channel);
        const bool is_servo = split.speeds[channel] < 0;
        config.channels[channel] =
            is_servo ? (BoardChannel){CHANNEL_SERVO, pin, BOARD_PIN_NONE, BOARD_PIN_NONE}
                     : (BoardChannel){CHANNEL_STEPPER, pin, pin + BOARD_CHANNELS, BOARD_PIN_NONE};
        positions.channels |= (ChannelSet)(1 << channel);
        positions.position[channel] = is_servo ? SERVO_US : 0;
    }
    while (!host.has_status)
        run_ms(1);
    deliver((Message){.type = MESSAGE_CONFIGURE, .config = config});
    deliver((Message){.type = MESSAGE_SET_POSITIONS, .positions = positions});
    assert_int_equal(host.status.state, BOARD_READY);
    first_tick = host.status.now + 50 * TICKS_PER_MS;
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
    for (uint8_t channel = 0; channel < BOARD_CHANNELS; channel++)
        find_step_ticks(channel);
    is_timing = true;
    for (int sent = 0; host.status.done < batches; run_ms(1)) {
        assert_int_equal(host.status.state, BOARD_READY);
        link_ping(&host);
        if (sent == batches + 1) // the last one only keeps the servos on their path
            continue;
        if ((sent + 1 - host.status.done) * BOARD_CHANNELS > host.status.capacity)
            continue;
        for (uint8_t channel = 0; channel < BOARD_CHANNELS; channel++) {
            const Segment segment = segment_of(channel, sent);
            send_segment(channel, &segment, channel == BOARD_CHANNELS - 1);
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
    enum { BATCHES = 16 };
    set_up(motors);
    stream(BATCHES);
    int total = 0;
    for (int channel = 0; channel < BOARD_CHANNELS; channel++) {
        if (split.speeds[channel] < 0)
            continue;
        total += steps_in_segment(channel) * 1000 / SEGMENT_MS;
        assert_true(seen.steps[channel] >= BATCHES * steps_in_segment(channel));
    }
    print_message("%6d steps a second; %d bytes of RAM unused\n", total, uno_unused_ram(&uno));
    print_range("steps from their path", seen.step_error);
    print_range("us from a tick to its step", seen.step_delay_us);
    print_range("us of error in a servo's pulse", seen.servo_error_us);
    assert_within(seen.step_error, -2.5, 2.5);
    assert_within(seen.step_delay_us, -5, 100);
    assert_pulses_are_long_enough();
    assert_within(seen.servo_error_us, -8, 8);
    assert_within(seen.servo_period_us, 19980, 20020);
    assert_true(uno_unused_ram(&uno) >= 128);
}

TEST(any_split_of_50000_steps_a_second_is_on_time_while_the_stream_comes_in)
{
    static const Split SPLITS[] = {
        {{12500, 12500, 12500, 12500, -3000, -3000, -3000, -3000}},
        {{8500, 8500, 8250, 8250, 8250, 8250, -3000, -3000}},
        {{6250, 6250, 6250, 6250, 6250, 6250, 6250, 6250}},
        {{13000, 13000, 13000, 7000, 3000, 1000, 0, 0}},
    };
    for (size_t i = 0; i < sizeof SPLITS / sizeof *SPLITS; i++)
        check_split(&SPLITS[i]);
}

// With the ramps, this mean speed has the rig file's highest as its top.
enum { FASTEST = MOTOR_SPEED_MAX * (SEGMENT_MS - RAMP_MS) / SEGMENT_MS };

TEST(so_are_eight_motors_at_the_highest_speed_that_a_rig_file_may_have)
{
    for (int servos = 0; servos <= BOARD_CHANNELS; servos += 4) {
        Split motors;
        for (int channel = 0; channel < BOARD_CHANNELS; channel++)
            motors.speeds[channel] = channel < servos ? -FASTEST : FASTEST;
        check_split(&motors);
    }
}

static const Segment LONG_TURN = {
    .target_steps = 6250, .duration_ns = 1020 * NS_PER_MS, .ramp_ns = 20 * NS_PER_MS};

// Runs until eight steppers make 50,000 steps a second.
static void start_long_turn(void)
{
    set_up(&(Split){{0}});
    for (uint8_t channel = 0; channel < BOARD_CHANNELS; channel++)
        send_segment(channel, &LONG_TURN, channel == BOARD_CHANNELS - 1);
    while (us_since_first_tick() < 25000)
        run_ms(1);
}

static void assert_reports_the_pins_positions(BoardState state, uint8_t flags)
{
    assert_int_equal(host.status.state, state);
    assert_int_equal(host.status.flags, STATUS_HAS_POSITIONS | flags);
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
        for (int channel = 0; channel < BOARD_CHANNELS; channel++)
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
            avr_run(uno.avr);
        stop_is_open = true;
        uno_sense(&uno);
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

int main(int count, char **words)
{
    firmware = count == 2 ? words[1] : "";
    const struct CMUnitTest tests[] = {
        CASE(any_split_of_50000_steps_a_second_is_on_time_while_the_stream_comes_in),
        CASE(so_are_eight_motors_at_the_highest_speed_that_a_rig_file_may_have),
        CASE(a_stop_brakes_as_the_timeline_says),
        CASE(the_emergency_stop_ends_the_steps_within_a_millisecond)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
