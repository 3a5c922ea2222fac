// Fills the sieves of the first and the last stage, by trying every ending of every near cell.
#include "solver/tables/set.h"

enum { SETS_A_BLOCK = 32, SETS_MAX = 8 * SETS_A_BLOCK, ALL_SLOTS = (1 << ORBIT_SLOTS_MAX) - 1 };

typedef struct Listing Listing;
struct Listing {
    const Tables *tables;
    const Expander *expander;
    const uint8_t *distances;
    MoveMask moves, last_moves;
    void (*on_ending)(Listing *listing, const Node *end);
    void *sieve;
    int used, count; // of the sieve's shared room before this cell; and of this cell's endings
    bool is_full;
    uint32_t sets[SETS_MAX + 1];
};

// Turns of one axis come in every order, since a symmetry can change that.
static void try_endings(Listing *listing, const Node *node, int remaining)
{
    if (remaining == 0) {
        listing->on_ending(listing, node);
        return;
    }
    Node children[MOVE_COUNT + 1];
    const MoveMask moves =
        (remaining == 1 ? listing->last_moves : listing->moves) & ~(7U << node->move / 3 * 3);
    const int count = listing->expander->expand(listing->tables, node, moves,
                                                (Horizon){.remaining = remaining}, children);
    for (Node *child = children; child < children + count; child++)
        if ((child->distance = node_distance(child, listing->distances)) < remaining) {
            listing->expander->complete(listing->tables, node, (Horizon){0}, child);
            try_endings(listing, child, remaining - 1);
        }
}

static bool has_room(const Listing *listing, Error *error)
{
    return !listing->is_full || FAIL(error, ERROR_FAILED, "internal fault: a sieve is too small");
}

static void add_parting_sets(Listing *listing, const Node *end)
{
    for (int axis = 0; axis < AXIS_COUNT && listing->count <= SETS_MAX; axis++) {
        if (!(MOVES_WIDE >> end->move & 1) && end->move / 9 != axis)
            continue;
        uint32_t set = 0;
        for (int slot = 0; slot < ORBIT_SLOTS_MAX; slot++)
            set |= (listing->tables->centres->high[axis] >> end->pieces.at[slot] & 1) << slot;
        listing->sets[listing->count] = set ^= set & 1 ? ALL_SLOTS : 0; // either half will do
        int known = 0;
        while (listing->sets[known] != set)
            known++;
        listing->count += known == listing->count;
    }
}

static void file_partings(Listing *listing, Cell cell)
{
    PartingSieve *sieve = listing->sieve;
    size_t slot = cell_slot(cell, PARTING_SLOTS);
    while (sieve->cells[slot].key)
        slot = (slot + 1) % PARTING_SLOTS;
    const bool too_many = listing->count > SETS_MAX;
    const int more = too_many ? 0 : (listing->count - 1) / SETS_A_BLOCK;
    Partings *own = &sieve->cells[slot];
    *own = (Partings){cell_key(cell), (uint32_t)listing->used, (uint32_t)more, too_many, {{0}}};
    listing->is_full |= (listing->used += more) > PARTING_MORE_BLOCKS;
    for (int i = 0; i < listing->count && !too_many && !listing->is_full; i++) {
        PartingBlock *block = i < SETS_A_BLOCK
                                  ? &own->first
                                  : &sieve->more[own->more + (uint32_t)i / SETS_A_BLOCK - 1];
        for (int wing = 0; wing < ORBIT_SLOTS_MAX; wing++)
            block->sets_with[wing] |= (listing->sets[i] >> wing & 1) << i % SETS_A_BLOCK;
    }
}

static void list_partings(void *context, int distance, int row, const uint16_t *columns, int count)
{
    Listing *listing = context;
    const CentreTable *table = listing->tables->centres;
    for (int i = 0; i < count && distance >= ENDING_LEAST_DISTANCE; i++) {
        Node node = {
            .cell = {(uint16_t)row, columns[i]}, .distance = (uint8_t)distance, .move = MOVE_NONE};
        for (int bit = 0; bit < 16; bit++)
            node.lanes.at[table->other_slots[row][bit]] =
                table->share_slots[columns[i] / 2] >> bit & 1 ? 0xff : 0;
        for (uint8_t slot = 0; slot < ORBIT_SLOTS_MAX; slot++)
            node.pieces.at[slot] = slot;
        listing->count = 0;
        try_endings(listing, &node, ENDING_MOVES);
        file_partings(listing, node.cell);
    }
}

