// The playback of the twin's queued motion on its mechanics.
//
// The caller of every function here holds the motors' lock.
#pragma once

#include "twin/motors/motors_state.h"

// Returns whether the motors have stopped or failed. If so, copies the reason to `error`, which may
// be NULL.
bool playback_has_fault(const TwinMotors *motors, Error *error);
// Plays the queue up to a time, and does nothing if that is past. A drop, a jam or a missed sensor
// ends the motion, and is recorded as the motors' fault.
void playback_advance(TwinMotors *motors, int64_t time_ns);
// Moves the mechanics to the positions in the motors' `steps`.
void playback_apply_steps(TwinMotors *motors);
// Ends the group that is under way, with each motor on the nearest whole step.
void playback_halt(TwinMotors *motors);
