// The builder of cost maps: Dijkstra's algorithm from the goal, one whole-number cost at a time.
//
// Each pass goes over the map and makes the moves that end at exactly the next cost. The pass that
// overfills the map is undone, so the map holds all positions within its radius and no others.
#include "solver/cost_tables/cost_map.h"

#include "common/base/cancel.h"

enum {
    LOAD_PERCENT_MOST = 75, // in a fuller map, too many lookups read a second bucket
    PENDING_MOST = 32, // arrivals that wait while their buckets are prefetched
    BUCKETS_PER_REPORT = 1 << 14,
};

// A way from a position to the goal, at the cost of the present pass.
typedef struct {
    uint32_t key;
    uint8_t view;
    uint8_t move; // the way's first
} CostArrival;

typedef struct {
    CostMap *map;
    CostBucket *buckets;
    const CostViews *views;
    const CostSpace *space;
    int cost; // of the present pass
    uint32_t room[SYMMETRY_COUNT]; // the positions that each view may still get
    bool is_full;
    int pending_count;
    CostArrival pending[PENDING_MOST];
} CostMapBuilder;

typedef struct {
    uint32_t bucket;
    int slot;
} CostPlace;

// Returns the place that has the key, or else the free one where it belongs.
static CostPlace find(const CostMap *map, const CostBucket *buckets, int view, uint32_t key)
{
    for (uint32_t at = cost_map_home(map, view, key);; at = cost_map_next(map, view, at))
        for (int slot = 0; slot < COST_BUCKET_SLOTS; slot++)
            if (buckets[at].tags[slot] == key + 1 || !buckets[at].tags[slot])
                return (CostPlace){at, slot};
}

uint32_t cost_map_read(const CostMap *map, const CostBucket *buckets, int view, uint32_t key)
{
    const CostPlace place = find(map, buckets, view, key);
    const CostBucket *bucket = &buckets[place.bucket];
    return bucket->tags[place.slot] ? bucket->entries[place.slot] : COST_ENTRY_BEYOND;
}

// Returns a position's entry, which is added if it is new. Returns NULL if the map is full.
static uint32_t *find_or_add(CostMapBuilder *builder, int view, uint32_t key)
{
    const CostPlace place = find(builder->map, builder->buckets, view, key);
    CostBucket *bucket = &builder->buckets[place.bucket];
    if (!bucket->tags[place.slot]) {
        builder->is_full |= builder->room[view] == 0;
        if (builder->is_full)
            return NULL;
        builder->room[view]--;
        builder->map->positions++;
        bucket->tags[place.slot] = key + 1;
        bucket->entries[place.slot] = COST_ENTRY_BEYOND;
    }
    return &bucket->entries[place.slot];
}

static void record(CostMapBuilder *builder, CostArrival arrival)
{
    uint32_t *entry = find_or_add(builder, arrival.view, arrival.key);
    if (!entry || *entry == 0) // the goal needs no way
        return;
    const int shift = COST_FIELD_BITS * axial_axis(arrival.move);
    const uint32_t move = arrival.move % AXIAL_PER_AXIS;
    const uint32_t move_bits = (uint32_t)(AXIAL_PER_AXIS - 1) << COST_MOVE_SHIFT << shift;
    const int known = (int)(*entry >> shift & COST_BEYOND);
    if (known == COST_BEYOND)
        *entry ^= ((uint32_t)(COST_BEYOND ^ builder->cost) | move << COST_MOVE_SHIFT) << shift;
    else if (known == builder->cost && (*entry & move_bits) != move << COST_MOVE_SHIFT << shift)
        *entry &= ~move_bits;
    else if (known == builder->cost - 1)
        *entry |= (uint32_t)COST_RUNNER_UP << shift;
}

static void record_pending(CostMapBuilder *builder)
{
    for (int i = 0; i < builder->pending_count; i++)
        record(builder, builder->pending[i]);
    builder->pending_count = 0;
}

