// Cost models and small cost tables, which take a moment to build.
#pragma once

#include "solver/cost_tables/cost_tables.h"

// Returns the model of a robot that turns opposite faces at once. Face number `slow_face` takes
// `slow_times` as long, and with 0 times it is missing.
AxialCosts costs_of_faces(int quarter, int half, Face slow_face, int slow_times);
// Returns cost tables with maps of this many buckets, which the caller frees.
CostTables *small_cost_tables(AxialCosts costs, uint32_t phase4_buckets, uint32_t phase5_buckets);
