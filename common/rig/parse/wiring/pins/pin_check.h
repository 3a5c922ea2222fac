// The check of a rig's pins.
#pragma once

#include "common/rig/wiring.h"

// Fails if a device has no such pin, drives too many motors, or has a pin or a PWM channel that is
// used twice.
bool pin_check_wiring(const Wiring *wiring, Error *error);
