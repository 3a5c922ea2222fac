// The builder of the 2x2x2's pruning table, and that puzzle's coordinates.
#include "solver/pruning_tables/small_puzzles/pocket.h"

#include "common/puzzle/permutation.h"

enum { CORNERS = 8, MOVING = CORNERS - 1 };

// Returns the slot of the corner that is held still.
static int still_slot(void)
{
    const Orbit *orbit = orbit_of(2, ORBIT_CORNERS);
    const int sticker = sticker_at(2, (Point){{-1, -2, -1}});
    int slot = 0;
    while (orbit->sticker[slot][0] != sticker)
        slot++;
    return slot;
}

static int moving_slot(int index, int still)
{
    return index + (index >= still);
}

static TableCell cell_of(const Arrangement *corners, int still)
{
    uint8_t permutation[MOVING];
    int twists = 0;
    for (int i = 0; i < MOVING; i++) {
        permutation[i] = corners->piece[moving_slot(i, still)];
        twists = i + 1 < MOVING ? 3 * twists + corners->twist[moving_slot(i, still)] : twists;
    }
    return (TableCell){(uint16_t)permutation_rank(permutation, MOVING), (uint16_t)twists};
}

static TableCell cell_after(TableCell cell, const SlotMap *map, int still)
{
    uint8_t permutation[MOVING];
    permutation_unrank(cell.row, permutation, MOVING);
    int twist[MOVING] = {0};
    for (int i = MOVING - 2, rest = cell.column; i >= 0; i--, rest /= 3) {
        twist[i] = rest % 3;
        twist[MOVING - 1] += 2 * twist[i];
    }
    Arrangement moved = {0};
    for (int i = 0; i < MOVING; i++) {
        const int slot = moving_slot(i, still);
        moved.piece[map->slot[slot]] = permutation[i];
        moved.twist[map->slot[slot]] = map->facet[slot][twist[i] % 3];
    }
    return cell_of(&moved, still);
}

static void apply_move(const void *context, int row, int move, const uint16_t *columns, int count,
                       TableCell *to)
{
    const PocketTable *table = context;
    for (int i = 0; i < count; i++)
        to[i] = (TableCell){table->permutation_move_table[row][move],
                            table->twist_move_table[columns[i]][move]};
}

bool pocket_table_build(void *memory, const Progress *progress, Error *error)
{
    (void)progress; // it takes a fraction of a second
    PocketTable *table = memory;
    const int still = still_slot();
    for (int move = 0; move < POCKET_MOVE_COUNT; move++) {
        const SlotMap map = slot_map_of_move(2, ORBIT_CORNERS, moves_pick(MOVES_POCKET, move));
        for (uint16_t row = 0; row < POCKET_ROWS; row++)
            table->permutation_move_table[row][move] =
                cell_after((TableCell){row, 0}, &map, still).row;
        for (uint16_t column = 0; column < POCKET_COLUMNS; column++)
            table->twist_move_table[column][move] =
                cell_after((TableCell){0, column}, &map, still).column;
    }
    const CoordinateSpace space = {.rows = POCKET_ROWS,
                                   .columns = POCKET_COLUMNS,
                                   .moves = POCKET_MOVE_COUNT,
                                   .context = table,
                                   .apply_move = apply_move,
                                   .goals = &(TableCell){0, 0},
                                   .goal_count = 1};
    return pruning_table_build(&space, PRUNING_PACKED, table->distances, table->counts, NULL,
                               error);
}

TableCell pocket_cell(const Cube *cube)
{
    const int still = still_slot();
    const Orbit *orbit = orbit_of(2, ORBIT_CORNERS);
    uint8_t home[COLOUR_COUNT];
    for (int facet = 0; facet < orbit->facets; facet++) {
        const int sticker = orbit->sticker[still][facet];
        home[cube->colour[sticker]] = (uint8_t)sticker_face(2, sticker);
        home[face_opposite(cube->colour[sticker])] =
            (uint8_t)face_opposite(sticker_face(2, sticker));
    }
    Cube homed = *cube;
    cube_recolour(&homed, home);
    const Arrangement corners = pieces_read(&homed, ORBIT_CORNERS);
    return cell_of(&corners, still);
}
