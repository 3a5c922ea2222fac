// Finds the moves in text that was pasted from a timer, a solver, a viewer or a forum.
#pragma once

#include "common/puzzle/text/names.h"

typedef struct {
    char *moves; // in ASCII where it has a look-alike, with spaces in place of all that is no move
    Puzzle puzzle; // that a label or a link names
    bool is_link;
} PastedMoves;

// Finds the moves in the text, and any puzzle that it names. On success the caller frees
// `pasted->moves`.
bool pasted_read(const char *text, PastedMoves *pasted, Error *error);
