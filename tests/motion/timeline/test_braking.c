// Tests the slowing clock by which every driver brakes.
#include "common/base/clock.h"
#include "common/base/maths/ramp.h"
#include "motion/timeline/braking.h"
#include "tests/support/support.h"

#include <math.h>

static const RigMotor WRIST = {.steps_per_turn = 1600, .speed = 8000, .acceleration = 400000};
static const RigMotor SLIDE = {
    .layers = 3, .depth = {0, 118, 186, 255}, .speed = 15000, .acceleration = 60000};

TEST(the_braking_time_is_twice_the_longest_ramp_of_a_stepper)
{
    Wiring wiring = {0};
    wiring.motors[3] = (RigMotor){.is_servo = true, .speed = 3600, .acceleration = 600};
    wiring.motors[2] = (RigMotor){.steps_per_turn = 3200, .speed = 100};
    assert_int_equal(braking_duration_ns(&wiring), 0);
    wiring.motors[0] = WRIST;
    assert_int_equal(braking_duration_ns(&wiring), 40 * NS_PER_MS);
    wiring.motors[1] = SLIDE; // too short to reach its top speed
    assert_int_equal(braking_duration_ns(&wiring), 131 * NS_PER_MS);
}

TEST(a_stop_drops_what_has_not_begun_and_carries_the_rest_a_little_further)
{
    const Segment segment = {
        .from_steps = 10, .target_steps = 1010, .start_ns = 500, .duration_ns = 1000};
    assert_true(braking_steps_at(&(Braking){500, 300}, &segment, 9999) == 10);
    assert_true(braking_steps_at(&(Braking){600, 300}, &segment, 550) == 60);
    assert_true(braking_steps_at(&(Braking){600, 300}, &segment, 9999) == 310);
    assert_true(braking_steps_at(&(Braking){600, 0}, &segment, 9999) == 110);
    assert_true(braking_steps_at(&(Braking){1400, 300}, &segment, 9999) == 1010);
}

// Returns the most acceleration that a stop at any moment of the motor's quickest move asks for,
// over the motor's own.
static double peak_share(const RigMotor *motor, int steps)
{
    const Wiring wiring = {.motors = {*motor}};
    const double seconds = ramp_least_seconds(steps, motor->speed, motor->acceleration);
    Segment segment = {.target_steps = steps, .duration_ns = llround(seconds * NS_PER_SECOND)};
    segment_set_ramp(&segment, motor->acceleration);
    double peak = 0;
    for (int64_t stop_ns = 1; stop_ns < segment.duration_ns; stop_ns += NS_PER_MS / 2) {
        const Braking braking = {stop_ns, braking_duration_ns(&wiring)};
        const int64_t slice_ns = braking.duration_ns / 100;
        for (int64_t ns = stop_ns; ns <= stop_ns + braking.duration_ns; ns += slice_ns) {
            const double bend = braking_steps_at(&braking, &segment, ns - slice_ns) -
                                2 * braking_steps_at(&braking, &segment, ns) +
                                braking_steps_at(&braking, &segment, ns + slice_ns);
            peak = fmax(peak, fabs(bend) / pow((double)slice_ns / NS_PER_SECOND, 2));
        }
    }
    return peak / motor->acceleration;
}

TEST(braking_asks_a_motor_for_little_more_than_its_usual_acceleration)
{
    for (int steps = 50; steps <= 3200; steps *= 2)
        assert_true(peak_share(&WRIST, steps) <= BRAKING_PEAK_SHARE);
    assert_true(peak_share(&WRIST, 800) > BRAKING_PEAK_SHARE - 0.02);
    assert_true(peak_share(&SLIDE, 255) <= BRAKING_PEAK_SHARE);
}

TEST(additions_over_256_slices_follow_the_slowing_clock)
{
    const int64_t slice_ns = NS_PER_MS / 2;
    const Braking braking = {.duration_ns = 256 * slice_ns};
    int64_t rate = 65536;
    int64_t sum = 0;
    for (int64_t slice = 0; slice < 256; slice++) {
        rate -= 2 * slice;
        sum += rate;
        const int64_t exact_ns = braking_clock_ns(&braking, (slice + 1) * slice_ns);
        assert_in_range(sum * slice_ns / 65536 - exact_ns, 0, 1000);
    }
}

RUN_TESTS(CASE(the_braking_time_is_twice_the_longest_ramp_of_a_stepper),
          CASE(a_stop_drops_what_has_not_begun_and_carries_the_rest_a_little_further),
          CASE(braking_asks_a_motor_for_little_more_than_its_usual_acceleration),
          CASE(additions_over_256_slices_follow_the_slowing_clock))
