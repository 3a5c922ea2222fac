// One line of a batch of states, as typed or as a spreadsheet saves it.
#pragma once

#include "app/commands/solving/position.h"

// Reads the line's state. It may be one cell among others, or have a comment after it.
bool batch_parse_line(const json_t *parameters, const char *line, Position *position, Error *error);
// Returns whether the line is blank, a comment, a Markdown fence or a spreadsheet's "sep=;".
bool batch_is_filler(const char *line);
// Returns whether the line names columns, of which one is "state".
bool batch_is_header(const char *line);
