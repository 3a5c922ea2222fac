// The arithmetic that spares a board from multiplying: a segment's speed in each slice.
#pragma once

#include "motion/firmware/protocol.h"

// Returns the profile that makes this many steps in a segment with this duration and ramp. Its
// first slice begins `delay` after the segment's start. All three are in ticks.
SpeedProfile profile_fit(int steps, double duration, double ramp, double delay);
// Returns how many ticks a board takes to run the profile.
uint32_t profile_ticks(const SpeedProfile *profile);
