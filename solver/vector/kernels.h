// The search's inner loops. One source is compiled for each instruction set.
#pragma once

#include "solver/coordinates/centres.h"
#include "solver/coordinates/domino.h"
#include "solver/coordinates/faces.h"
#include "solver/coordinates/orientation.h"
#include "solver/coordinates/pairing.h"

// An expansion makes the children of a node for the given moves, prefetches their table entries,
// and then keeps, in order, those whose distance is below `remaining`. It returns how many.
// `children` needs room for MOVE_COUNT + 1.
typedef struct {
    const char *name;
    int (*expand_centres)(const CentreTable *table, const Node *node, MoveMask moves, int remaining,
                          Node *children);
    // The lanes are the partners, and `side` is the cell of the faces.
    int (*expand_pairing)(const PairingTable *table, const FaceTable *faces, const Node *node,
                          MoveMask moves, int remaining, Node *children);
    int (*expand_orientation)(const OrientationTable *table, const Node *node, MoveMask moves,
                              int remaining, Node *children);
    // For each axis, the moves that leave one wing of every edge high when they follow the path.
    void (*separating_moves)(const CentreTable *table, const Lanes *wing_slots, const uint8_t *path,
                             int length, MoveMask moves[AXIS_COUNT]);
    // The path must solve phase 4.
    DominoState (*domino_after)(const DominoTable *table, const Lanes *pieces, const uint8_t *path,
                                int length);
    // Maps cells of a row, given its least arrangement and whether that one is odd.
    void (*map_pairings)(const PairingTable *table, const uint8_t least[16], bool odd,
                         const PairingMap *map, const uint16_t *columns, int count, Cell *to);
} Kernels;

enum { KERNELS_MAX = 3 };

// Those that this processor can run, from the portable ones to the fastest. Returns how many.
int kernels_available(const Kernels *kernels[KERNELS_MAX]);
const Kernels *kernels_fastest(void);
