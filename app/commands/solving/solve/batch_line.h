// One line of a batch of states, as typed or as a spreadsheet saves it.
#pragma once

#include "app/commands/solving/solve/solutions.h"

// Reads the line's state, and gives it the request's target. The state may be one cell among
// others, or have a comment after it.
bool batch_parse_line(const SolveRequest *request, const char *line, Position *position,
                      Error *error);
// Returns whether the line is blank, a comment, a Markdown fence or a spreadsheet's "sep=;".
bool batch_is_filler(const char *line);
// Returns whether the line names columns, of which one is "state".
bool batch_is_header(const char *line);
