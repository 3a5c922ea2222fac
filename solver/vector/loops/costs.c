// The SIMD kernels of stage 3 with cost tables: the lookups in the two cost maps.
#include "solver/vector/loops/loops.h"

// A position whose bucket has been prefetched.
typedef struct {
    uint32_t key, bucket;
    uint8_t view, symmetry, remaining, move, parent;
} CostProbe;

// Writes the probes' entries. A probe that overflows its bucket waits for the next round, while
// the next bucket is prefetched. Nothing here branches on what it finds, which cannot be predicted.
static inline void read_entries(const CostTables *own, const CostMap *map, CostProbe *probes,
                                int count, uint32_t *entries)
{
    uint8_t open[COST_BATCH_MAX];
    for (int i = 0; i < count; i++)
        open[i] = (uint8_t)i;
    while (count) {
        int left = 0;
        for (int i = 0; i < count; i++) {
            const int index = open[i];
            const CostBucket *bucket = &own->buckets[probes[index].bucket];
            const SimdVector matches =
                simde_mm256_cmpeq_epi32(simde_mm256_set1_epi32((int32_t)(probes[index].key + 1)),
                                        simde_mm256_loadu_si256(bucket->tags));
            const unsigned found =
                (unsigned)simde_mm256_movemask_ps(simde_mm256_castsi256_ps(matches));
            entries[index] = bucket->entries[__builtin_ctz(found | 1U << (COST_BUCKET_SLOTS - 1))] |
                             COST_ENTRY_BEYOND * (uint32_t)!found;
            open[left] = (uint8_t)index;
            left += !found & (bucket->tags[COST_BUCKET_SLOTS - 1] != 0);
        }
        for (int i = 0; i < left; i++) {
            CostProbe *probe = &probes[open[i]];
            probe->bucket = cost_map_next(map, probe->view, probe->bucket);
            __builtin_prefetch(&own->buckets[probe->bucket]);
        }
        count = left;
    }
}

// Makes the cells of the nodes' children, and prefetches their buckets. Returns how many.
static inline int probe_children(const Tables *tables, const CostTables *own, const CostNode *nodes,
                                 int first, int end, CostProbe *probes)
{
    const CostViews *views = &own->views;
    CostProbe *probe = probes;
    for (int parent = first; parent < end; parent++) {
        const CostNode *node = &nodes[parent];
        const SymCoordinate *rows = own->row_after[node->cell.row];
        const uint16_t *columns = own->column_after[node->cell.column];
        const uint8_t *view_under = views->under[node->view];
        const uint8_t *costs = views->costs[node->view].of;
        const int remaining = node->remaining;
        for (AxialMask moves = node->moves; moves; moves &= moves - 1, probe++) {
            const int axial = __builtin_ctzll(moves);
            const SymCoordinate to = rows[axial];
            const uint32_t key = cost_tables_phase4_key((TableCell){
                to.row, tables->orientation->twists_under[columns[axial]][to.symmetry]});
            const uint8_t view = view_under[to.symmetry];
            const uint32_t bucket = cost_map_home(&own->phase4, view, key);
            __builtin_prefetch(&own->buckets[bucket]);
            *probe = (CostProbe){.key = key,
                                 .bucket = bucket,
                                 .view = view,
                                 .symmetry = to.symmetry,
                                 .remaining = (uint8_t)(remaining - costs[axial]),
                                 .move = (uint8_t)axial,
                                 .parent = (uint8_t)parent};
        }
    }
    return (int)(probe - probes);
}

int LOOP(expand_by_cost)(const Tables *tables, const CostTables *own, const CostNode *nodes,
                         int first, int end, CostNode *children)
{
    const CostViews *views = &own->views;
    CostProbe probes[COST_CHILDREN_MAX];
    uint32_t entries[COST_CHILDREN_MAX];
    uint8_t near[COST_CHILDREN_MAX];
    const int count = probe_children(tables, own, nodes, first, end, probes);
    read_entries(own, &own->phase4, probes, count, entries);
    int near_count = 0;
    for (int i = 0; i < count; i++) {
        const CostProbe *probe = &probes[i];
        const uint32_t entry = entries[i] * (probe->remaining <= own->phase4.radius);
        const int axis = views->axis_under[probe->symmetry][axial_axis(probe->move)];
        entries[near_count] = entry;
        near[near_count] = (uint8_t)i;
        near_count += cost_entry_least(entry, axis) <= probe->remaining;
    }
    const uint32_t goal = cost_tables_phase4_key(tables->orientation->goal);
    CostNode *child = children;
    for (int i = 0; i < near_count; i++) {
        const CostProbe *probe = &probes[near[i]];
        const CostNode *node = &nodes[probe->parent];
        const int axis = views->axis_under[probe->symmetry][axial_axis(probe->move)];
        const bool is_stuck = (probe->key == goal) & (probe->remaining < own->least_detour);
        const AxialMask moves = cost_entry_moves(entries[i], probe->remaining) &
                                cost_views_affordable(views, probe->view, probe->remaining) &
                                ~axial_about(axis) & AXIAL_ALL * !is_stuck;
        const uint8_t own_move = views->move_before[node->symmetry][probe->move];
        child->moves = moves;
        child->cell = (TableCell){(uint16_t)(probe->key >> 16), (uint16_t)probe->key};
        child->symmetry = tables->orientation->product[node->symmetry][probe->symmetry];
        child->view = probe->view;
        child->remaining = probe->remaining;
        child->move = own_move;
        child->parent = probe->parent;
        simde_mm256_storeu_si256(
            child->pieces.at,
            simde_mm256_shuffle_epi8(load(&node->pieces), load(&own->source[own_move])));
        const SymCoordinate *rows = own->row_after[child->cell.row];
        __builtin_prefetch(&rows[__builtin_ctzll(moves | (AxialMask)1 << (AXIAL_COUNT - 1))]);
        __builtin_prefetch(&rows[63 - __builtin_clzll(moves | 1)]);
        child += (moves != 0) | (probe->remaining == 0);
    }
    return (int)(child - children);
}

void LOOP(price_phase5)(const CostTables *own, int view, const CostNode *nodes,
                        const uint8_t *chosen, int count, uint8_t *costs)
{
    CostProbe probes[COST_BATCH_MAX];
    Phase5State states[COST_BATCH_MAX];
    for (int i = 0; i < count; i++)
        states[i] = phase5_state_of(load(&nodes[chosen[i]].pieces));
    for (int i = 0; i < count; i++) {
        const SymCoordinate corners = own->corner_classes[states[i].permutation[PHASE5_CORNERS]];
        CostProbe *probe = &probes[i];
        probe->key = cost_tables_phase5_key(own, corners, states[i]);
        probe->view = own->views.under[view][corners.symmetry];
        probe->symmetry = corners.symmetry;
        probe->bucket = cost_map_home(&own->phase5, probe->view, probe->key);
        __builtin_prefetch(&own->buckets[probe->bucket]);
    }
    uint32_t entries[COST_BATCH_MAX];
    read_entries(own, &own->phase5, probes, count, entries);
    for (int i = 0; i < count; i++) {
        const int axis = axial_axis(nodes[chosen[i]].move);
        costs[i] =
            (uint8_t)cost_entry_least(entries[i], own->views.axis_under[probes[i].symmetry][axis]);
    }
}
