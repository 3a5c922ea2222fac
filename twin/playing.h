// Plays the motors' queue out on the mechanics. Call each with the motors' lock.
#pragma once

#include "twin/motors.h"

// `error` may be NULL.
bool playing_has_fault(const Motors *motors, Error *error);
void playing_until(Motors *motors, int64_t time_ns);
// Brings the mechanics to where the steps are.
void playing_rest(Motors *motors);
// Ends the motion where it is.
void playing_freeze(Motors *motors);
