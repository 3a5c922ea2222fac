// The 4x4x4's first pruning table, `centres.table`, for stage 1 (phases 0 and 1).
//
// The goal is each pair of opposite colours gathered on an axis, with the wings' parity even. A row
// is where one pair's eight centres are, as a class under all 48 symmetries. A column is how the
// other two pairs divide the remaining sixteen slots, whichever pair is which, and the parity.
// Without the parity, a cube with solved centres and odd wings would have nothing to guide its
// search.
#pragma once

#include "solver/coordinates/node.h"
#include "solver/coordinates/symmetry_classes.h"

enum { CENTRE_ROWS = 15582, CENTRE_PARTITIONS = 6435, CENTRE_COLUMNS = 2 * CENTRE_PARTITIONS };

typedef struct {
    uint32_t first_pair[CENTRE_ROWS]; // the representative's eight slots, as bits
    uint8_t other_slots[CENTRE_ROWS][16]; // the remaining slots, in order
    SymCoordinate move_table[CENTRE_ROWS][MOVE_IMAGES];
    uint16_t partition_of[1 << 15]; // by which of fifteen slots differ from the sixteenth
    uint16_t partition_slots[CENTRE_PARTITIONS]; // the second pair among `other_slots`, as bits
    uint8_t move_conjugate[SYMMETRY_COUNT][MOVE_COUNT];
    Symmetry product[SYMMETRY_COUNT][SYMMETRY_COUNT]; // one symmetry, and then another
    Lanes source[MOVE_IMAGES + 1][SYMMETRY_COUNT]; // of each slot, after a move and a symmetry
    Lanes wing_target[MOVE_COUNT]; // where a move takes each wing slot
    // For a first move or none, a slot and an axis: the next moves that take its wing to a high
    // slot.
    MoveMask ends_high[MOVE_COUNT + 1][ORBIT_SLOTS_MAX][4];
    uint32_t high[AXIS_COUNT]; // the high wing slots for each choice of the x axis, as bits
    TableCell goal;
    uint32_t counts[DISTANCE_LEVELS];
    uint8_t distances[CENTRE_ROWS][PACKED_ROW_BYTES(CENTRE_COLUMNS)];
} CentreTable;

// Fills a zeroed CentreTable: the move tables, and then the distances. Returns false with the error
// set if it cannot.
bool centre_table_build(void *table, const Progress *progress, Error *error);
// Returns the table's coordinates as the builder takes them. The table must outlive the result.
CoordinateSpace centre_space(const CentreTable *table);
// Returns the node of a 4x4x4, complete but for its distance. The node's lanes are 0xff on the
// second pair's centres, seen through the node's symmetry. Its pieces are the slots of the two
// wings of edge e, in lanes e and 16 + e.
Node centre_node(const CentreTable *table, const Cube *cube);

// Returns the column for the wings' parity and the second pair's places among `other_slots`.
static inline uint16_t centre_column(const CentreTable *table, unsigned second_pair,
                                     unsigned parity)
{
    const unsigned differing = (second_pair ^ (0U - (second_pair >> 15 & 1))) & 0x7fff;
    return (uint16_t)(2 * table->partition_of[differing] + parity);
}

// Returns 1 if the move changes the wings' parity, which only a wide quarter turn does.
static inline unsigned centre_parity_change(int move)
{
    return (MOVES_WIDE & ~MOVES_HALF) >> move & 1;
}
