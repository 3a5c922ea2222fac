// How every driver brakes at a stop.
//
// The segments that have not begun are dropped. Those under way go on, but on a clock that slows to
// a halt. So the joints stay together on the path that the interlock has checked, and each stepper
// keeps its count of steps.
//
// At a time t after the stop, the clock's rate is 1 - (t/T)^2, where T is the rig's braking time.
// That falls gently at first, when a motor in its last ramp has little torque to spare.
//
// A board can follow this with additions. It cuts T into 256 slices, and slice k has the rate
// (65536 - k * (k + 1)) / 65536, which is 2k/65536 less than the slice before.
#pragma once

#include "common/rig/wiring.h"
#include "motion/timeline/segment.h"

// Braking asks a stepper for at most this many times the acceleration in its rig file.
static const double BRAKING_PEAK_SHARE = 1.13;

// One stop.
typedef struct {
    int64_t start_ns; // on the shared clock
    int64_t duration_ns; // from braking_duration_ns; 0 halts at once
} Braking;

// Returns the rig's braking time: twice the longest ramp of any of its steppers, in whole
// milliseconds. That is 0 if no stepper has ramps. A wrist's move is taken to be at most one turn,
// or else no faster than the quickest move of one turn.
int64_t braking_duration_ns(const Wiring *wiring);
// Returns what the slowing clock shows at a time on the shared clock. The two agree until the stop.
// The slowing clock halts two thirds of the braking time after the stop.
int64_t braking_clock_ns(const Braking *braking, int64_t time_ns);
// Returns whether the stop drops the segment, because that has not begun.
bool braking_drops(const Braking *braking, const Segment *segment);
// Returns where a segment has its joint at any time on the shared clock, given the stop.
double braking_steps_at(const Braking *braking, const Segment *segment, int64_t time_ns);
