// The model of a stepper.
//
// The rotor is a mass that the field pulls along on a critically damped spring. The spring gives
// the motor's whole torque at a lag of about one full step. With more lag the motor pulls out: the
// rotor runs free, and friction slows it. It locks again when the field is about as slow as it is,
// a whole number of poles from where it should be.
//
// The lag of a rotor that keeps up is small, and is not passed on to the shaft.
#include "twin/motors/stepper.h"

#include "common/base/clock.h"

#include <math.h>
#include <stdlib.h>

// A rig file does not give the microstepping, so these are those of usual motors and belts.
enum { FULL_STEPS_PER_TURN = 200, FULL_STEPS_PER_LAYER = 75, FULL_STEPS_PER_POLE = 4 };

static const int64_t SLICE_NS = NS_PER_MS / 4;
// The torque at a standstill, and that of friction, over the torque just below the stall speed.
static const double STANDSTILL_TORQUE = 1.25;
static const double FRICTION_TORQUE = 0.4;
static const double JUMP_SHARE = 0.5; // of the stall speed
static const double FREQUENCY_MAX = 4000; // a stiffer spring would feel the slices
static const double SETTLED_SHARE = 0.02; // of the pull-out lag: a swing too small to matter

// Returns the frequency of a spring that gives the motor's whole torque at a lag of one full step.
static double full_step_frequency(const Stepper *stepper)
{
    return sqrt(STANDSTILL_TORQUE * stepper->stall_acceleration / stepper->full_step);
}

// A spring lets the field jump to a speed of e * acceleration / frequency. It is made stiff enough
// that this is well below the stall speed, so that a short ramp cannot hide too much acceleration.
static double stiffened_frequency(const Stepper *stepper)
{
    const double needed =
        M_E * STANDSTILL_TORQUE * stepper->stall_acceleration / (JUMP_SHARE * stepper->stall_speed);
    return fmin(FREQUENCY_MAX, fmax(needed, full_step_frequency(stepper)));
}

Stepper stepper_from_motor(const RigMotor *motor, double speed_share, double acceleration_share)
{
    const double full_step = motor->layers
                                 ? abs(wiring_least_layer(motor)) / (double)FULL_STEPS_PER_LAYER
                                 : motor->steps_per_turn / (double)FULL_STEPS_PER_TURN;
    Stepper stepper = {
        .stall_speed = motor->speed * speed_share,
        .stall_acceleration = motor->is_servo ? 0 : motor->acceleration * acceleration_share,
        .full_step = fmax(1, full_step),
        .load_share = 1,
    };
    if (stepper.stall_acceleration > 0)
        stepper.frequency = stiffened_frequency(&stepper);
    return stepper;
}

// Returns the lag at which the spring gives this share of the torque at the stall speed.
static double lag_for_torque(const Stepper *stepper, double torque)
{
    return torque * stepper->stall_acceleration / (stepper->frequency * stepper->frequency);
}

// Solves the spring's equation exactly, for a field that turns at a steady speed.
static void follow_field(Stepper *stepper, double field_speed, double seconds)
{
    const double frequency = stepper->frequency;
    const double decay = exp(-frequency * seconds);
    const double swing = stepper->speed - field_speed + frequency * stepper->lag_steps;
    stepper->lag_steps = (stepper->lag_steps - swing * seconds) * decay;
    stepper->speed = field_speed + swing * decay - frequency * stepper->lag_steps;
    if (field_speed != 0)
        return;
    if (fabs(stepper->lag_steps) + fabs(stepper->speed) / frequency <
        lag_for_torque(stepper, SETTLED_SHARE))
        stepper->lag_steps = stepper->speed = 0;
}

// Returns whether the motor has too little torque for the field's motion.
static bool is_overloaded(const Stepper *stepper)
{
    const double speed_share = fabs(stepper->speed) / (stepper->load_share * stepper->stall_speed);
    if (speed_share > 1)
        return true;
    const double torque = STANDSTILL_TORQUE - (STANDSTILL_TORQUE - 1) * speed_share;
    const double most_lag = lag_for_torque(stepper, stepper->load_share * torque);
    return fabs(stepper->lag_steps) > most_lag + stepper->pulse_steps;
}

