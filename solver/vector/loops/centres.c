// The first stage: centres, and whether the wings can end up separated.
#include "solver/vector/loops/loops.h"

// The moves that, after `first` or none, leave one wing of every edge high on some axis.
static inline MoveMask separating_after(const CentreTable *table, const Lanes *wings, int first)
{
    // Outer turns about other axes change nothing.
    simde__m128i parting =
        simde_mm_set_epi32(0, MOVES_WIDE | 0777000000, MOVES_WIDE | 0777000, MOVES_WIDE | 0777);
#pragma GCC unroll 12
    for (int edge = 0; edge < EDGE_COUNT; edge++)
        parting = simde_mm_and_si128(
            parting, simde_mm_xor_si128(
                         simde_mm_loadu_si128(table->ends_high[first][wings->at[edge]]),
                         simde_mm_loadu_si128(table->ends_high[first][wings->at[16 + edge]])));
    MoveMask by_axis[4];
    simde_mm_storeu_si128(by_axis, parting);
    return by_axis[0] | by_axis[1] | by_axis[2];
}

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

static inline uint32_t sets_that_part(const PartingBlock *block, const Lanes *wings)
{
    uint32_t sets = UINT32_MAX;
#pragma GCC unroll 12
    for (int edge = 0; edge < EDGE_COUNT; edge++)
        sets &= block->sets_with[wings->at[edge]] ^ block->sets_with[wings->at[16 + edge]];
    return sets;
}

static inline bool some_ending_separates(const PartingSieve *sieve, const Node *node)
{
    const Partings *own = &sieve->cells[cell_slot(node->cell, PARTING_SLOTS)];
    while (own->key != cell_key(node->cell))
        own = own + 1 < sieve->cells + PARTING_SLOTS ? own + 1 : sieve->cells;
    Lanes wings;
    simde_mm256_storeu_si256(wings.at,
                             gather(load(&sieve->wing_under[node->symmetry]), load(&node->pieces)));
    uint32_t sets = sets_that_part(&own->first, &wings);
    for (uint32_t i = 0; i < own->more_count; i++)
        sets |= sets_that_part(&sieve->more[own->more + i], &wings);
    return sets || own->has_too_many;
}

static inline const CentrePosts *centre_posts(const Tables *tables, int distance)
{
    return distance <= INNER_RADIUS   ? tables->inner_posts
           : distance <= OUTER_RADIUS ? tables->outer_posts
                                      : NULL;
}

void LOOP(complete_centres)(const Tables *tables, const Node *node, Horizon horizon, Node *child)
{
    const CentrePosts *posts = centre_posts(tables, child->distance);
    simde_mm256_storeu_si256(
        child->pieces.at,
        gather(load(&tables->centres->wing_target[child->move]), load(&node->pieces)));
    if (meets_endings(horizon, horizon.remaining - 1, child)) {
        const Partings *own = &tables->partings->cells[cell_slot(child->cell, PARTING_SLOTS)];
        __builtin_prefetch(own);
        __builtin_prefetch((const char *)(own + 1) - 1);
    } else if (posts) {
        __builtin_prefetch(&posts->entries[centre_post_slot(posts, centre_post_key(child->cell))]);
    }
}

int LOOP(expand_centres)(const Tables *tables, const Node *node, MoveMask moves, Horizon horizon,
                         Node *children)
{
    const int remaining = horizon.remaining;
    if (meets_endings(horizon, remaining, node) && !some_ending_separates(tables->partings, node))
        return 0;
    const CentreTable *table = tables->centres;
    const CentrePosts *posts = centre_posts(tables, node->distance);
    Bearings bearings = {MOVES_ALL, MOVES_ALL};
    if (posts)
        bearings = compass_read(&posts->compasses[node->symmetry],
                                centre_post_code(posts, node->cell), CUT_COUNT);
    moves &= bearings_within(bearings, remaining - node->distance);
    if (horizon.sifts && remaining == 2)
        moves = separating_in_two(table, &node->pieces, moves);
    else if (horizon.sifts && remaining == 1)
        moves &= separating_after(table, &node->pieces, MOVE_NONE);
    const Vector centres = load(&node->lanes);
    Node *child = children;
    for (; moves; moves &= moves - 1, child++) {
        const int move = __builtin_ctz(moves);
        const int image = table->move_under[node->symmetry][move];
        const ClassEntry entry = table->moved[node->cell.row][image];
        const Vector moved = gather(centres, load(&table->source[image][entry.symmetry]));
        const uint8_t *others = table->other_slots[entry.row];
        const unsigned second_pair = (unsigned)simde_mm_movemask_epi8(
            simde_mm256_castsi256_si128(gather(moved, load_halves(others, others))));
        const unsigned parity = (node->cell.column & 1U) ^ centre_parity_change(move);
        simde_mm256_storeu_si256(child->lanes.at, moved);
        child->cell = (Cell){entry.row, centre_column(table, second_pair, parity)};
        child->symmetry = table->then[node->symmetry][entry.symmetry];
        child->move = (uint8_t)move;
        if (posts) {
            steer(bearings, node, child);
            LOOP(complete_centres)(tables, node, horizon, child);
        } else {
            defer(table->distances, sizeof table->distances[0], node, child);
        }
    }
    return (int)(child - children);
}
