// A Domino as its numbered pieces: the top row by row, then the bottom as it reads when the puzzle
// is turned over sideways. docs/guides/puzzles.md has the format.
#pragma once

#include "common/puzzle/domino/domino.h"

// How the bottom is numbered. When solved, a mirrored bottom has each number under the same one of
// the top, and reads 3 2 1. The other kind reads 1 2 3.
typedef enum { BOTTOM_MIRROR, BOTTOM_SAME } DominoBottom;

typedef struct {
    char text[sizeof "U1 " * DOMINO_SLOTS + 2 * sizeof "@270"];
} DominoText;

// Returns the number that is printed on a piece, from 1 to 9.
int domino_number(int piece, DominoBottom bottom);
// Returns whether the text has as many numbers as a Domino has pieces.
bool domino_is_likely(const char *text);
// Reads a Domino. Fails, naming the pieces concerned, unless the position is legal.
bool domino_parse(const char *text, DominoBottom bottom, Domino *domino, Error *error);
// Returns the Domino as text that domino_parse reads.
DominoText domino_format(const Domino *domino, DominoBottom bottom);
