// Each stage has a sieve: one test, a fixed number of moves before the goal, that drops nearly all
// the nodes whose subtrees hold nothing, and never another.
#pragma once

#include "solver/coordinates/reduced/orientation.h"
#include "solver/coordinates/reduction/centres.h"
#include "solver/coordinates/reduction/faces.h"
#include "solver/coordinates/reduction/pairing.h"

// The first and the last stage list the endings of this length, for cells that have few of them.
enum { ENDING_MOVES = 5, ENDING_LEAST_DISTANCE = ENDING_MOVES - 1 };

// ---- Separating: each ending needs one wing of every edge to start in a certain set of slots.

enum { PARTING_SLOTS = 18000, PARTING_MORE_BLOCKS = 2400 };

// 32 such sets side by side: a slot's word has a bit for each.
typedef struct {
    uint32_t sets_with[ORBIT_SLOTS_MAX];
} PartingBlock;

typedef struct {
    _Alignas(64) uint32_t key;
    uint32_t more, more_count; // among the sieve's further blocks
    bool has_too_many; // to be worth listing
    PartingBlock first;
} Partings;

typedef struct {
    Lanes wing_under[SYMMETRY_COUNT];
    Partings cells[PARTING_SLOTS];
    PartingBlock more[PARTING_MORE_BLOCKS];
} PartingSieve;

// ---- Reducing: a Bloom filter of all positions within a radius, wings and faces together.

// The small tables have the first. Each lets through about a sixth, a fiftieth and a seventh of the
// positions beyond it.
enum { PERIMETER_LEAST_RADIUS = 8, PERIMETER_COUNT = 3 };
enum { PERIMETER_8_WORDS = 390000, PERIMETER_9_WORDS = 8000000, PERIMETER_10_WORDS = 32000000 };

typedef struct {
    uint64_t word_count;
    // Their exclusive or names the faces in a pairing cell's frame, alike for all four goals.
    uint32_t of_row[PAIRING_SYMMETRIES][FACE_ROWS];
    uint32_t of_column[PAIRING_SYMMETRIES][FACE_COLUMNS];
    uint64_t words[];
} Perimeter;

#define PERIMETER_BYTES(words) (sizeof(Perimeter) + (words) * sizeof(uint64_t))

// ---- Finishing: where each ending takes the pieces, so that phase 5 can be bounded at once.

enum { SHUFFLE_SLOTS = 12000, SHUFFLES_MAX = 19000 };

typedef struct {
    uint32_t key;
    uint16_t first, count;
} Shuffles;

typedef struct {
    Lanes source_under[ORIENTATION_SYMMETRIES], name_under[ORIENTATION_SYMMETRIES];
    Shuffles cells[SHUFFLE_SLOTS];
    Lanes shuffles[SHUFFLES_MAX];
} ShuffleSieve;

// `tables` are the Tables, as far as they have been loaded.
typedef bool SieveBuilder(void *sieve, const void *tables, const Progress *progress, Error *error);
SieveBuilder parting_sieve_build, perimeter_8_build, perimeter_9_build, perimeter_10_build,
    shuffle_sieve_build;

// Never 0, which marks a free slot.
static inline uint32_t cell_key(Cell cell)
{
    return ((uint32_t)cell.row << 16 | cell.column) + 1;
}

static inline size_t cell_slot(Cell cell, size_t slots)
{
    return hashed_slot(cell_key(cell), slots);
}

// No two positions that differ have the same.
static inline uint64_t perimeter_hash(const Perimeter *perimeter, const Node *node)
{
    const uint32_t faces = perimeter->of_row[node->symmetry][node->side.row] ^
                           perimeter->of_column[node->symmetry][node->side.column];
    uint64_t hash = ((uint64_t)faces << 32 | cell_key(node->cell)) * UINT64_C(0x9e3779b97f4a7c15);
    hash = (hash ^ hash >> 32) * UINT64_C(0xd6e8feb86659fd93);
    return hash ^ hash >> 32;
}

static inline uint64_t perimeter_bits(uint64_t hash)
{
    return UINT64_C(1) << (hash >> 58) | UINT64_C(1) << (hash >> 52 & 63) |
           UINT64_C(1) << (hash >> 46 & 63);
}

static inline size_t perimeter_word(const Perimeter *perimeter, uint64_t hash)
{
    return (hash & UINT32_MAX) * perimeter->word_count >> 32;
}
