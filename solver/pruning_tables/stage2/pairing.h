// The pruning table of the wings in stage 2 (phases 2 and 3), `pairing.table`, and its coordinate.
//
// Once the wings are separated, each edge's high wing has its mate in the low slot of some edge,
// called the partner. The partners are a permutation of twelve, which is the identity when all
// edges are paired. Its head is the partners of the four edges along x, and its tail is the other
// eight. A row is the head, as a class under the 8 symmetries that keep those edges and the high
// slots. A column is the tail's rank, halved because the whole permutation is even.
#pragma once

#include "solver/coordinates/node.h"
#include "solver/coordinates/symmetry_classes.h"
#include "solver/coordinates/wings.h"

enum {
    PAIRING_ROWS = 1538,
    PAIRING_COLUMNS = 20160,
    PAIRING_SYMMETRIES = 8,
    PAIRING_HEADS = 12 * 12 * 12 * 12,
};

// What a move or a symmetry does to the partners: partner'[e] = rename[partner[source[e]]].
typedef struct {
    uint8_t source[16];
    uint8_t rename[16];
} PairingMap;

typedef struct {
    PairingMap moves[MOVE_COUNT];
    PairingMap symmetries[PAIRING_SYMMETRIES];
    Symmetry cube_symmetries[PAIRING_SYMMETRIES];
    TableCell goal;
    SymCoordinate classes[PAIRING_HEADS]; // by the first four partners as digits
    uint32_t heads[PAIRING_ROWS]; // each row's representative
    uint8_t even_permutations[PAIRING_COLUMNS][8];
    uint32_t counts[DISTANCE_LEVELS];
    uint8_t distances[PAIRING_ROWS][PACKED_ROW_BYTES(PAIRING_COLUMNS)];
} PairingTable;

// Fills all of a zeroed table but its distances and their counts, which pairing_table_build adds.
// Returns false with the error set if it cannot.
bool pairing_fill_coordinate(PairingTable *table, Error *error);
// Writes the least permutation of partners that has the row's head.
void pairing_least_in_row(const PairingTable *table, int row, uint8_t partner[EDGE_COUNT]);
// Returns whether the symmetry takes the row's representative to itself.
bool pairing_symmetry_keeps_row(const PairingTable *table, int symmetry, int row);
// Returns a node with its cell and its symmetry set, and the partners in its lanes.
Node pairing_node(const PairingTable *table, const uint8_t partner[EDGE_COUNT]);
// Returns `node` as seen through another symmetry that takes it to the same row.
Node pairing_node_under(const PairingTable *table, const Node *node, uint8_t symmetry);
