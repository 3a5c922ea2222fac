// The drivetrain of a flawed twin: all that lies between the steps that its motors are told to make
// and where its fingers go. It has wrong constants, backlash, weak motors and slow servos.
#pragma once

#include "common/base/maths/random.h"
#include "motion/drivers/driver.h"
#include "twin/flaws.h"
#include "twin/motors/stepper.h"
#include "twin/twin_limits.h"

// One joint's motor, gears and home sensor. Lengths are in steps of the motor's shaft, unless they
// say otherwise.
typedef struct {
    // How it was built:
    bool is_servo, has_sensor;
    bool needs_inverted_dir; // it goes the right way only if its direction pin is inverted
    int layers; // how deep a slide can go
    double steps_per_quarter; // of a wrist
    double depth_steps[DEPTH_COUNT]; // where a slide is at each whole depth
    double sensor_steps; // the middle of a wrist's sensor, or the edge of a slide's
    double servo_zero_steps; // where a servo wrist would be with a pulse of 0
    double backlash_steps; // between the shaft and the fingers, from end to end
    double play_steps; // between the fingers and the layer, either way
    Stepper motor; // at rest, as it was built; a servo has only its speed

    // Where it is now:
    double commanded_steps; // the position that drivetrain_advance was last given
    double shaft_steps;
    bool is_behind; // a servo is still on its way
    double fingers_at, layer_at; // in quarter turns for a wrist, and in layers for a slide
} JointDrive;

typedef struct {
    JointDrive drives[JOINT_COUNT];
    int64_t now_ns; // of the last drivetrain_advance
} Drivetrain;

// The errors that any cube forgives, because it pulls itself square and the fingers into place: in
// hundredths of a degree, and in percent of a layer.
enum { DRIVETRAIN_FORGIVEN_HUNDREDTHS = 225, DRIVETRAIN_FORGIVEN_PERCENT = 12 };
// A stepper that turns a cube stalls at this share of its speed and acceleration.
static const double DRIVETRAIN_LOADED_SHARE = 0.85;

// Returns a drivetrain that is built as the nominal rig says, but for the flaws, whose sizes come
// from `random`. Its slides are out, and each wrist that has a sensor is at a random angle.
Drivetrain drivetrain_build(const Rig *nominal, unsigned flaws, Random *random);
// Sets the count of steps, without moving anything. With `zeroed_by_hand`, a person has also put
// every joint there, but for the stepper wrists that have a sensor.
void drivetrain_set_positions(Drivetrain *drivetrain, const int32_t steps[JOINT_COUNT],
                              bool zeroed_by_hand);
// Returns the share of its speed and acceleration that a joint's present load leaves its stepper.
double drivetrain_load_share(const Drivetrain *drivetrain, int joint, bool has_cube);
// Moves the shafts to `steps`, which include the steppers' slip. A servo gets as far as it can by
// `now_ns`. Fills `joint` with the positions that act on the cube, in quarter turns and layers; a
// forgiven error counts as none.
void drivetrain_advance(Drivetrain *drivetrain, const Rig *rig, const double steps[JOINT_COUNT],
                        int64_t now_ns, bool has_cube, double joint[JOINT_COUNT]);
// Returns whether a joint has a home sensor and is on it.
bool drivetrain_senses_home(const Drivetrain *drivetrain, int joint);
// Returns the limits that the mechanics need, for the cube to have these with the forgiven errors.
TwinLimits drivetrain_limits_beyond(TwinLimits limits);
// Returns the cube's limits with the forgiven errors, for mechanics that have these.
TwinLimits drivetrain_limits_in_all(TwinLimits limits);
