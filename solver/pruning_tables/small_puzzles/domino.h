// The pruning tables of the Domino, which hold every position: one for each metric, with pictures
// (`pictures-*.table`) and without (`domino-*.table`).
//
// A row is the permutation of the corners, with the spins of a picture Domino's centres, as a class
// under 64 symmetries: the 16 that keep the y axis, times the 4 ways to hold the puzzle. A column
// is the permutation of the edges.
#pragma once

#include "common/puzzle/domino/domino.h"
#include "solver/coordinates/node.h"

enum {
    DOMINO_ORBIT_SIZE = 8, // how many corners there are, and how many edges
    DOMINO_COLUMNS = 40320,
    DOMINO_PLAIN_ROWS = 796,
    DOMINO_PICTURE_ROWS = 5412,
    DOMINO_SYMMETRIES = 64,
    DOMINO_HOLDS = 4,
};

// An upright Domino, with its corners and its edges each numbered from 0.
typedef struct {
    uint8_t permutation[2][DOMINO_ORBIT_SIZE]; // of the corners, and of the edges
    uint8_t spin[2]; // of each layer's centre, in quarter turns
} DominoPieces;

// What a move or a symmetry does to the pieces.
typedef struct {
    uint8_t place[2][DOMINO_ORBIT_SIZE]; // where the piece in each slot goes
    uint8_t name[2][DOMINO_ORBIT_SIZE]; // what each piece is called afterwards
    uint8_t spin[2][4]; // by layer and the spin before
    bool swaps_layers;
} DominoMap;

typedef struct {
    bool has_pictures;
    MoveMask moves;
    DominoMap under[DOMINO_SYMMETRIES]; // each symmetry
    DominoMap after[MOVE_COUNT]; // each move
    uint32_t representatives[DOMINO_PICTURE_ROWS]; // of the rows, in rising order
    uint8_t distances[]; // packed; the goal is the first cell
} DominoTable;

#define DOMINO_TABLE_BYTES(rows)                                                                   \
    (sizeof(DominoTable) + (size_t)(rows)*PACKED_ROW_BYTES(DOMINO_COLUMNS))

typedef struct {
    Metric metric;
    bool has_pictures;
} DominoKind;

// Fills a zeroed DominoTable for `kind`, which is a DominoKind. Returns false with the error set if
// it cannot.
bool domino_table_build(void *table, const void *kind, const Progress *progress, Error *error);
// Returns the pieces of a Domino, once it has been turned upright.
DominoPieces domino_read_pieces(const Domino *domino);
// Returns the pieces after a move or a symmetry.
DominoPieces domino_pieces_after(const DominoPieces *pieces, const DominoMap *map);
// Returns the table's cell for these pieces.
TableCell domino_cell(const DominoTable *table, const DominoPieces *pieces);

// Computes the exact distances of a Domino without pictures, one byte for each cell. Writes to
// `weights` how many positions a cell of each row stands for. Returns false with the error set if
// it cannot.
bool domino_measure_all(Metric metric, uint8_t *distances, uint8_t weights[DOMINO_PLAIN_ROWS],
                        const Progress *progress, Error *error);