// Notes an arrival at a position, and at its images, which stand for the same cubes.
static void arrive(CostMapBuilder *builder, CostArrival arrival)
{
    const CostSpace *space = builder->space;
    const CostViews *views = builder->views;
    for (unsigned left = space->stabiliser(space->context, arrival.key); left; left &= left - 1) {
        const int symmetry = __builtin_ctz(left);
        const CostArrival image = {
            symmetry ? space->image(space->context, arrival.key, symmetry) : arrival.key,
            views->under[arrival.view][symmetry], views->move_under[symmetry][arrival.move]};
        __builtin_prefetch(&builder->buckets[cost_map_home(builder->map, image.view, image.key)]);
        builder->pending[builder->pending_count++] = image;
        if (builder->pending_count == PENDING_MOST)
            record_pending(builder);
    }
}

// Makes those moves from a position that end at the cost of the present pass.
static void push(CostMapBuilder *builder, int view, uint32_t key, uint32_t entry)
{
    const CostSpace *space = builder->space;
    const CostViews *views = builder->views;
    for (int axis = 0; axis < AXIS_COUNT; axis++) {
        const int cost = builder->cost - cost_entry_least(entry, axis);
        if (cost <= 0 || cost > AXIAL_COST_MAX)
            continue;
        AxialMask moves = views->within[view][cost] & ~views->within[view][cost - 1];
        for (moves &= space->moves & axial_about(axis); moves; moves &= moves - 1) {
            const int axial = __builtin_ctzll(moves);
            const CostKey to = space->after(space->context, key, axial);
            arrive(builder, (CostArrival){to.key, views->under[view][to.symmetry],
                                          views->move_under[to.symmetry][axial_inverse(axial)]});
        }
    }
}

static uint32_t bucket_count(const CostMapBuilder *builder)
{
    return builder->views->count * builder->map->view_buckets;
}

static bool run_pass(CostMapBuilder *builder, const Progress *progress, Error *error)
{
    const CostMap *map = builder->map;
    for (uint32_t at = 0; at < bucket_count(builder) && !builder->is_full; at++) {
        const CostBucket *bucket = &builder->buckets[map->first + at];
        for (int slot = 0; slot < COST_BUCKET_SLOTS && bucket->tags[slot]; slot++)
            push(builder, (int)(at / map->view_buckets), bucket->tags[slot] - 1,
                 bucket->entries[slot]);
        if (at % BUCKETS_PER_REPORT)
            continue;
        if (!cancel_check(error))
            return false;
        if (progress)
            progress->report(progress->context,
                             map->positions / ((double)bucket_count(builder) * COST_BUCKET_SLOTS));
    }
    record_pending(builder);
    return true;
}

// Forgets the costs of the present pass. The positions that it added came last, so no lookup of
// another position needs their slots.
static void undo_pass(CostMapBuilder *builder)
{
    CostBucket *buckets = &builder->buckets[builder->map->first];
    for (CostBucket *bucket = buckets; bucket < buckets + bucket_count(builder); bucket++)
        for (int slot = 0; slot < COST_BUCKET_SLOTS && bucket->tags[slot]; slot++) {
            for (int shift = 0; shift < AXIS_COUNT * COST_FIELD_BITS; shift += COST_FIELD_BITS)
                if ((int)(bucket->entries[slot] >> shift & COST_BEYOND) == builder->cost)
                    bucket->entries[slot] |= (uint32_t)COST_BEYOND << shift;
            if (cost_entry_least(bucket->entries[slot], AXIS_COUNT) == COST_BEYOND) {
                bucket->tags[slot] = 0;
                builder->map->positions--;
            }
        }
}

bool cost_map_build(CostMap *map, CostBucket *buckets, const CostViews *views,
                    const CostSpace *space, const Progress *progress, Error *error)
{
    CostMapBuilder builder = {.map = map, .buckets = buckets, .views = views, .space = space};
    for (int view = 0; view < views->count; view++) {
        builder.room[view] = map->view_buckets * COST_BUCKET_SLOTS * LOAD_PERCENT_MOST / 100;
        uint32_t *goal = find_or_add(&builder, view, space->goal);
        if (goal)
            *goal = 0;
    }
    for (builder.cost = 1; builder.cost < COST_BEYOND; builder.cost++) {
        if (!run_pass(&builder, progress, error))
            return false;
        if (builder.is_full) {
            undo_pass(&builder);
            break;
        }
        map->radius = builder.cost;
    }
    return true;
}
