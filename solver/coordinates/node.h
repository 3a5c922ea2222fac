// A position in one stage's search.
#pragma once

#include "solver/coordinates/move_set.h"
#include "solver/tables/distances.h"

// One vector of slots or pieces.
typedef struct {
    uint8_t at[32];
} Lanes;

#define ENTRY_READ UINT32_MAX

typedef struct {
    Lanes lanes; // each stage says what it keeps here
    Lanes pieces; // that its table ignores, and its goal or the next phase needs
    Cell cell; // in the stage's large table
    Cell side; // in its small one, if it has one
    uint32_t entry; // the byte of the packed distances that is still to be read, or ENTRY_READ
    uint8_t symmetry; // from the cube's frame to the cell's
    uint8_t distance; // of `cell`; until its entry is read, the parent's
    uint8_t move; // that led here
    uint8_t parent; // its place in the batch before
} Node;

// `distances` is the stage's packed table.
static inline uint8_t node_distance(const Node *node, const uint8_t *distances)
{
    return node->entry == ENTRY_READ ? node->distance
                                     : (uint8_t)packed_distance(distances[node->entry],
                                                                node->cell.column, node->distance);
}
