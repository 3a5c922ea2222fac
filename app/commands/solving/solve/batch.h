// Solving many states in one request. Each answer goes out as a `result` event.
#pragma once

#include "app/commands/solving/solve/solutions.h"

// Checks every line of the request's `batch` or `states`, and then solves them in order.
bool batch_solve(SolveRequest *request, Error *error);
// Answers each line as it comes, and a bad one with an error of its own. Fails at the end if any
// line was bad, and at once if the fault is not the line's.
bool batch_stream(SolveRequest *request, Error *error);
