// The puzzles, and what they are called.
#pragma once

#include "common/base/error.h"

// A cube's value is its size.
typedef enum { PUZZLE_UNSAID, PUZZLE_DOMINO, PUZZLE_2X2X2, PUZZLE_3X3X3, PUZZLE_4X4X4 } Puzzle;

// Returns the puzzle's name, such as "3x3x3", or "" for PUZZLE_UNSAID.
const char *puzzle_name(Puzzle puzzle);
// Returns the puzzle of that name, or PUZZLE_UNSAID. It also takes 3x3, 333 and 3, in either case.
Puzzle puzzle_from_name(const char *name);
