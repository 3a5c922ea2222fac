// What the SIMD kernels share. The kernels are written in SIMDe, and the Makefile compiles this
// folder once for each value of VARIANT.
#pragma once

#include "solver/tables/table_set.h"
#include "solver/vector/kernels.h"

#include <simde/x86/avx2.h>

#ifndef VARIANT
#define VARIANT baseline
#endif
#define JOINED(name, variant) name##_##variant
#define IN_VARIANT(name, variant) JOINED(name, variant)
// Gives a kernel's name the suffix of the variant that is being compiled.
#define LOOP(name) IN_VARIANT(name, VARIANT)

// Each stage's kernel that makes children. kernels.h describes the types of kernel.
Expand LOOP(expand_centres), LOOP(expand_pairing), LOOP(expand_orientation);
// Each stage's kernel that completes a child.
Complete LOOP(complete_centres), LOOP(complete_pairing), LOOP(complete_orientation);
// The kernel that ranks the permutations of phase 5.
ReadPhase5 LOOP(read_phase5);
// The kernel that makes children with cost tables.
ExpandByCost LOOP(expand_by_cost);
// The kernel that looks up their phase 5.
PricePhase5 LOOP(price_phase5);
// The kernel with which the PairingTable is built.
MapPairings LOOP(map_pairings);

typedef simde__m256i SimdVector; // two halves of sixteen lanes

// Prefetches an entry of a large table, which is used once and should push nothing out of the
// caches.
static inline void prefetch_once(const void *entry)
{
    __builtin_prefetch(entry, 0, 0);
}

// Returns the lanes as a vector.
static inline SimdVector load(const Lanes *lanes)
{
    return simde_mm256_loadu_si256(lanes->at);
}

// Returns a vector of sixteen bytes from `low` and sixteen from `high`.
static inline SimdVector load_halves(const uint8_t *low, const uint8_t *high)
{
    return simde_mm256_set_m128i(simde_mm_loadu_si128(high), simde_mm_loadu_si128(low));
}

// Returns the vector whose lane i is items[places[i]], across both halves.
static inline SimdVector gather(SimdVector items, SimdVector places)
{
    const simde__m128i low = simde_mm256_castsi256_si128(items);
    const simde__m128i high = simde_mm256_extracti128_si256(items, 1);
    // A shuffle gives 0 where the top bit of its index is set.
    const SimdVector in_high = simde_mm256_sub_epi8(places, simde_mm256_set1_epi8(16));
    const SimdVector in_low = simde_mm256_xor_si256(in_high, simde_mm256_set1_epi8(INT8_MIN));
    return simde_mm256_or_si256(
        simde_mm256_shuffle_epi8(simde_mm256_set_m128i(low, low), in_low),
        simde_mm256_shuffle_epi8(simde_mm256_set_m128i(high, high), in_high));
}

// Writes the ranks of four permutations at once, each of eight values below 16. A rank is the
// Lehmer code: digit i counts the later values that are smaller than value i.
static inline void rank_permutations(SimdVector permutations, uint32_t ranks[4])
{
    // With the values reversed, the zeros that a shift brings in never count.
    const SimdVector reversed = simde_mm256_xor_si256(permutations, simde_mm256_set1_epi8(15));
    SimdVector later = reversed;
    SimdVector digits = simde_mm256_setzero_si256();
    for (int shift = 1; shift < 8; shift++) {
        later = simde_mm256_srli_epi64(later, 8);
        digits = simde_mm256_sub_epi8(digits, simde_mm256_cmpgt_epi8(later, reversed));
    }
    // The digits weigh 7!, 6!, ..., 0. They are summed in pairs with weights 7, 5, 3 and 1, and the
    // pairs are then weighed by 6!, 4!, 2! and 1.
    const SimdVector pairs =
        simde_mm256_maddubs_epi16(digits, simde_mm256_set1_epi64x(0x0001010301050107));
    uint32_t sums[8];
    simde_mm256_storeu_si256(
        sums, simde_mm256_madd_epi16(pairs, simde_mm256_set1_epi64x(0x00010002001802d0)));
    for (size_t i = 0; i < 4; i++)
        ranks[i] = sums[2 * i] + sums[2 * i + 1];
}

// Returns the coordinates of phase 5, for pieces that have solved phase 4.
static inline Phase5State phase5_state_of(SimdVector pieces)
{
    // The four middle edges are ranked as the start of a permutation of eight, padded with 15s.
    const SimdVector tail = simde_mm256_set_epi32(0x0f0f0f0f, 0, 0, 0, 0, 0, 0, 0);
    uint32_t ranks[4];
    rank_permutations(simde_mm256_or_si256(pieces, tail), ranks);
    const uint32_t middle = ranks[3] / 5040 * 6 + ranks[3] % 5040 / 720 * 2 + ranks[3] % 720 / 120;
    return (Phase5State){{(uint16_t)ranks[0], (uint16_t)ranks[2]}, (uint16_t)middle};
}

// Prefetches a child's entry in a packed pruning table with rows of `row_bytes`, and leaves the
// child's distance to be read later.
static inline void defer_distance(const void *distances, size_t row_bytes, const Node *node,
                                  Node *child)
{
    child->entry = packed_entry(child->cell, row_bytes);
    child->distance = node->distance;
    __builtin_prefetch((const uint8_t *)distances + child->entry);
}

// Sets a child's distance from its parent's move masks, with no lookup in the pruning table.
static inline void set_distance_from_masks(PruningMasks masks, const Node *node, Node *child)
{
    child->entry = ENTRY_READ;
    child->distance = move_masks_distance_after(masks, node->distance, child->move);
}

// Returns whether the filter of stage 1 or 3 applies to a node that has `remaining` moves left.
static inline bool ending_filter_applies(NodeLimits limits, int remaining, const Node *node)
{
    return limits.use_filters && remaining == ENDING_MOVES &&
           node->distance >= ENDING_LEAST_DISTANCE;
}
