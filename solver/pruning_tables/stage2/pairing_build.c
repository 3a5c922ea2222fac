// The builder of stage 2's pruning table of wings. The columns have no move table, so the builder
// moves them with a SIMD kernel.
#include "solver/pruning_tables/stage2/pairing_build.h"

#include "common/puzzle/permutation.h"
#include "solver/vector/dispatch.h"

static void map_columns(const PairingTable *table, int row, const PairingMap *map,
                        const uint16_t *columns, int count, TableCell *to)
{
    uint8_t least[16] = {0};
    pairing_least_in_row(table, row, least);
    const bool odd = permutation_parity(least, EDGE_COUNT);
    kernels_fastest()->map_pairings(table, least, odd, map, columns, count, to);
}

static void apply_move(const void *context, int row, int move, const uint16_t *columns, int count,
                       TableCell *to)
{
    const PairingTable *table = context;
    map_columns(table, row, &table->moves[moves_pick(MOVES_PAIRING, move)], columns, count, to);
}

static bool apply_symmetry(const void *context, int row, int symmetry, const uint16_t *columns,
                           int count, TableCell *to)
{
    const PairingTable *table = context;
    if (!pairing_symmetry_keeps_row(table, symmetry, row))
        return false;
    map_columns(table, row, &table->symmetries[symmetry], columns, count, to);
    return true;
}

bool pairing_table_build(void *memory, const Progress *progress, Error *error)
{
    PairingTable *table = memory;
    if (!pairing_fill_coordinate(table, error))
        return false;
    const CoordinateSpace space = {.rows = PAIRING_ROWS,
                                   .columns = PAIRING_COLUMNS,
                                   .moves = __builtin_popcount(MOVES_PAIRING),
                                   .symmetries = PAIRING_SYMMETRIES,
                                   .context = table,
                                   .apply_move = apply_move,
                                   .apply_symmetry = apply_symmetry,
                                   .goals = &table->goal,
                                   .goal_count = 1};
    return pruning_table_build(&space, PRUNING_PACKED, table->distances, table->counts, progress,
                               error);
}
