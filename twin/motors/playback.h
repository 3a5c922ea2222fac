// The playback of the twin's queued motion on its mechanics.
//
// The caller of every function here holds the motors' lock.
#pragma once

#include "twin/motors/motors_state.h"

// Returns whether the motors have stopped or failed. If so, copies the reason to `error`, which may
// be NULL.
bool playback_has_fault(const TwinMotors *motors, Error *error);
// Plays the queue up to a time, and does nothing if that is past. A drop, a jam or a missed sensor
// ends the motion, and is recorded as the motors' fault unless they have one.
void playback_advance(TwinMotors *motors, int64_t time_ns);
// Moves the mechanics to where the shafts are, and treats a drop or a jam as playback_advance does.
void playback_move_mechanics(TwinMotors *motors);
// Drops the segments that have not begun, and brakes the others as braking.h says.
void playback_brake(TwinMotors *motors);
// Ends every segment at once. The steppers go on as their inertia takes them.
void playback_halt(TwinMotors *motors);
// Returns whether a segment is under way, or a stepper has yet to come to rest.
bool playback_is_moving(const TwinMotors *motors);
