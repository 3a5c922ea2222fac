// The builder of phase 4's pruning table, and the coordinates of flips, twists and middle edges.
#include "solver/pruning_tables/stage3/orientation.h"

#include "common/base/memory.h"

#include <string.h>

enum {
    CORNERS = 8,
    EDGES = 12,
    FIRST_MIDDLE_EDGE = 8,
    MIDDLE_PLACEMENTS = EDGE_STATES / EDGE_FLIPS
};

// What is needed only while the table is built.
typedef struct {
    Symmetry symmetries[ORIENTATION_SYMMETRIES];
    SlotMap edges_under[ORIENTATION_SYMMETRIES];
    uint16_t middle_slots[MIDDLE_PLACEMENTS];
    uint16_t placement_of[1 << EDGES];
    uint32_t representatives[ORIENTATION_ROWS];
} OrientationScratch;

// Returns the first seven twists as a number in base 3. They determine the eighth.
static uint16_t rank_twists(const uint8_t *twist)
{
    int rank = 0;
    for (int slot = 0; slot < CORNERS - 1; slot++)
        rank = 3 * rank + twist[slot];
    return (uint16_t)rank;
}

static uint16_t twists_after(const SlotMap *map, int rank)
{
    uint8_t moved[CORNERS] = {0};
    int sum = 0;
    for (int slot = CORNERS - 2; slot >= 0; slot--, rank /= 3) {
        moved[map->slot[slot]] = map->facet[slot][rank % 3];
        sum += rank % 3;
    }
    moved[map->slot[CORNERS - 1]] = map->facet[CORNERS - 1][2 * sum % 3];
    return rank_twists(moved);
}

// Returns the edges' coordinate after a move or a symmetry. A middle edge's flip is measured by its
// F or B colour, so a symmetry that swaps x and z flips it.
static uint32_t edges_after(const OrientationScratch *scratch, const SlotMap *map,
                            bool swaps_x_and_z, uint32_t state)
{
    const uint32_t middle = scratch->middle_slots[state / EDGE_FLIPS];
    uint32_t flips = state % EDGE_FLIPS;
    flips |= (uint32_t)__builtin_parity(flips) << (EDGES - 1);
    flips ^= swaps_x_and_z ? middle : 0;
    uint32_t moved = 0;
    for (int slot = 0; slot < EDGES; slot++)
        moved |= (uint32_t)map->facet[slot][flips >> slot & 1] << map->slot[slot];
    return scratch->placement_of[slot_map_move_set(map, middle)] * (uint32_t)EDGE_FLIPS +
           moved % EDGE_FLIPS;
}

static uint32_t edges_image(const void *context, uint32_t state, int symmetry)
{
    const OrientationScratch *scratch = context;
    const Face front = symmetry_move_face(scratch->symmetries[symmetry], FACE_F);
    return edges_after(scratch, &scratch->edges_under[symmetry], face_axis(front) == AXIS_X, state);
}

static uint8_t index_of(const OrientationScratch *scratch, Symmetry symmetry)
{
    const uint8_t *found = memchr(scratch->symmetries, symmetry, ORIENTATION_SYMMETRIES);
    return (uint8_t)(found - scratch->symmetries);
}

static int inverse_symmetry(const void *context, int symmetry)
{
    const OrientationScratch *scratch = context;
    return index_of(scratch, symmetry_inverse(scratch->symmetries[symmetry]));
}

static void fill_symmetries(OrientationTable *table, OrientationScratch *scratch)
{
    for (int symmetry = 0, count = 0; symmetry < SYMMETRY_COUNT; symmetry++)
        if (face_axis(symmetry_move_face((Symmetry)symmetry, FACE_U)) == AXIS_Y)
            scratch->symmetries[count++] = (Symmetry)symmetry;
    for (int i = 0; i < ORIENTATION_SYMMETRIES; i++) {
        const Symmetry symmetry = table->symmetries[i] = scratch->symmetries[i];
        scratch->edges_under[i] = slot_map_of_symmetry(3, ORBIT_EDGES, symmetry);
        const SlotMap corners = slot_map_of_symmetry(3, ORBIT_CORNERS, symmetry);
        for (int twists = 0; twists < ORIENTATION_COLUMNS; twists++)
            table->twists_under[twists][i] = twists_after(&corners, twists);
        for (int move = 0; move < MOVE_COUNT; move++)
            if (MOVES_OUTER >> move & 1)
                table->outer_move_under[i][move] = (uint8_t)__builtin_popcount(
                    MOVES_OUTER & ((1U << move_conjugate(move, symmetry)) - 1));
        for (int second = 0; second < ORIENTATION_SYMMETRIES; second++)
            table->product[i][second] =
                index_of(scratch, symmetry_compose(symmetry, scratch->symmetries[second]));
    }
}

