// The SIMD kernels of stage 1: the centres' moves, and the tests of whether the wings can end up
// separated.
#include "solver/vector/loops/loops.h"

// Returns the moves that, after the move `first` or MOVE_NONE, leave one wing of every edge high on
// some axis.
static inline MoveMask separating_after(const CentreTable *table, const Lanes *wings, int first)
{
    // Outer turns about other axes change nothing.
    simde__m128i separating =
        simde_mm_set_epi32(0, MOVES_WIDE | 0777000000, MOVES_WIDE | 0777000, MOVES_WIDE | 0777);
#pragma GCC unroll 12
    for (int edge = 0; edge < EDGE_COUNT; edge++)
        separating = simde_mm_and_si128(
            separating, simde_mm_xor_si128(
                            simde_mm_loadu_si128(table->ends_high[first][wings->at[edge]]),
                            simde_mm_loadu_si128(table->ends_high[first][wings->at[16 + edge]])));
    MoveMask by_axis[4];
    simde_mm_storeu_si128(by_axis, separating);
    return by_axis[0] | by_axis[1] | by_axis[2];
}

// Returns those of `moves` after which one quarter turn can separate the wings.
static inline MoveMask separating_in_two(const CentreTable *table, const Lanes *wings,
                                         MoveMask moves)
{
    MoveMask useful = 0;
    for (; moves; moves &= moves - 1) {
        const int move = __builtin_ctz(moves);
        useful |= (MoveMask)((separating_after(table, wings, move) & ~(MoveMask)MOVES_HALF) != 0)
                  << move;
    }
    return useful;
}

// Returns, as bits, the sets of a block that hold exactly one wing of every edge.
static inline uint32_t sets_that_split(const WingSplitBlock *block, const Lanes *wings)
{
    uint32_t sets = UINT32_MAX;
#pragma GCC unroll 12
    for (int edge = 0; edge < EDGE_COUNT; edge++)
        sets &= block->sets_with[wings->at[edge]] ^ block->sets_with[wings->at[16 + edge]];
    return sets;
}

// The lookup in the wing-split filter. Returns false if no ending separates the node's wings.
static inline bool some_ending_separates(const WingSplitFilter *filter, const Node *node)
{
    const WingSplitCell *own = &filter->cells[cell_slot(node->cell, WING_SPLIT_SLOTS)];
    while (own->key != cell_key(node->cell))
        own = own + 1 < filter->cells + WING_SPLIT_SLOTS ? own + 1 : filter->cells;
    Lanes wings;
    simde_mm256_storeu_si256(
        wings.at, gather(load(&filter->wing_under[node->symmetry]), load(&node->pieces)));
    uint32_t sets = sets_that_split(&own->first, &wings);
    for (uint32_t i = 0; i < own->more_count; i++)
        sets |= sets_that_split(&filter->more[own->more + i], &wings);
    return sets || own->has_too_many;
}

// Returns the move-pruning table that covers this distance, or NULL if none is loaded.
static inline const CentreMaskTable *centre_masks_for(const Tables *tables, int distance)
{
    if (distance <= INNER_RADIUS)
        return tables->inner_centre_masks;
    return distance <= OUTER_RADIUS ? tables->outer_centre_masks : NULL;
}

void LOOP(complete_centres)(const Tables *tables, const Node *node, NodeLimits limits, Node *child)
{
    const CentreMaskTable *mask_table = centre_masks_for(tables, child->distance);
    simde_mm256_storeu_si256(
        child->pieces.at,
        gather(load(&tables->centres->wing_target[child->move]), load(&node->pieces)));
    if (ending_filter_applies(limits, limits.remaining - 1, child)) {
        const WingSplitCell *own =
            &tables->wing_split_filter->cells[cell_slot(child->cell, WING_SPLIT_SLOTS)];
        __builtin_prefetch(own);
        __builtin_prefetch((const char *)(own + 1) - 1);
    } else if (mask_table) {
        __builtin_prefetch(
            &mask_table->entries[centre_masks_slot(mask_table, centre_masks_key(child->cell))]);
    }
}

int LOOP(expand_centres)(const Tables *tables, const Node *node, MoveMask moves, NodeLimits limits,
                         Node *children)
{
    const int remaining = limits.remaining;
    if (ending_filter_applies(limits, remaining, node) &&
        !some_ending_separates(tables->wing_split_filter, node))
        return 0;
    const CentreTable *table = tables->centres;
    const CentreMaskTable *mask_table = centre_masks_for(tables, node->distance);
    PruningMasks masks = {MOVES_ALL, MOVES_ALL};
    if (mask_table)
        masks = mask_decoder_read(&mask_table->decoders[node->symmetry],
                                  centre_masks_code(mask_table, node->cell), CUT_COUNT);
    moves &= move_masks_allowed(masks, remaining - node->distance);
    if (limits.use_filters && remaining == 2)
        moves = separating_in_two(table, &node->pieces, moves);
    else if (limits.use_filters && remaining == 1)
        moves &= separating_after(table, &node->pieces, MOVE_NONE);
    const SimdVector centres = load(&node->lanes);
    Node *child = children;
    for (; moves; moves &= moves - 1, child++) {
        const int move = __builtin_ctz(moves);
        const int image = table->move_conjugate[node->symmetry][move];
        const SymCoordinate entry = table->move_table[node->cell.row][image];
        const SimdVector moved = gather(centres, load(&table->source[image][entry.symmetry]));
        const uint8_t *others = table->other_slots[entry.row];
        const unsigned second_pair = (unsigned)simde_mm_movemask_epi8(
            simde_mm256_castsi256_si128(gather(moved, load_halves(others, others))));
        const unsigned parity = (node->cell.column & 1U) ^ centre_parity_change(move);
        simde_mm256_storeu_si256(child->lanes.at, moved);
        child->cell = (TableCell){entry.row, centre_column(table, second_pair, parity)};
        child->symmetry = table->product[node->symmetry][entry.symmetry];
        child->move = (uint8_t)move;
        if (mask_table) {
            set_distance_from_masks(masks, node, child);
            LOOP(complete_centres)(tables, node, limits, child);
        } else {
            defer_distance(table->distances, sizeof table->distances[0], node, child);
        }
    }
    return (int)(child - children);
}
