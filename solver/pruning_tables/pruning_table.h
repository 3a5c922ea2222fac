// Pruning tables: their layout, and the builder that all of them share.
//
// A pruning table holds, for each value of two coordinates, the fewest moves that bring those
// coordinates to their goal. A whole cube needs at least as many. So IDA* can drop every node whose
// entry is more than the moves that are left, and lose no solution.
//
// The folders beside this file hold one module for each table. The 4x4x4's first table is in
// stage1/centres.c. solver/tables/catalogue.c lists them all, in the order of building.
#pragma once

#include "common/base/error.h"

#include <stddef.h>
#include <stdint.h>

enum {
    DISTANCE_LEVELS = 24, // more than any distance in any table
    PRUNING_BATCH = 2048, // the most cells that a callback gets at a time
};

// An index into a pruning table. The row is one coordinate, and the column is the other. In a table
// with symmetry reduction the row is a symmetry class, and the column is seen through the symmetry
// that leads to the class's representative.
typedef struct {
    uint16_t row, column;
} TableCell;

// A callback that is told how much of a table has been built.
typedef struct {
    void (*report)(void *context, double fraction); // on the calling thread
    void *context;
} Progress;

// Two coordinates, with their moves, symmetries and goals: all that the builder needs to know.
typedef struct {
    int rows, columns, moves;
    int symmetries; // 0 without symmetry reduction
    const void *context;
    // Writes where a move takes these cells of a row. Each move's inverse must be a move too.
    void (*apply_move)(const void *context, int row, int move, const uint16_t *columns, int count,
                       TableCell *to);
    // Returns false unless the symmetry keeps the row. If it does, writes where it takes these
    // cells: the images stand for the same positions, and so must get the same distances.
    bool (*apply_symmetry)(const void *context, int row, int symmetry, const uint16_t *columns,
                           int count, TableCell *to);
    const TableCell *goals;
    int goal_count;
} CoordinateSpace;

typedef enum {
    PRUNING_EXACT, // one byte for each cell
    PRUNING_PACKED, // modulo 3, five cells to a byte; see packed_distance
} PruningEncoding;

#define PACKED_ROW_BYTES(columns) (((columns) + 4) / 5)

// Fills a zeroed pruning table by breadth-first search from the goals, and `counts` with the
// number of cells at each distance. `progress` may be NULL. Returns false if memory runs out, the
// thread is cancelled, or some cell cannot be reached.
bool pruning_table_build(const CoordinateSpace *space, PruningEncoding encoding, void *table,
                         uint32_t counts[DISTANCE_LEVELS], const Progress *progress, Error *error);

// A callback that gets up to PRUNING_BATCH cells of one row, all at the same distance.
typedef void CellVisitor(void *context, int distance, int row, const uint16_t *columns, int count);
// Calls `visit` for every cell within `radius` moves of a goal, nearest first. Returns false if
// memory runs out or the thread is cancelled.
bool pruning_table_visit_near(const CoordinateSpace *space, int radius, CellVisitor *visit,
                              void *context, Error *error);

// Returns the index of the byte that holds this cell in a packed table.
static inline uint32_t packed_entry(TableCell cell, size_t row_bytes)
{
    return (uint32_t)(cell.row * row_bytes + cell.column / 5);
}

// Returns the slot at which a hash table of cells first looks for a key (Fibonacci hashing).
static inline size_t hashed_slot(uint64_t key, size_t slots)
{
    return (size_t)((key * UINT64_C(0x9e3779b97f4a7c15) >> 32) * slots >> 32);
}

// Returns a cell's distance, from its byte in a packed table and the distance of any neighbour.
// One move changes a distance by -1, 0 or 1, so the distance modulo 3 tells which it was.
static inline int packed_distance(uint8_t byte, unsigned column, int neighbour)
{
    // A byte holds its digits as a base-3 fraction of 256, so two multiplications bring one out.
    static const uint8_t powers[] = {1, 3, 9, 27, 81};
    const unsigned digit = (uint8_t)(byte * powers[column % 5]) * 3U >> 8;
    return neighbour - 1 + (int)((digit + 3 * DISTANCE_LEVELS + 1 - (unsigned)neighbour) % 3);
}
