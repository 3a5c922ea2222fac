// Moves as text: read as people paste them, and printed as R R' R2 Rw 3Rw 2R x y z.
#pragma once

#include "common/base/error.h"
#include "common/puzzle/moves.h"
#include "common/puzzle/text/names.h"

enum { NOTATION_BYTES_MAX = 65536, NOTATION_NESTING_MAX = 16 };

// What a bare lower-case face letter means.
typedef enum { LOWERCASE_UNSAID, LOWERCASE_WIDE, LOWERCASE_SLICE, LOWERCASE_FACE } Lowercase;

// Reads moves for a cube of that size. `size` may be PUZZLE_DOMINO, whose side turns are halves and
// are written R, M, r and x. An error quotes the word that is refused.
bool notation_parse(const char *text, int size, Lowercase lowercase, Moves *moves, Error *error);
// Returns the puzzle that a label or a link names for these moves, or PUZZLE_UNSAID.
Puzzle notation_puzzle(const char *text);
// Returns the turns as text, which the caller frees, or NULL. `size` may be PUZZLE_DOMINO.
char *notation_format(const Turn *turns, int count, int size, Error *error);
