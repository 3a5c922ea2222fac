// The builder of phase 5's two pruning tables, and the short IDA* search of that phase.
#include "solver/pruning_tables/stage3/phase5.h"

#include "common/puzzle/permutation.h"

#include <string.h>

typedef struct {
    const Phase5Table *table;
    const Phase5Part *part;
} Phase5PartContext;

// Returns a permutation's rank after a move. `source` holds slot numbers from `first_slot` on.
static uint16_t permutation_after(const uint8_t *source, int first_slot, int count, int rank)
{
    uint8_t permutation[8];
    uint8_t moved[8];
    permutation_unrank((uint32_t)rank, permutation, count);
    for (int slot = 0; slot < count; slot++)
        moved[slot] = permutation[source[slot] - first_slot];
    return (uint16_t)permutation_rank(moved, count);
}

static void fill_moves(Phase5Table *table)
{
    for (MoveMask moves = MOVES_OUTER; moves; moves &= moves - 1) {
        const int move = __builtin_ctz(moves);
        const SlotMap corners = slot_map_of_move(3, ORBIT_CORNERS, move);
        const SlotMap edges = slot_map_of_move(3, ORBIT_EDGES, move);
        for (uint8_t slot = 0; slot < 8; slot++)
            table->source[move].at[corners.slot[slot]] = slot;
        for (uint8_t slot = 0; slot < 12; slot++)
            table->source[move].at[PHASE5_EDGE_LANE + edges.slot[slot]] = slot;
    }
    for (int i = 0; i < PHASE5_MOVE_COUNT; i++) {
        table->move[i] = (uint8_t)moves_pick(MOVES_DOMINO, i);
        const uint8_t *source = table->source[table->move[i]].at;
        for (int rank = 0; rank < PERMUTATIONS_OF_8; rank++) {
            table->parts[PHASE5_CORNERS].move_table[rank][i] =
                permutation_after(source, 0, 8, rank);
            table->parts[PHASE5_EDGES].move_table[rank][i] =
                permutation_after(source + PHASE5_EDGE_LANE, 0, 8, rank);
        }
        for (int rank = 0; rank < PERMUTATIONS_OF_4; rank++)
            table->middle_move_table[rank][i] =
                (uint8_t)permutation_after(source + PHASE5_MIDDLE_LANE, 8, 4, rank);
    }
}

static void apply_move(const void *context, int row, int move, const uint16_t *columns, int count,
                       TableCell *to)
{
    const Phase5PartContext *part = context;
    for (int i = 0; i < count; i++)
        to[i] = (TableCell){part->part->move_table[row][move],
                            part->table->middle_move_table[columns[i]][move]};
}

bool phase5_table_build(void *memory, const Progress *progress, Error *error)
{
    (void)progress; // it takes a fraction of a second
    Phase5Table *table = memory;
    fill_moves(table);
    for (Phase5Part *part = table->parts; part < table->parts + PHASE5_PARTS; part++) {
        const Phase5PartContext context = {table, part};
        const TableCell goal = {0, 0};
        const CoordinateSpace space = {.rows = PERMUTATIONS_OF_8,
                                       .columns = PERMUTATIONS_OF_4,
                                       .moves = PHASE5_MOVE_COUNT,
                                       .context = &context,
                                       .apply_move = apply_move,
                                       .goals = &goal,
                                       .goal_count = 1};
        if (!pruning_table_build(&space, PRUNING_EXACT, part->distances, part->counts, NULL, error))
            return false;
    }
    return true;
}

Lanes phase5_lanes(const Arrangement *corners, const Arrangement *edges)
{
    Lanes lanes = {0};
    memcpy(lanes.at, corners->piece, 8);
    memcpy(lanes.at + PHASE5_EDGE_LANE, edges->piece, 12);
    return lanes;
}

static int bound_of(const Phase5Table *table, int part, Phase5State state)
{
    return table->parts[part].distances[state.permutation[part]][state.middle];
}

// One depth-first iteration. Returns whether it wrote a solution of exactly `remaining` moves.
static bool descend(const Phase5Table *table, MoveMask usable, Phase5State state, int last_move,
                    int remaining, uint8_t *moves, int64_t *nodes)
{
    if (remaining == 0)
        return true;
    *nodes += PHASE5_MOVE_COUNT / 2;
    const MoveMask allowed = usable & moves_after(last_move);
    for (int i = 0; i < PHASE5_MOVE_COUNT; i++) {
        const Phase5State next = phase5_after(table, state, i);
        *moves = table->move[i];
        if (allowed >> *moves & 1 && bound_of(table, PHASE5_CORNERS, next) < remaining &&
            bound_of(table, PHASE5_EDGES, next) < remaining &&
            descend(table, usable, next, *moves, remaining - 1, moves + 1, nodes))
            return true;
    }
    return false;
}

int phase5_solve(const Phase5Table *table, MoveMask usable, Phase5State state, int last_move,
                 int limit, uint8_t *moves, int64_t *nodes)
{
    const int corners = bound_of(table, PHASE5_CORNERS, state);
    if (corners > limit)
        return -1;
    const int edges = bound_of(table, PHASE5_EDGES, state);
    for (int length = corners > edges ? corners : edges; length <= limit; length++)
        if (descend(table, usable, state, last_move, length, moves, nodes))
            return length;
    return -1;
}
