// A node of the search tree: one position, as the coordinates of one stage.
//
// A coordinate numbers one aspect of a cube, such as the twists of its corners, and ignores the
// rest. What a move does to the number depends on the number alone, so a move table can hold the
// result, and the search never has to turn a whole cube.
#pragma once

#include "solver/coordinates/slots.h"
#include "solver/pruning_tables/pruning_table.h"

// The bytes of one SIMD vector. Each lane holds a slot or a piece.
typedef struct {
    uint8_t at[32];
} Lanes;

// The `entry` of a node whose distance is known.
#define ENTRY_READ UINT32_MAX

typedef struct {
    Lanes lanes; // what the stage needs to compute its coordinates; see its pruning table's header
    Lanes pieces; // those that the pruning table ignores, but the goal or the next phase needs
    TableCell cell; // in the stage's main pruning table
    TableCell second_cell; // in the stage's second pruning table, if it has one
    uint32_t entry; // the byte of the main pruning table that is still to be read, or ENTRY_READ
    uint8_t symmetry; // takes the cube to the position that `cell` stands for
    uint8_t distance; // from `cell` to the goal; until the entry is read, the parent's distance
    uint8_t move; // the move that led here
    uint8_t parent; // the parent's index in the previous batch of nodes
} Node;

// Returns the node's distance, from the stage's packed pruning table if it has not been read yet.
static inline uint8_t node_distance(const Node *node, const uint8_t *distances)
{
    return node->entry == ENTRY_READ ? node->distance
                                     : (uint8_t)packed_distance(distances[node->entry],
                                                                node->cell.column, node->distance);
}
