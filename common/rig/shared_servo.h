// One servo that is two slides, as on a CUBOTino: from its rest, which is depth 0 of both, it
// lowers the cover one way and lifts the flipper the other.
#pragma once

#include "common/rig/rig.h"

enum { NO_JOINT = -1 };

// The other joint on the same servo, or NO_JOINT.
int shared_servo_partner(const Wiring *wiring, int joint);
// Whether the pulse is past the rest, on the partner's side. False for a motor of its own.
bool shared_servo_is_past_rest(const RigMotor *motor, int32_t pulse_us);
// Fails unless the two have one rest, and their stops on either side of it.
bool shared_servo_check_stops(const Wiring *wiring, Error *error);
