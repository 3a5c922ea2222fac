// Phases 0 and 1: each pair of opposite colours gathered on an axis, and the wings' parity even.
// A row is where one pair's eight centres are, under all 48 symmetries. A column is how the other
// two pairs share the remaining sixteen slots, whichever is which, and the parity.
#pragma once

#include "solver/coordinates/node.h"
#include "solver/tables/classes.h"

enum { CENTRE_ROWS = 15582, CENTRE_SHARES = 6435, CENTRE_COLUMNS = 2 * CENTRE_SHARES };

typedef struct {
    uint32_t first_pair[CENTRE_ROWS]; // slots, as bits
    uint8_t other_slots[CENTRE_ROWS][16];
    ClassEntry moved[CENTRE_ROWS][MOVE_IMAGES];
    uint16_t share_of[1 << 15]; // by which of fifteen slots differ from the sixteenth
    uint16_t share_slots[CENTRE_SHARES];
    uint8_t move_under[SYMMETRY_COUNT][MOVE_COUNT];
    Symmetry then[SYMMETRY_COUNT][SYMMETRY_COUNT];
    Lanes source[MOVE_IMAGES + 1][SYMMETRY_COUNT]; // of each slot, after a move and a symmetry
    Lanes wing_target[MOVE_COUNT];
    // For a first move or none, a slot and an axis: the next moves that take its wing to a high
    // slot.
    MoveMask ends_high[MOVE_COUNT + 1][ORBIT_SLOTS_MAX][4];
    uint32_t high[AXIS_COUNT]; // wing slots, as bits
    Cell goal;
    uint32_t counts[DISTANCE_LEVELS];
    uint8_t distances[CENTRE_ROWS][PACKED_ROW_BYTES(CENTRE_COLUMNS)];
} CentreTable;

bool centre_table_build(void *table, const Progress *progress, Error *error);
DistanceSpace centre_space(const CentreTable *table);
// All but the distance. The lanes are 0xff on the second pair's centres, in the cell's frame. The
// pieces are the slots of the two wings of edge e, in lanes e and 16 + e.
Node centre_node(const CentreTable *table, const Cube *cube);

static inline uint16_t centre_column(const CentreTable *table, unsigned second_pair,
                                     unsigned parity)
{
    const unsigned differing = (second_pair ^ (0U - (second_pair >> 15 & 1))) & 0x7fff;
    return (uint16_t)(2 * table->share_of[differing] + parity);
}

// Only a wide quarter turn changes the wings' parity.
static inline unsigned centre_parity_change(int move)
{
    return (MOVES_WIDE & ~MOVES_HALF) >> move & 1;
}
