// Plays the motors' queue out on the mechanics. Call each with the motors' lock.
#pragma once

#include "twin/motors/twin_motors.h"

// `error` may be NULL.
bool playing_has_fault(const TwinMotors *motors, Error *error);
void playing_until(TwinMotors *motors, int64_t time_ns);
// Brings the mechanics to where the steps are.
void playing_rest(TwinMotors *motors);
// Ends the motion where it is.
void playing_freeze(TwinMotors *motors);
