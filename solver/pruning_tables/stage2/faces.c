// The builder of stage 2's pruning table of centres, and the coordinate of centres that are already
// on their axes.
#include "solver/pruning_tables/stage2/faces.h"

#include "solver/coordinates/wings.h"

#include <string.h>

static Face centre_colour(const Cube *cube, int slot)
{
    return cube->colour[orbit_of(4, ORBIT_CENTRES)->sticker[slot][0]];
}

unsigned faces_split(const Cube *cube, Axis axis)
{
    unsigned split = 0;
    for (int i = 0; i < 8; i++)
        split |= (unsigned)(face_side(centre_colour(cube, faces_first_slot(axis) + i)) > 0) << i;
    return split;
}

bool faces_adopt_axes(Cube *cube)
{
    for (int slot = 0; slot < ORBIT_SLOTS_MAX; slot++)
        if (face_axis(centre_colour(cube, slot)) != face_axis(centre_colour(cube, slot / 8 * 8)))
            return false;
    Symmetry rotation = 0;
    while (symmetry_move_face(rotation, centre_colour(cube, faces_first_slot(AXIS_X))) != FACE_R ||
           symmetry_move_face(rotation, centre_colour(cube, faces_first_slot(AXIS_Y))) != FACE_U)
        rotation++;
    uint8_t renamed[COLOUR_COUNT];
    for (Face colour = FACE_U; colour < FACE_COUNT; colour++)
        renamed[colour] = (uint8_t)symmetry_move_face(rotation, colour);
    cube_recolour(cube, renamed);
    return true;
}

static uint8_t split_after(const SlotMap *map, Axis axis, unsigned split)
{
    return (uint8_t)(slot_map_move_set(map, split << faces_first_slot(axis)) >>
                     faces_first_slot(axis));
}

int faces_reachable_splits(Axis axis, MoveMask moves, uint8_t splits[FACE_SPLITS])
{
    SlotMap maps[MOVE_COUNT];
    const int move_count = __builtin_popcount(moves);
    for (int i = 0; i < move_count; i++)
        maps[i] = slot_map_of_move(4, ORBIT_CENTRES, moves_pick(moves, i));
    splits[0] = 0x0f;
    int count = 1;
    for (int known = 0; known < count; known++)
        for (int i = 0; i < move_count; i++) {
            const uint8_t split = split_after(&maps[i], axis, splits[known]);
            if (!memchr(splits, split, (size_t)count))
                splits[count++] = split;
        }
    return count;
}

static TableCell cell_of_splits(const FaceTable *table, const unsigned split[AXIS_COUNT],
                                int parity)
{
    int index[AXIS_COUNT];
    for (int axis = 0; axis < AXIS_COUNT; axis++)
        index[axis] = table->split_of[axis][split[axis]] - 1;
    return (TableCell){(uint16_t)(index[AXIS_X] * FACE_SPLITS + index[AXIS_Y]),
                       (uint16_t)(2 * index[AXIS_Z] + parity)};
}

bool face_cell(const FaceTable *table, const Cube *cube, TableCell *cell)
{
    const unsigned split[] = {faces_split(cube, AXIS_X), faces_split(cube, AXIS_Y),
                              faces_split(cube, AXIS_Z)};
    if (!table->split_of[AXIS_X][split[AXIS_X]])
        return false;
    const Arrangement wings = pieces_read(cube, ORBIT_WINGS);
    const Arrangement corners = pieces_read(cube, ORBIT_CORNERS);
    *cell = cell_of_splits(table, split, wings_swap_parity(&wings, &corners));
    return true;
}

static void fill_moves(FaceTable *table)
{
    uint8_t splits[AXIS_COUNT][FACE_SPLITS] = {0};
    for (Axis axis = AXIS_X; axis < AXIS_COUNT; axis++)
        for (int i = faces_reachable_splits(axis, MOVES_PAIRING, splits[axis]); i > 0; i--)
            table->split_of[axis][splits[axis][i - 1]] = (uint8_t)i;
    for (MoveMask moves = MOVES_PAIRING; moves; moves &= moves - 1) {
        const int move = __builtin_ctz(moves);
        const SlotMap map = slot_map_of_move(4, ORBIT_CENTRES, move);
        for (int row = 0; row < FACE_ROWS; row++) {
            const int column = row % FACE_COLUMNS;
            const unsigned moved[] = {split_after(&map, AXIS_X, splits[AXIS_X][row / FACE_SPLITS]),
                                      split_after(&map, AXIS_Y, splits[AXIS_Y][row % FACE_SPLITS]),
                                      split_after(&map, AXIS_Z, splits[AXIS_Z][column / 2])};
            // A wide half turn makes an odd number of swaps of high wings, and an even of corners.
            const TableCell cell = cell_of_splits(table, moved, (column ^ MOVES_WIDE >> move) & 1);
            table->row_move_table[row][move] = cell.row;
            table->column_move_table[column][move] = (uint8_t)cell.column;
        }
    }
}

static void apply_move(const void *context, int row, int move, const uint16_t *columns, int count,
                       TableCell *to)
{
    const int picked = moves_pick(MOVES_PAIRING, move);
    for (int i = 0; i < count; i++)
        to[i] = face_cell_after(context, (TableCell){(uint16_t)row, columns[i]}, picked);
}

static PruningMasks useful_moves(const FaceTable *table, TableCell cell)
{
    PruningMasks useful = {0};
    for (MoveMask moves = MOVES_PAIRING; moves; moves &= moves - 1) {
        const int move = __builtin_ctz(moves);
        const TableCell next = face_cell_after(table, cell, move);
        const int change =
            table->distances[next.row][next.column] - table->distances[cell.row][cell.column];
        useful.nearer |= (MoveMask)(change < 0) << move;
        useful.no_farther |= (MoveMask)(change <= 0) << move;
    }
    return useful;
}

bool face_table_build(void *memory, const Progress *progress, Error *error)
{
    FaceTable *table = memory;
    fill_moves(table);
    TableCell goals[1 + AXIS_COUNT]; // solved, and turned by half about each axis
    for (int i = 0; i <= AXIS_COUNT; i++) {
        Cube cube = cube_solved(4);
        cube_rotate(&cube, i < AXIS_COUNT ? symmetry_about(face_on((Axis)i, 1), 2) : 0);
        face_cell(table, &cube, &goals[i]);
    }
    const CoordinateSpace space = {.rows = FACE_ROWS,
                                   .columns = FACE_COLUMNS,
                                   .moves = __builtin_popcount(MOVES_PAIRING),
                                   .context = table,
                                   .apply_move = apply_move,
                                   .goals = goals,
                                   .goal_count = 1 + AXIS_COUNT};
    if (!pruning_table_build(&space, PRUNING_EXACT, table->distances, table->counts, progress,
                             error))
        return false;
    for (uint16_t row = 0; row < FACE_ROWS; row++)
        for (uint16_t column = 0; column < FACE_COLUMNS; column++)
            table->moves[row][column] = useful_moves(table, (TableCell){row, column});
    return true;
}
