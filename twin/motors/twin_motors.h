// The twin's motors: a Driver that moves simulated mechanics.
//
// They have no thread. Each call first plays the queued motion up to the present time.
#pragma once

#include "twin/motors/motors_state.h"

// Sets up sound motors in the rig's starting pose, gripping a cube that has these limits. The rig
// and the clock must outlive them. The caller ends them with twin_motors_release.
void twin_motors_init(TwinMotors *motors, const Rig *rig, Clock *clock, const Cube *cube,
                      TwinLimits limits);
// Makes new motors flawed. The arms are then open, and their positions unknown. The drivetrain must
// outlive the motors.
void twin_motors_use_drivetrain(TwinMotors *motors, Drivetrain *drivetrain);
// Implements twin_emergency_stop.
void twin_motors_cut_power(TwinMotors *motors);
// Frees what the motors hold, but not the struct itself.
void twin_motors_release(TwinMotors *motors);
// Swaps the cube for another. The arms must be at rest and square.
void twin_motors_load_cube(TwinMotors *motors, const Cube *cube);
// Takes the cube out of the arms, and out of the cameras' view.
void twin_motors_take_cube_out(TwinMotors *motors);
// Plays the motion up to a time that is not in the future, and returns a copy of the mechanics. The
// simulation never goes back: for a time before twin_motors_played_ns, it returns them as they are.
Mechanics twin_motors_mechanics_at(TwinMotors *motors, int64_t time_ns);
// Returns the time up to which the motion has been played.
int64_t twin_motors_played_ns(TwinMotors *motors);
// Returns the time at which a joint last moved.
int64_t twin_motors_moved_ns(TwinMotors *motors);
