// A Domino as its numbered pieces: the top row by row, then the bottom as it reads when the puzzle
// is turned over sideways. docs/guides/puzzles.md has the format.
#pragma once

#include "common/puzzle/domino/domino.h"

// Solved, a mirrored bottom has each number under its like and reads 3 2 1, and the other 1 2 3.
typedef enum { BOTTOM_MIRROR, BOTTOM_SAME } DominoBottom;

typedef struct {
    char text[sizeof "U1 " * DOMINO_SLOTS + 2 * sizeof "@270"];
} DominoText;

// 1 to 9.
int domino_number(int piece, DominoBottom bottom);
// Whether the text has as many numbers as a Domino has pieces.
bool domino_is_likely(const char *text);
// Checks that the position is legal.
bool domino_parse(const char *text, DominoBottom bottom, Domino *domino, Error *error);
DominoText domino_format(const Domino *domino, DominoBottom bottom);
