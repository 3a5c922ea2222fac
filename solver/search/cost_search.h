// The search of stage 3 with cost tables: IDA* in which a candidate's depth is a cost.
//
// One iteration lists all solutions of phase 4 that cost exactly the depth, so it goes far along
// cheap moves and not far along dear ones. Phase 5 is then a lookup.
#pragma once

#include "solver/search/ida_star.h"

// Returns the depth of the first iteration for a root of stage 3 that has this axis rotation.
int cost_search_first_depth(const CostTables *cost_tables, const Node *root, int axis_rotation);
// Continues the candidate's present iteration for about this many nodes. Raises the candidate's
// depth if the iteration ends. The search's costs must have cost tables.
void cost_search_run(IdaSearch *ida, int64_t nodes);
