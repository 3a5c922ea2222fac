// The way from the steps that the twin's motors are told to make to the cube: through the steppers,
// a flawed twin's drivetrain, and the mechanics.
//
// The caller of every function here holds the motors' lock.
#pragma once

#include "twin/motors/motors_state.h"

// Runs the steppers until `played_ns`, while their counts go steadily to `steps`.
void shafts_advance(TwinMotors *motors, const double steps[JOINT_COUNT]);
// Moves the mechanics to where the shafts are. Returns false if that drops or jams the cube.
bool shafts_move_mechanics(TwinMotors *motors, Error *error);
// Gives the motors these counts of steps, and their power back. A twin without flaws has no sensors
// to home by, so its joints are put there, but for what its steppers have slipped. With
// `zeroed_by_hand`, a person has undone that slip too.
void shafts_set_positions(TwinMotors *motors, const int32_t steps[JOINT_COUNT],
                          bool zeroed_by_hand);
// Switches every stepper's driver off.
void shafts_cut_power(TwinMotors *motors);
