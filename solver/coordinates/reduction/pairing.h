// Phases 2 and 3, the wings: which low wing each high one is to be paired with.
// A row is the partners of the four edges along x, under the 8 symmetries that keep those edges
// and the high slots. A column is the order of the other eight, whose parity follows.
#pragma once

#include "solver/coordinates/node.h"
#include "solver/coordinates/reduction/wings.h"
#include "solver/tables/classes.h"

enum {
    PAIRING_ROWS = 1538,
    PAIRING_COLUMNS = 20160,
    PAIRING_SYMMETRIES = 8,
    PAIRING_HEADS = 12 * 12 * 12 * 12,
};

// partner'[e] = rename[partner[source[e]]]
typedef struct {
    uint8_t source[16];
    uint8_t rename[16];
} PairingMap;

typedef struct {
    PairingMap moves[MOVE_COUNT];
    PairingMap symmetries[PAIRING_SYMMETRIES];
    Symmetry cube_symmetries[PAIRING_SYMMETRIES];
    Cell goal;
    ClassEntry classes[PAIRING_HEADS]; // by the first four partners as digits
    uint32_t heads[PAIRING_ROWS];
    uint8_t even_orders[PAIRING_COLUMNS][8];
    uint32_t counts[DISTANCE_LEVELS];
    uint8_t distances[PAIRING_ROWS][PACKED_ROW_BYTES(PAIRING_COLUMNS)];
} PairingTable;

bool pairing_table_build(void *table, const Progress *progress, Error *error);
DistanceSpace pairing_space(const PairingTable *table);
// Its lanes, which are the partners, its cell and its symmetry.
Node pairing_node(const PairingTable *table, const uint8_t partner[EDGE_COUNT]);
// The same node through another symmetry that takes it to its row.
Node pairing_node_under(const PairingTable *table, const Node *node, uint8_t symmetry);
