// Tests the model of a stepper, fed with smooth motion and with step pulses.
#include "common/base/clock.h"
#include "common/base/maths/ramp.h"
#include "motion/timeline/braking.h"
#include "tests/support/support.h"
#include "twin/motors/stepper.h"

#include <math.h>

// One has microsteps and a top speed. The other makes full steps, and never cruises.
static const RigMotor MOTORS[] = {
    {.steps_per_turn = 1600, .speed = 8000, .acceleration = 400000},
    {.steps_per_turn = 200, .speed = 3000, .acceleration = 35000},
};
static const int64_t TICK_NS = 20000;
static const Braking NO_STOP = {.start_ns = NS_PER_SECOND};

// Returns a half turn at these multiples of the motor's speed and acceleration.
static Segment half_turn(const RigMotor *motor, double speed_share, double acceleration_share)
{
    const int steps = motor->steps_per_turn / 2;
    const double acceleration = acceleration_share * motor->acceleration;
    const double seconds = ramp_least_seconds(steps, speed_share * motor->speed, acceleration);
    Segment segment = {.target_steps = steps, .duration_ns = llround(seconds * NS_PER_SECOND)};
    segment_set_ramp(&segment, acceleration);
    return segment;
}

// Feeds a sound motor a segment until `end_ns`.
static Stepper drive(const RigMotor *motor, Segment segment, Braking braking, int64_t end_ns,
                     bool has_pulses)
{
    Stepper stepper = stepper_from_motor(motor, STEPPER_MARGIN, STEPPER_MARGIN);
    double told = 0;
    for (int64_t ns = TICK_NS; ns <= end_ns; ns += TICK_NS) {
        const double steps = braking_steps_at(&braking, &segment, ns);
        if (!has_pulses) {
            stepper_advance(&stepper, steps - told, ns);
            told = steps;
        } else if (steps >= told + 1) {
            stepper_pulse(&stepper, 1, ns);
            told++;
        }
    }
    return stepper;
}

static double slip_at_rest(Stepper stepper)
{
    stepper_advance(&stepper, 0, stepper.now_ns + NS_PER_SECOND);
    assert_true(stepper_is_at_rest(&stepper));
    return stepper.slip_steps;
}

static double slip_after(const RigMotor *motor, Segment segment, Braking braking, bool has_pulses)
{
    return slip_at_rest(drive(motor, segment, braking, 300 * NS_PER_MS, has_pulses));
}

TEST(a_halt_at_speed_slips_by_whole_poles_and_a_braked_stop_at_any_moment_does_not)
{
    for (const RigMotor *motor = MOTORS; motor < MOTORS + COUNT_OF(MOTORS); motor++)
        for (int has_pulses = 0; has_pulses < 2; has_pulses++) {
            const Segment segment = half_turn(motor, 1, 1);
            const Braking halt = {.start_ns = segment.duration_ns / 2};
            const double slip = slip_after(motor, segment, halt, has_pulses);
            assert_true(slip > 0);
            assert_true(fmod(slip, motor->steps_per_turn / 50.0) == 0);
            const int64_t braking_ns = braking_duration_ns(&(Wiring){.motors = {*motor}});
            for (int64_t ns = 0; ns < segment.duration_ns + 3 * NS_PER_MS; ns += 3 * NS_PER_MS)
                assert_true(slip_after(motor, segment, (Braking){ns, braking_ns}, has_pulses) == 0);
        }
}

TEST(a_halt_from_a_low_speed_needs_no_ramp)
{
    for (const RigMotor *motor = MOTORS; motor < MOTORS + COUNT_OF(MOTORS); motor++)
        assert_true(
            slip_after(motor, half_turn(motor, 0.125, 1), (Braking){50 * NS_PER_MS, 0}, true) == 0);
}

TEST(a_motor_that_is_driven_too_hard_falls_behind)
{
    assert_true(slip_after(&MOTORS[0], half_turn(&MOTORS[0], 1.15, 1), NO_STOP, false) == 0);
    assert_true(slip_after(&MOTORS[0], half_turn(&MOTORS[0], 1.25, 1), NO_STOP, false) < 0);
    assert_true(slip_after(&MOTORS[1], half_turn(&MOTORS[1], 1, 1.15), NO_STOP, false) == 0);
    assert_true(slip_after(&MOTORS[1], half_turn(&MOTORS[1], 1, 1.6), NO_STOP, false) < 0);
}

TEST(the_torque_falls_with_speed)
{
    const RigMotor *motor = &MOTORS[1];
    Segment slow = half_turn(motor, 0.25, 1.42);
    assert_true(slip_after(motor, slow, NO_STOP, false) == 0);
    assert_true(slip_after(motor, half_turn(motor, 1, 1.42), NO_STOP, false) != 0);
}

TEST(without_power_a_motor_coasts_if_it_was_moving_and_ignores_its_steps)
{
    const RigMotor *motor = &MOTORS[0];
    const Segment segment = half_turn(motor, 1, 1);
    Stepper moving = drive(motor, segment, NO_STOP, segment.duration_ns / 2, true);
    stepper_set_power(&moving, false, moving.now_ns);
    assert_false(stepper_is_at_rest(&moving));
    assert_in_range(lround(slip_at_rest(moving)), 100, 200);

    Stepper idle = drive(motor, segment, NO_STOP, segment.duration_ns, true);
    stepper_set_power(&idle, false, NS_PER_SECOND);
    stepper_set_power(&idle, true, 2 * NS_PER_SECOND);
    assert_true(slip_at_rest(idle) == 0);
    stepper_set_power(&idle, false, 3 * NS_PER_SECOND);
    for (int step = 0; step < 64; step++)
        stepper_pulse(&idle, 1, 3 * NS_PER_SECOND + step * NS_PER_MS);
    stepper_set_power(&idle, true, 4 * NS_PER_SECOND);
    assert_true(slip_at_rest(idle) == -64);
}

RUN_TESTS(CASE(a_halt_at_speed_slips_by_whole_poles_and_a_braked_stop_at_any_moment_does_not),
          CASE(a_halt_from_a_low_speed_needs_no_ramp),
          CASE(a_motor_that_is_driven_too_hard_falls_behind), CASE(the_torque_falls_with_speed),
          CASE(without_power_a_motor_coasts_if_it_was_moving_and_ignores_its_steps))