static void pull_out(Stepper *stepper)
{
    if (stepper->is_slipping)
        return;
    stepper->is_slipping = true;
    stepper->free_speed = stepper->speed;
    stepper->locked_slip_steps = stepper->slip_steps;
}

static void run_free(Stepper *stepper, double field_speed, double seconds)
{
    const double slowing = FRICTION_TORQUE * stepper->stall_acceleration * seconds;
    const double before = stepper->free_speed;
    stepper->free_speed = copysign(fmax(0, fabs(before) - slowing), before);
    stepper->slip_steps += ((before + stepper->free_speed) / 2 - field_speed) * seconds;
}

// A free rotor locks to the nearest pole, if the field can catch it.
static void try_to_lock(Stepper *stepper)
{
    const double pull_in_speed = stepper->frequency * lag_for_torque(stepper, 0.5);
    const double pole_steps = FULL_STEPS_PER_POLE * stepper->full_step;
    const double poles = round((stepper->slip_steps - stepper->locked_slip_steps) / pole_steps);
    if (stepper->is_unpowered)
        return;
    if (is_overloaded(stepper))
        return;
    if (fabs(stepper->speed - stepper->free_speed) > pull_in_speed)
        return;
    if (poles == 0 && stepper->free_speed != 0) // it has yet to get away from the old pole
        return;
    stepper->is_slipping = false;
    stepper->free_speed = 0;
    stepper->slip_steps = stepper->locked_slip_steps + round(poles * pole_steps);
}

static void run_slice(Stepper *stepper, double field_speed, double seconds)
{
    follow_field(stepper, field_speed, seconds);
    if (stepper->is_slipping) {
        run_free(stepper, field_speed, seconds);
        try_to_lock(stepper);
    } else if (is_overloaded(stepper)) {
        pull_out(stepper);
    }
}

bool stepper_is_at_rest(const Stepper *stepper)
{
    if (stepper->is_slipping && !stepper->is_unpowered)
        return false;
    return stepper->lag_steps == 0 && stepper->speed == 0 && stepper->free_speed == 0;
}

// Moves the field in no time.
static void jump(Stepper *stepper, double by_steps)
{
    if (stepper->is_slipping || stepper->is_unpowered)
        stepper->slip_steps -= by_steps;
    if (stepper->stall_acceleration > 0)
        stepper->lag_steps += by_steps;
}

void stepper_advance(Stepper *stepper, double by_steps, int64_t now_ns)
{
    int64_t left_ns = now_ns - stepper->now_ns;
    if (left_ns > 0)
        stepper->now_ns = now_ns;
    if (left_ns <= 0 || stepper->stall_acceleration == 0) {
        jump(stepper, by_steps);
        return;
    }
    const double field_speed = by_steps * NS_PER_SECOND / (double)left_ns;
    for (; left_ns > 0 && (by_steps != 0 || !stepper_is_at_rest(stepper)); left_ns -= SLICE_NS)
        run_slice(stepper, field_speed,
                  (double)(left_ns < SLICE_NS ? left_ns : SLICE_NS) / NS_PER_SECOND);
}

void stepper_pulse(Stepper *stepper, int direction, int64_t now_ns)
{
    if (stepper->pulse_steps == 0) {
        // Pulses need a softer spring, which smooths out the single steps.
        stepper->pulse_steps = 1;
        stepper->frequency = fmin(full_step_frequency(stepper), stepper->stall_speed / 2);
    }
    stepper_advance(stepper, 0, now_ns);
    jump(stepper, direction);
}

void stepper_set_power(Stepper *stepper, bool has_power, int64_t now_ns)
{
    stepper_advance(stepper, 0, now_ns);
    stepper->is_unpowered = !has_power;
    if (!has_power && stepper->stall_acceleration > 0)
        pull_out(stepper);
}

void stepper_restart(Stepper *stepper, int64_t now_ns)
{
    stepper->now_ns = now_ns;
    stepper->lag_steps = stepper->speed = stepper->free_speed = 0;
    stepper->is_unpowered = stepper->is_slipping = false;
}
