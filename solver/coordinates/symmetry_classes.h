// Symmetry reduction: sorts the values of a coordinate into symmetry classes.
//
// If a symmetry keeps the goal and the set of moves, a position and its image are equally far from
// the goal. So a pruning table needs one row for each class, and not one for each value.
#pragma once

#include "common/base/error.h"

#include <stdint.h>

// A value of a coordinate, given as its class and a symmetry.
typedef struct {
    uint16_t row; // the class
    uint8_t symmetry; // takes the value to the class's representative
    uint8_t known; // 0 for a value that is not valid
} SymCoordinate;

// A coordinate, and a group of symmetries that acts on it.
typedef struct {
    uint32_t values;
    int symmetries; // number 0 is the identity
    int classes; // how many there must be
    const void *context;
    bool (*is_valid)(uint32_t value); // NULL if all values are
    uint32_t (*image)(const void *context, uint32_t value, int symmetry);
    int (*inverse)(const void *context, int symmetry);
} SymmetrySpace;

// Fills `entries`, which starts zeroed, with each value's class, and `representatives` with each
// class's smallest value. Returns false unless there are exactly `space->classes` classes.
bool symmetry_classes_build(const SymmetrySpace *space, SymCoordinate *entries,
                            uint32_t *representatives, Error *error);
