// Cost maps: hash tables of all the positions of one phase that are within some cost of its goal.
//
// That cost is the map's radius, and is as great as its memory allows. For each position and each
// axis, the map holds the least cost of the solutions that begin on that axis, and their first
// axial move. So one lookup both bounds a node and names the few moves that are worth making.
#pragma once

#include "solver/cost_tables/views.h"

#include <stdalign.h>

enum { COST_BUCKET_SLOTS = 8 };

// One cache line. Slots fill from the first, and a full bucket overflows into the next.
typedef struct {
    alignas(64) uint32_t tags[COST_BUCKET_SLOTS]; // a position's key plus 1, or 0 if free
    uint32_t entries[COST_BUCKET_SLOTS];
} CostBucket;

// An entry has ten bits for each axis. The lowest five are the cost, or COST_BEYOND. The next four
// are the first axial move, or 0 if several are as good. The last is set if another first move
// costs just 1 more.
enum { COST_FIELD_BITS = 10, COST_BEYOND = 31, COST_MOVE_SHIFT = 5, COST_RUNNER_UP = 1 << 9 };
// The entry of a position that is not in the map. The goal's entry is 0.
enum {
    COST_ENTRY_BEYOND = COST_BEYOND * (1 + (1 << COST_FIELD_BITS) + (1 << 2 * COST_FIELD_BITS))
};

// Where a map lies in an array of buckets, and what it holds.
typedef struct {
    uint32_t first;
    uint32_t view_buckets; // each view has this many
    int32_t radius;
    uint32_t positions;
} CostMap;

// A position as the map keeps it, and the symmetry that leads there.
typedef struct {
    uint32_t key;
    uint8_t symmetry;
} CostKey;

// The positions of one phase: all that the builder needs to know.
typedef struct {
    const void *context;
    uint32_t goal;
    AxialMask moves;
    CostKey (*after)(const void *context, uint32_t key, int axial);
    // Returns, as bits, the symmetries that keep the key's symmetry class.
    unsigned (*stabiliser)(const void *context, uint32_t key);
    // Returns the key after one of those symmetries.
    uint32_t (*image)(const void *context, uint32_t key, int symmetry);
} CostSpace;

// Fills a map, whose place is set and whose buckets are zeroed, by Dijkstra's algorithm. `progress`
// may be NULL. Returns false if the thread is cancelled.
bool cost_map_build(CostMap *map, CostBucket *buckets, const CostViews *views,
                    const CostSpace *space, const Progress *progress, Error *error);
// Returns a position's entry.
uint32_t cost_map_read(const CostMap *map, const CostBucket *buckets, int view, uint32_t key);

// Returns the index of the bucket at which the search for a position starts.
static inline uint32_t cost_map_home(const CostMap *map, int view, uint32_t key)
{
    return map->first + (uint32_t)view * map->view_buckets +
           (uint32_t)hashed_slot(key, map->view_buckets);
}

// Returns the index of the bucket into which a full one overflows.
static inline uint32_t cost_map_next(const CostMap *map, int view, uint32_t bucket)
{
    const uint32_t first = map->first + (uint32_t)view * map->view_buckets;
    return bucket + 1 < first + map->view_buckets ? bucket + 1 : first;
}

// Returns the least cost of a position's solutions that do not begin on the barred axis, which may
// be AXIS_COUNT. Returns COST_BEYOND if that is more than the radius.
static inline int cost_entry_least(uint32_t entry, int barred_axis)
{
    const uint64_t open = entry | (uint64_t)COST_BEYOND << COST_FIELD_BITS * barred_axis;
    const int x = (int)(open & COST_BEYOND);
    const int y = (int)(open >> COST_FIELD_BITS & COST_BEYOND);
    const int z = (int)(open >> 2 * COST_FIELD_BITS & COST_BEYOND);
    const int least = x < y ? x : y;
    return least < z ? least : z;
}

// Returns a set that has the first move of each of a position's solutions within `budget`. The
// budget must be within the radius.
static inline AxialMask cost_entry_moves(uint32_t entry, int budget)
{
    AxialMask moves = 0;
#pragma GCC unroll 3
    for (int axis = 0; axis < AXIS_COUNT; axis++) {
        const uint32_t field = entry >> COST_FIELD_BITS * axis;
        const int spare = budget - (int)(field & COST_BEYOND);
        const unsigned best = field >> COST_MOVE_SHIFT & (AXIAL_PER_AXIS - 1);
        const bool has_rivals = (best == 0) | (spare + ((field & COST_RUNNER_UP) != 0) > 1);
        const AxialMask own = (0xfffeU * has_rivals | 1U << best) & 0xfffeU * (spare >= 0);
        moves |= own << AXIAL_PER_AXIS * axis;
    }
    return moves;
}
