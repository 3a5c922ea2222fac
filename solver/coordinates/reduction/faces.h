// Phases 2 and 3, the centres: on each axis, which four of the eight have the R, U or F colour,
// and whether two edges would end up swapped. A row is x and y; a column is z and that parity.
#pragma once

#include "solver/coordinates/node.h"
#include "solver/signposts/bearings.h"

enum {
    FACE_SPLITS = 70,
    FACE_X_SPLITS = 12, // all that half turns can reach
    FACE_ROWS = FACE_X_SPLITS * FACE_SPLITS,
    FACE_COLUMNS = 2 * FACE_SPLITS,
};

typedef struct {
    uint8_t split_of[AXIS_COUNT][256]; // from 1; 0 if it cannot be solved
    uint16_t moved_row[FACE_ROWS][MOVE_COUNT];
    uint8_t moved_column[FACE_COLUMNS][MOVE_COUNT];
    uint32_t counts[DISTANCE_LEVELS];
    uint8_t distances[FACE_ROWS][FACE_COLUMNS];
    Bearings moves[FACE_ROWS][FACE_COLUMNS];
} FaceTable;

bool face_table_build(void *table, const Progress *progress, Error *error);
// The cube's centres must be on their own axes. False if phases 2 and 3 cannot solve them.
bool face_cell(const FaceTable *table, const Cube *cube, Cell *cell);

// Renames the colours, as a rotation would, so that centres gathered on axes are on their own.
// False if they are not gathered.
bool faces_adopt_axes(Cube *cube);
// Which of an axis's eight centres have its R, U or F colour.
unsigned faces_split(const Cube *cube, Axis axis);
// Lists the splits that these moves make of a solved cube, and returns how many.
int faces_reachable_splits(Axis axis, MoveMask moves, uint8_t splits[FACE_SPLITS]);

// Centre slots run U, D, F, B, R, L.
static inline int faces_first_slot(Axis axis)
{
    return 8 * (((int)axis + 2) % AXIS_COUNT);
}

static inline Cell face_cell_after(const FaceTable *table, Cell cell, int move)
{
    return (Cell){table->moved_row[cell.row][move], table->moved_column[cell.column][move]};
}
