// Measures how closely `revenger` on three simulated boards keeps to its plan.
#pragma once

#include "tests/support/sim_boards.h"

// All times are simulated.
typedef struct {
    double planned_ms, real_ms; // from the first motion's start to the last one's end
    int handovers; // in which an arm lets go just after an arm on another board has gripped
    double confirming_ms; // by which those were put off, in all
} BoardTiming;

// Solves a cube that is so many random turns from solved. Any failure, a jam or a lost step fails
// the test.
BoardTiming board_timing_measure(int turn_count, bool overlaps, UsbAdapter adapter, uint64_t seed);
// Returns by how many percent the motion was slower than its plan, beyond the confirmations.
double board_timing_lost_percent(const BoardTiming *timing);
