// A position in one stage's search.
#pragma once

#include "solver/coordinates/move_set.h"
#include "solver/tables/distances.h"

// One vector of slots or pieces.
typedef struct {
    uint8_t at[32];
} Lanes;

typedef struct {
    Lanes lanes; // each stage says what it keeps here
    Cell cell; // in the stage's large table
    Cell side; // in its small one, if it has one
    uint8_t symmetry; // from the cube's frame to the cell's
    uint8_t distance; // of `cell`
    uint8_t move; // that led here
} Node;
