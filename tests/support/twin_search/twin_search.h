// A brute-force reference for the planner's tests: the quickest way to make a few moves, found by
// trying every group on the twin's mechanics. It knows the rig's times, and nothing of the planner
// or of the mechanisms' rules.
#pragma once

#include "common/puzzle/moves.h"
#include "common/rig/rig.h"

enum { TWIN_SEARCH_TURNS = 3 };

typedef struct TwinSearch TwinSearch;

// Returns a search that has found every pose of the rig, and every group from each. The rig must
// outlive it. The caller frees it with twin_search_free.
TwinSearch *twin_search_new(const Rig *rig);
// Frees a search.
void twin_search_free(TwinSearch *search);
// Returns the least time from the starting pose to the end of the last turn, without its settling.
// Each turn must be of an outer block.
int twin_search_ms(TwinSearch *search, const Turn turns[TWIN_SEARCH_TURNS]);
