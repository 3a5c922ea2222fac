// Shortest solutions for cubes close to solved, by meeting in the middle.
#pragma once

#include "solver/coordinates/node.h"

enum { NEAR_HALF = 3, NEAR_MOVES = 2 * NEAR_HALF, NEAR_BUCKETS = 1 << 15 };

typedef struct {
    uint64_t key; // a hash of the stickers, whatever the colours are called; 0 if free
    uint8_t length;
    uint8_t moves[NEAR_HALF]; // that make this cube of a solved one
} NearEntry;

typedef struct {
    uint8_t sticker_source[MOVE_COUNT][STICKERS_MAX];
    uint8_t view_source[AXIS_COUNT][STICKERS_MAX];
    NearEntry entries[NEAR_BUCKETS];
} NearTable;

bool near_table_build(void *table, const Progress *progress, Error *error);
// Writes a shortest solution and returns its length, or -1 if it is over NEAR_MOVES.
int near_solve(const NearTable *table, const Cube *cube, uint8_t moves[NEAR_MOVES]);
// cube_turn for the solver's moves on a 4x4x4, only faster.
Cube near_cube_after(const NearTable *table, const Cube *cube, const uint8_t *moves, int count);
// The cube as a lead sees it whose x axis is the cube's axis number `thirds`.
Cube near_cube_seen(const NearTable *table, const Cube *cube, int thirds);
