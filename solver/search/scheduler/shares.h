// The stages' shares of a search's nodes.
//
// A search that knows when it will end gives nearly everything to each stage in turn. The later
// stages then spend little on candidates that better ones are about to replace. A search that keeps
// running gives each stage a fixed share.
#pragma once

#include "solver/search.h"

// Counts nodes that a stage has searched, and charges the stage for them by its present share. The
// stage that has been charged least is the next to search. Call it with the lock.
void shares_charge(Search *search, StageKind stage, int64_t nodes);
