// The SIMD kernels of stage 3: the moves of phase 4, and the position that they leave to phase 5.
#include "solver/vector/loops/loops.h"

Phase5State LOOP(read_phase5)(const Lanes *pieces)
{
    return phase5_state_of(load(pieces));
}

// The lookup in the phase-5 filter. Returns false if every ending leaves too long a phase 5.
static inline bool some_ending_is_short_enough(const Tables *tables, const Node *node,
                                               int phase5_limit)
{
    const Phase5Filter *filter = tables->phase5_filter;
    const Phase5Part *parts = tables->phase5->parts;
    const Phase5FilterCell *own = &filter->cells[cell_slot(node->cell, PHASE5_FILTER_SLOTS)];
    while (own->key != cell_key(node->cell))
        own = own + 1 < filter->cells + PHASE5_FILTER_SLOTS ? own + 1 : filter->cells;
    const SimdVector pieces = simde_mm256_shuffle_epi8(
        load(&filter->name_under[node->symmetry]),
        simde_mm256_shuffle_epi8(load(&node->pieces), load(&filter->source_under[node->symmetry])));
    for (int i = own->first; i < own->first + own->count; i++) {
        const Phase5State state =
            phase5_state_of(simde_mm256_shuffle_epi8(pieces, load(&filter->endings[i])));
        if (parts[PHASE5_CORNERS].distances[state.permutation[PHASE5_CORNERS]][state.middle] <=
                phase5_limit &&
            parts[PHASE5_EDGES].distances[state.permutation[PHASE5_EDGES]][state.middle] <=
                phase5_limit)
            return true;
    }
    return false;
}

void LOOP(complete_orientation)(const Tables *tables, const Node *node, NodeLimits limits,
                                Node *child)
{
    const SymCoordinate *moved = tables->orientation->move_table[child->cell.row];
    simde_mm256_storeu_si256(
        child->pieces.at,
        simde_mm256_shuffle_epi8(load(&node->pieces), load(&tables->phase5->source[child->move])));
    if (ending_filter_applies(limits, limits.remaining - 1, child)) {
        __builtin_prefetch(
            &tables->phase5_filter->cells[cell_slot(child->cell, PHASE5_FILTER_SLOTS)]);
        return;
    }
    __builtin_prefetch(moved);
    __builtin_prefetch(moved + OUTER_MOVE_COUNT - 1);
    if (tables->orientation_masks)
        prefetch_once(tables->orientation_masks->codes[child->cell.row][child->cell.column]);
}

int LOOP(expand_orientation)(const Tables *tables, const Node *node, MoveMask moves,
                             NodeLimits limits, Node *children)
{
    const int remaining = limits.remaining;
    // No way out of phase 4's goal and back in is shorter than this.
    enum { SHORTEST_DETOUR = 5 };
    if (ending_filter_applies(limits, remaining, node) &&
        !some_ending_is_short_enough(tables, node, limits.phase5_limit))
        return 0;
    const OrientationTable *table = tables->orientation;
    const OrientationMaskTable *mask_table = tables->orientation_masks;
    PruningMasks masks = {MOVES_ALL, MOVES_ALL};
    if (mask_table)
        masks = mask_decoder_read(
            &mask_table->decoders[node->symmetry],
            orientation_masks_code(mask_table->codes[node->cell.row][node->cell.column]),
            ORIENTATION_CUTS);
    moves &= node->distance == 0 && remaining < SHORTEST_DETOUR
                 ? 0
                 : move_masks_allowed(masks, remaining - node->distance);
    Node *child = children;
    for (; moves; moves &= moves - 1, child++) {
        const int move = __builtin_ctz(moves);
        const int image = table->outer_move_under[node->symmetry][move];
        const SymCoordinate entry = table->move_table[node->cell.row][image];
        const uint16_t twists = table->twist_move_table[node->cell.column][image];
        child->cell = (TableCell){entry.row, table->twists_under[twists][entry.symmetry]};
        child->symmetry = table->product[node->symmetry][entry.symmetry];
        child->move = (uint8_t)move;
        if (mask_table) {
            set_distance_from_masks(masks, node, child);
            LOOP(complete_orientation)(tables, node, limits, child);
        } else {
            defer_distance(table->distances, sizeof table->distances[0], node, child);
        }
    }
    return (int)(child - children);
}
