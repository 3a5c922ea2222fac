// The cycle structure of a sequence of moves: what it does to the pieces of a puzzle.
#pragma once

#include "common/puzzle/moves.h"
#include "common/puzzle/text/names.h"

enum { CYCLE_PLACES_MAX = 56 };

// The name of a slot, such as UFR.
typedef struct {
    char text[4];
} PlaceName;

// A cycle of pieces. Each piece goes to the next place, and the last to the first.
typedef struct {
    const char *kind; // corners, edges or centres
    int first, count; // among the places
    int degrees; // by which a piece has turned clockwise when it is back
} Cycle;

typedef struct {
    int order; // repeats until every piece is back, and turned as it was
    int solved_after; // repeats until a solved puzzle looks solved again, held any way
    int cycle_count;
    Cycle cycles[CYCLE_PLACES_MAX];
    PlaceName places[CYCLE_PLACES_MAX];
} Cycles;

// Writes the cycles and the order of a sequence of turns. The turning of a centre counts only on a
// Domino that has pictures.
void cycles_find(Puzzle puzzle, bool has_pictures, const Turn *turns, int count, Cycles *cycles);
