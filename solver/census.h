// A census of the 2x2x2 or the Domino (God's algorithm): how many positions are at each distance
// from solved.
#pragma once

#include "solver/tables.h"

typedef struct {
    uint32_t counts[DISTANCE_LEVELS][DISTANCE_LEVELS]; // by half turns, then by quarter turns
    int64_t metric_ns[METRIC_COUNT]; // how long each metric's search took
} DominoCensus;

// Counts the positions of a Domino without pictures, afresh and with no table file. `progress` may
// be NULL. Returns false if memory runs out or the thread is cancelled.
bool census_of_domino(DominoCensus *census, const Progress *progress, Error *error);
// Counts the positions of the 2x2x2, afresh and with no table file. Returns false if memory runs
// out or the thread is cancelled.
bool census_of_pocket(uint32_t counts[DISTANCE_LEVELS], Error *error);
