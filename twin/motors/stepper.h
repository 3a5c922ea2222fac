// A stepper motor with inertia. It follows its steps for as long as its torque allows. When it is
// halted at speed or driven too hard it slips, and without power it coasts.
//
// It needs no driver and no twin, so it can be fed a smooth motion or single step pulses.
#pragma once

#include "common/rig/wiring.h"

// A sound motor gives this many times the speed and the acceleration in its rig file.
static const double STEPPER_MARGIN = 1.2;

// Lengths are in steps, and times in seconds unless they say otherwise.
typedef struct {
    // How it was built:
    double stall_speed; // above this it has no torque
    double stall_acceleration; // the most that it gives just below that speed; 0 if it has no mass
    double full_step; // how many steps make one, which is more than 1 with microstepping
    double frequency; // at which the rotor would swing, in radians a second
    // The caller may change this at any time:
    double load_share; // of its speed and acceleration, that a load leaves it; 1 without a load

    // How far the shaft is ahead of the steps that it was told to make. It stays exactly 0 until
    // the motor slips or coasts.
    double slip_steps;

    int64_t now_ns;
    double lag_steps, speed; // of a rotor that keeps up with the field
    double pulse_steps; // 1 if the field moves in whole steps, or else 0
    bool is_unpowered, is_slipping;
    double free_speed; // of the rotor while it slips or coasts
    double locked_slip_steps; // `slip_steps` when the rotor was last in step with the field
} Stepper;

// Returns a motor at rest, which stalls at these multiples of the rig file's speed and
// acceleration. A servo, or a stepper that has no ramps, gets no mass and never slips.
Stepper stepper_from_motor(const RigMotor *motor, double speed_share, double acceleration_share);
// Runs the motor until `now_ns`, while it is told to make `by_steps` at a steady speed.
void stepper_advance(Stepper *stepper, double by_steps, int64_t now_ns);
// Runs the motor until `now_ns`, and then gives it one step pulse. `direction` is 1 or -1.
void stepper_pulse(Stepper *stepper, int direction, int64_t now_ns);
// Runs the motor until `now_ns`, and then switches its driver on or off. Steps that it is told to
// make without power move nothing, and so count as slip.
void stepper_set_power(Stepper *stepper, bool has_power, int64_t now_ns);
// Puts the motor at rest where its shaft is, with its power on, at this time.
void stepper_restart(Stepper *stepper, int64_t now_ns);
// Returns whether the shaft will stay where it is until the next step.
bool stepper_is_at_rest(const Stepper *stepper);
