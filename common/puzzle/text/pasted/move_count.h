// The count that a solver prints after its moves: (18f), (20f*, 26q), (7), [12 HTM] or 21 moves.
#pragma once

#include "common/puzzle/moves.h"

#include <stdbool.h>
#include <stddef.h>

enum { MOVE_COUNT_NUMBERS_MAX = 4 };

typedef struct {
    size_t size; // of its text
    int count;
    int numbers[MOVE_COUNT_NUMBERS_MAX]; // one for each metric
    bool could_be_a_move; // as (2F) and a bare 2f could
} MoveCount;

// Returns whether the text begins with a count, and fills `count` if it does.
bool move_count_read(const char *text, int size, MoveCount *count);
// Returns whether the turns are that many in one of the usual metrics.
bool move_count_fits(int number, const Turn *turns, int count, int size);