bool parting_sieve_build(void *sieve, const void *tables, const Progress *progress, Error *error)
{
    (void)progress;
    PartingSieve *own = sieve;
    const CentreTable *table = ((const Tables *)tables)->centres;
    for (int symmetry = 0; symmetry < SYMMETRY_COUNT; symmetry++)
        memcpy(own->wing_under[symmetry].at,
               slot_map_of_symmetry(4, ORBIT_WINGS, (Symmetry)symmetry).slot, ORBIT_SLOTS_MAX);
    Listing listing = {
        tables,        &kernels_fastest()->centres, (const uint8_t *)table->distances,
        MOVES_ALL,     MOVES_ALL & ~MOVES_HALF,     add_parting_sets,
        .sieve = sieve};
    const DistanceSpace space = centre_space(table);
    return distances_visit_near(&space, ENDING_MOVES, list_partings, &listing, error) &&
           has_room(&listing, error);
}

static void add_shuffle(Listing *listing, const Node *end)
{
    Lanes *own = ((ShuffleSieve *)listing->sieve)->shuffles + listing->used;
    for (int i = 0; i < listing->count; i++)
        if (memcmp(own[i].at, end->pieces.at, 8) == 0 &&
            memcmp(own[i].at + 16, end->pieces.at + 16, EDGE_COUNT) == 0)
            return;
    listing->is_full |= listing->used + listing->count == SHUFFLES_MAX;
    if (!listing->is_full)
        own[listing->count++] = end->pieces;
}

static void list_shuffles(void *context, int distance, int row, const uint16_t *columns, int count)
{
    Listing *listing = context;
    ShuffleSieve *sieve = listing->sieve;
    for (int i = 0; i < count && distance >= ENDING_LEAST_DISTANCE; i++) {
        const Node node = {.pieces = sieve->source_under[0],
                           .cell = {(uint16_t)row, columns[i]},
                           .distance = (uint8_t)distance,
                           .move = MOVE_NONE};
        listing->count = 0;
        try_endings(listing, &node, ENDING_MOVES);
        size_t slot = cell_slot(node.cell, SHUFFLE_SLOTS);
        while (sieve->cells[slot].key)
            slot = (slot + 1) % SHUFFLE_SLOTS;
        sieve->cells[slot] =
            (Shuffles){cell_key(node.cell), (uint16_t)listing->used, (uint16_t)listing->count};
        listing->used += listing->count;
    }
}

bool shuffle_sieve_build(void *sieve, const void *tables, const Progress *progress, Error *error)
{
    (void)progress;
    ShuffleSieve *own = sieve;
    const OrientationTable *table = ((const Tables *)tables)->orientation;
    for (int i = 0; i < ORIENTATION_SYMMETRIES; i++)
        for (int half = 0; half < 2; half++) {
            const OrbitKind kind = half ? ORBIT_EDGES : ORBIT_CORNERS;
            const SlotMap map = slot_map_of_symmetry(3, kind, table->symmetries[i]);
            for (uint8_t slot = 0; slot < orbit_of(3, kind)->slots; slot++) {
                own->source_under[i].at[16 * half + map.slot[slot]] = slot;
                own->name_under[i].at[16 * half + slot] = map.slot[slot];
            }
        }
    Listing listing = {
        tables,        &kernels_fastest()->orientation, (const uint8_t *)table->distances,
        MOVES_OUTER,   MOVES_OUTER & ~MOVES_DOMINO,     add_shuffle,
        .sieve = sieve};
    const DistanceSpace space = orientation_space(table);
    return distances_visit_near(&space, ENDING_MOVES, list_shuffles, &listing, error) &&
           has_room(&listing, error);
}
