// Tests the GPIO stepping thread on pins that record its steps.
#include "common/base/clock.h"
#include "motion/drivers/board/profile.h"
#include "motion/drivers/gpio/stepping.h"
#include "tests/support/support.h"

#include <unistd.h>

enum { STEPS = 60, STEP_PIN = 1, ENABLE_PIN = 4 };

typedef struct {
    PinSet levels;
    atomic_int steps;
    int64_t times_ns[STEPS];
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

static bool read_pins(void *context, PinSet *levels)
{
    (void)context;
    *levels = 0;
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
        stepping_start(&(SteppingPins){write_pins, read_pins, &pins}, ENABLE_PIN, &error);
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

RUN_TESTS(CASE(lost_time_is_not_made_up_with_a_burst_and_the_motors_end_switched_off))
