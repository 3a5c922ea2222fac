// One servo that drives two slides, as on a CUBOTino. From its resting position, which is depth 0
// of both, it lowers the cover one way and lifts the flipper the other way.
#pragma once

#include "common/rig/wiring.h"

enum { NO_JOINT = -1 };

// Returns the other joint on the same servo, or NO_JOINT.
int shared_servo_partner(const Wiring *wiring, int joint);
// Returns whether the pulse is past the resting position, on the other joint's side. Returns false
// for a motor that is not shared.
bool shared_servo_is_past_rest(const RigMotor *motor, int32_t pulse_us);
// Fails unless the two joints have one resting position, with their depth 1 on either side of it. A
// rig without a shared servo passes.
bool shared_servo_check_stops(const Wiring *wiring, Error *error);
