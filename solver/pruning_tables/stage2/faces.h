// The pruning table of the centres in stage 2 (phases 2 and 3), `faces.table`.
//
// Stage 1 has put the centres on their axes, and stage 2 must bring them to their faces. The split
// of an axis is which four of its eight centres have the R, U or F colour. A row is the splits of x
// and y. A column is the split of z, and whether two edges would end up swapped. The table is small
// enough to hold exact distances, and the move masks of every cell.
#pragma once

#include "solver/coordinates/node.h"
#include "solver/move_pruning/move_masks.h"

enum {
    FACE_SPLITS = 70,
    FACE_X_SPLITS = 12, // all that half turns can reach
    FACE_ROWS = FACE_X_SPLITS * FACE_SPLITS,
    FACE_COLUMNS = 2 * FACE_SPLITS,
};

typedef struct {
    uint8_t split_of[AXIS_COUNT][256]; // a split's index plus 1, or 0 if it cannot be solved
    uint16_t row_move_table[FACE_ROWS][MOVE_COUNT];
    uint8_t column_move_table[FACE_COLUMNS][MOVE_COUNT];
    uint32_t counts[DISTANCE_LEVELS];
    uint8_t distances[FACE_ROWS][FACE_COLUMNS];
    PruningMasks moves[FACE_ROWS][FACE_COLUMNS];
} FaceTable;

// Fills a zeroed FaceTable. Returns false with the error set if it cannot.
bool face_table_build(void *table, const Progress *progress, Error *error);
// Writes the cell of a cube whose centres are on their own axes. Returns false if phases 2 and 3
// cannot solve those centres.
bool face_cell(const FaceTable *table, const Cube *cube, TableCell *cell);

// Renames the colours, as a rotation would, so that centres which are gathered on axes are on their
// own axes. Returns false if the centres are not gathered.
bool faces_adopt_axes(Cube *cube);
// Returns, as bits, which of an axis's eight centres have its R, U or F colour.
unsigned faces_split(const Cube *cube, Axis axis);
// Lists the splits that these moves make of a solved cube, and returns how many.
int faces_reachable_splits(Axis axis, MoveMask moves, uint8_t splits[FACE_SPLITS]);

// Returns the first of an axis's eight centre slots. The slots run U, D, F, B, R, L.
static inline int faces_first_slot(Axis axis)
{
    return 8 * (((int)axis + 2) % AXIS_COUNT);
}

// Returns the cell to which a move of MOVES_PAIRING takes `cell`.
static inline TableCell face_cell_after(const FaceTable *table, TableCell cell, int move)
{
    return (TableCell){table->row_move_table[cell.row][move],
                       table->column_move_table[cell.column][move]};
}
