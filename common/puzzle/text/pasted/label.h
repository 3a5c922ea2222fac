// A label at the start of a line of moves or stickers, such as "Scramble 2:" or "4x4x4:".
#pragma once

#include "common/puzzle/text/names.h"

#include <stddef.h>

typedef struct {
    size_t size; // in bytes, with its colon; 0 if the line has no label
    Puzzle puzzle; // that it names
    bool is_other_puzzle; // it names one that fourfold does not know, such as 5x5x5
    bool is_whole; // it begins a whole scramble or solution, not one step
} Label;

// Returns the label that the line begins with. Words that could be moves are never a label.
Label label_read(const char *line);
