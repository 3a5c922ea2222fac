// Fills in a stepper's pins from its socket on a shield.
#pragma once

#include "common/rig/keys/drafts.h"

// Gives a stepper on a board with a shield those of its socket's pins that its section leaves out.
// The wiring has the motors before this joint. Fails if the motor names a socket that is not there.
bool shield_pins_fill(MotorDraft *draft, const Wiring *wiring, int joint, Error *error);
// Returns whether any board of the wiring has a shield.
bool shield_pins_are_offered(const Wiring *wiring);
