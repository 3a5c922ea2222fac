// The perimeter filters of stage 2: `pairing-sieve.table` and `large-sieve-*.table`.
//
// Stage 2's pruning tables see the wings and the centres apart, so their bound is weak. Perimeter
// search stores all positions within a radius of the goal, wings and centres together. A node with
// that many moves left is dropped unless it is among them. Each perimeter is stored as a Bloom
// filter, which may let a position from outside through but never rejects one from inside.
#pragma once

#include "solver/filters/filter.h"
#include "solver/pruning_tables/stage2/faces.h"
#include "solver/pruning_tables/stage2/pairing.h"

// The radii are 8, 9 and 10, and the small tables have only the first. These filters let through
// about a sixth, a fiftieth and a seventh of the positions beyond their radius.
enum { PERIMETER_LEAST_RADIUS = 8, PERIMETER_COUNT = 3 };
enum { PERIMETER_8_WORDS = 390000, PERIMETER_9_WORDS = 8000000, PERIMETER_10_WORDS = 32000000 };

typedef struct {
    uint64_t word_count;
    // By symmetry, and by row or column of the FaceTable. The exclusive or of the two numbers names
    // the centres as seen through that symmetry, alike for all four goals.
    uint32_t of_row[PAIRING_SYMMETRIES][FACE_ROWS];
    uint32_t of_column[PAIRING_SYMMETRIES][FACE_COLUMNS];
    uint64_t words[]; // the Bloom filter
} PerimeterFilter;

#define PERIMETER_BYTES(words) (sizeof(PerimeterFilter) + (words) * sizeof(uint64_t))

// Returns the hash of a node of stage 2. No two positions that differ have the same hash.
static inline uint64_t perimeter_hash(const PerimeterFilter *perimeter, const Node *node)
{
    const uint32_t faces = perimeter->of_row[node->symmetry][node->second_cell.row] ^
                           perimeter->of_column[node->symmetry][node->second_cell.column];
    uint64_t hash = ((uint64_t)faces << 32 | cell_key(node->cell)) * UINT64_C(0x9e3779b97f4a7c15);
    hash = (hash ^ hash >> 32) * UINT64_C(0xd6e8feb86659fd93);
    return hash ^ hash >> 32;
}

// Returns the three bits that stand for a hash. All are in one word, to cost one cache miss.
static inline uint64_t perimeter_bits(uint64_t hash)
{
    return UINT64_C(1) << (hash >> 58) | UINT64_C(1) << (hash >> 52 & 63) |
           UINT64_C(1) << (hash >> 46 & 63);
}

// Returns the index of the word that holds a hash's bits.
static inline size_t perimeter_word(const PerimeterFilter *perimeter, uint64_t hash)
{
    return (size_t)((hash & UINT32_MAX) * perimeter->word_count >> 32);
}
