// Tests the GPIO stepping thread on pins that record its steps.
#include "common/base/clock.h"
#include "motion/drivers/board/profile.h"
#include "motion/drivers/gpio/stepping.h"
#include "tests/support/support.h"

#include <unistd.h>

enum { STALLED_SAMPLES = 150 };
enum { STEPS = 60, STEP_PIN = 1, ENABLE_PIN = 4 };

typedef struct {
    PinSet levels;
    atomic_int steps;
    int64_t times_ns[STEPS];
    Stepping *_Atomic stepping; // whose servos read_pins sets, unless this is NULL
    int samples; // since the servo began to move
    int stalled_us, stalled_steps; // the servo's pulse, and the steps, when it was set again
} RecordingPins;

// Holds the thread up once, for as long as twenty steps should take.
static bool write_pins(void *context, PinSet levels)
{
    RecordingPins *pins = context;
    if (levels & ~pins->levels & STEP_PIN && pins->steps < STEPS) {
        pins->times_ns[pins->steps] = clock_real_ns();
        if (++pins->steps == 10)
            usleep(20000);
    }
    pins->levels = levels;
    return true;
}

// Stands in for the thread that sets the servos, so that the test needs no real-time pace. That is
// held up for a while as soon as the servo moves.
static bool read_pins(void *context, PinSet *levels)
{
    RecordingPins *pins = context;
    *levels = 0;
    if (!pins->stepping)
        return true;
    int pulses_us[BOARD_CHANNELS];
    stepping_take_servo_pulses(pins->stepping, pulses_us);
    pins->samples += pulses_us[1] > 1000;
    if (pins->samples == STALLED_SAMPLES) {
        pins->stalled_us = pulses_us[1];
        pins->stalled_steps = pins->steps;
    }
    if (!pins->samples || pins->samples >= STALLED_SAMPLES)
        stepping_note_servos_set(pins->stepping);
    return true;
}

static void send(Stepping *stepping, Message message)
{
    uint8_t frame[FRAME_MAX];
    stepping_send(stepping, frame, frame_write(&message, frame));
}

TEST(lost_time_is_not_made_up_with_a_burst_and_the_motors_end_switched_off)
{
    RecordingPins pins = {.levels = ENABLE_PIN};
    Stepping *stepping =
        stepping_start(&(SteppingPins){write_pins, read_pins, &pins, 0}, ENABLE_PIN, &error);
    assert_ok(stepping);
    send(stepping, (Message){.type = MESSAGE_CONFIGURE,
                             .number = 1,
                             .config = {.outputs = 7,
                                        .inverted = ENABLE_PIN,
                                        .enable = ENABLE_PIN,
                                        .channels = {{CHANNEL_STEPPER, 0, 1, BOARD_PIN_NONE}}}});
    send(stepping, (Message){.type = MESSAGE_SET_POSITIONS,
                             .number = 2,
                             .positions = {.clears = BOARD_POSITIONS_UNSET, .channels = 1}});
    // A step every 20 ticks.
    send(stepping, (Message){.type = MESSAGE_SEGMENT,
                             .number = 3,
                             .segment = {.flags = SEGMENT_ENDS_BATCH | SEGMENT_MAY_BE_PUT_OFF,
                                         .target = STEPS,
                                         .profile = profile_fit(STEPS, 20 * STEPS, 0, 0)}});
    for (int waited = 0; pins.steps < STEPS && waited < 60000; waited++)
        usleep(1000);
    Lateness lateness;
    stepping_free(stepping, &lateness);
    assert_int_equal(pins.steps, STEPS);
    // A slow machine only stretches these; a burst would take no time.
    assert_true(pins.times_ns[29] - pins.times_ns[10] > 10 * NS_PER_MS);
    assert_true(lateness.worst_ns > 10 * NS_PER_MS);
    assert_int_equal(pins.levels, ENABLE_PIN);
}

TEST(a_stepper_waits_for_a_servo_whose_thread_is_held_up)
{
    enum { SERVO_TICKS = 20 * TICKS_PER_MS };
    RecordingPins pins = {0};
    Stepping *stepping =
        stepping_start(&(SteppingPins){write_pins, read_pins, &pins, 5}, 0, &error);
    assert_ok(stepping);
    pins.stepping = stepping;
    const Message requests[] = {
        {.type = MESSAGE_CONFIGURE,
         .number = 1,
         .config = {.outputs = 3,
                    .channels = {{CHANNEL_STEPPER, 0, 1, BOARD_PIN_NONE},
                                 {CHANNEL_SERVO, BOARD_PIN_NONE, BOARD_PIN_NONE, BOARD_PIN_NONE}}}},
        {.type = MESSAGE_SET_POSITIONS,
         .number = 2,
         .positions = {.clears = BOARD_POSITIONS_UNSET, .channels = 3, .position = {0, 1000}}},
        {.type = MESSAGE_SEGMENT,
         .number = 3,
         .segment = {.channel = 1, .target = 1100, .profile = profile_fit(100, SERVO_TICKS, 0, 0)}},
        {.type = MESSAGE_SEGMENT,
         .number = 4,
         .segment = {.flags = SEGMENT_ENDS_BATCH | SEGMENT_MAY_BE_PUT_OFF,
                     .target = STEPS,
                     .start = SERVO_TICKS,
                     .profile = profile_fit(STEPS, 5 * STEPS, 0, 0)}}};
    for (size_t i = 0; i < COUNT_OF(requests); i++)
        send(stepping, requests[i]);
    for (int waited = 0; pins.steps < STEPS && waited < 60000; waited++)
        usleep(1000);
    stepping_free(stepping, NULL);
    assert_in_range(pins.stalled_us, 1001, 1050);
    assert_int_equal(pins.stalled_steps, 0);
    assert_int_equal(pins.steps, STEPS);
}

RUN_TESTS(CASE(lost_time_is_not_made_up_with_a_burst_and_the_motors_end_switched_off),
          CASE(a_stepper_waits_for_a_servo_whose_thread_is_held_up))