static bool fill_moves(OrientationTable *table, OrientationScratch *scratch, Error *error)
{
    for (uint16_t placement = 0; placement < MIDDLE_PLACEMENTS; placement++) {
        scratch->middle_slots[placement] = (uint16_t)subset_unrank(placement, 4);
        scratch->placement_of[scratch->middle_slots[placement]] = placement;
    }
    fill_symmetries(table, scratch);
    const SymmetrySpace space = {.values = EDGE_STATES,
                                 .symmetries = ORIENTATION_SYMMETRIES,
                                 .classes = ORIENTATION_ROWS,
                                 .context = scratch,
                                 .image = edges_image,
                                 .inverse = inverse_symmetry};
    if (!symmetry_classes_build(&space, table->classes, scratch->representatives, error))
        return false;
    for (int move = 0; move < OUTER_MOVE_COUNT; move++) {
        const SlotMap edges = slot_map_of_move(3, ORBIT_EDGES, moves_pick(MOVES_OUTER, move));
        const SlotMap corners = slot_map_of_move(3, ORBIT_CORNERS, moves_pick(MOVES_OUTER, move));
        for (int row = 0; row < ORIENTATION_ROWS; row++)
            table->move_table[row][move] =
                table->classes[edges_after(scratch, &edges, false, scratch->representatives[row])];
        for (int twists = 0; twists < ORIENTATION_COLUMNS; twists++)
            table->twist_move_table[twists][move] = twists_after(&corners, twists);
    }
    for (int row = 0; row < ORIENTATION_ROWS; row++)
        for (int symmetry = 0; symmetry < ORIENTATION_SYMMETRIES; symmetry++) {
            const uint32_t state = scratch->representatives[row];
            table->stabiliser[row] |=
                (uint16_t)((edges_image(scratch, state, symmetry) == state) << symmetry);
        }
    return true;
}

static void apply_move(const void *context, int row, int move, const uint16_t *columns, int count,
                       TableCell *to)
{
    const OrientationTable *table = context;
    const SymCoordinate entry = table->move_table[row][move];
    for (int i = 0; i < count; i++)
        to[i] = (TableCell){
            entry.row,
            table->twists_under[table->twist_move_table[columns[i]][move]][entry.symmetry]};
}

static bool apply_symmetry(const void *context, int row, int symmetry, const uint16_t *columns,
                           int count, TableCell *to)
{
    const OrientationTable *table = context;
    if (!(table->stabiliser[row] >> symmetry & 1))
        return false;
    for (int i = 0; i < count; i++)
        to[i] = (TableCell){(uint16_t)row, table->twists_under[columns[i]][symmetry]};
    return true;
}

CoordinateSpace orientation_space(const OrientationTable *table)
{
    return (CoordinateSpace){.rows = ORIENTATION_ROWS,
                             .columns = ORIENTATION_COLUMNS,
                             .moves = OUTER_MOVE_COUNT,
                             .symmetries = ORIENTATION_SYMMETRIES,
                             .context = table,
                             .apply_move = apply_move,
                             .apply_symmetry = apply_symmetry,
                             .goals = &table->goal,
                             .goal_count = 1};
}

bool orientation_table_build(void *memory, const Progress *progress, Error *error)
{
    OrientationTable *table = memory;
    OrientationScratch *scratch = memory_new(1, sizeof *scratch, error);
    const bool filled = scratch && fill_moves(table, scratch, error);
    free(scratch);
    if (!filled)
        return false;
    const Cube solved = cube_solved(3);
    const Arrangement corners = pieces_read(&solved, ORBIT_CORNERS);
    const Arrangement edges = pieces_read(&solved, ORBIT_EDGES);
    table->goal = orientation_node(table, &corners, &edges).cell;
    const CoordinateSpace space = orientation_space(table);
    return pruning_table_build(&space, PRUNING_PACKED, table->distances, table->counts, progress,
                               error);
}

Node orientation_node(const OrientationTable *table, const Arrangement *corners,
                      const Arrangement *edges)
{
    uint32_t middle = 0;
    uint32_t flips = 0;
    for (int slot = 0; slot < EDGES; slot++) {
        middle |= (uint32_t)(edges->piece[slot] >= FIRST_MIDDLE_EDGE) << slot;
        flips |= (uint32_t)edges->twist[slot] << slot;
    }
    const SymCoordinate entry =
        table->classes[subset_rank(middle) * EDGE_FLIPS + flips % EDGE_FLIPS];
    return (Node){
        .cell = {entry.row, table->twists_under[rank_twists(corners->twist)][entry.symmetry]},
        .symmetry = entry.symmetry,
        .move = MOVE_NONE};
}
