// Shortest solutions for a 4x4x4 that is close to solved, by meeting in the middle.
//
// `near-solved.table` is a hash table of every cube within three moves of solved. A search of three
// moves from the given cube reaches one of those exactly if the cube is within six. The file also
// holds the permutations of the stickers, with which the stages replay their moves quickly.
#pragma once

#include "solver/coordinates/node.h"

enum { NEAR_HALF = 3, NEAR_MOVES = 2 * NEAR_HALF, NEAR_BUCKETS = 1 << 15 };

typedef struct {
    uint64_t key; // a hash of the stickers, whatever the colours are called; 0 if free
    uint8_t length;
    uint8_t moves[NEAR_HALF]; // that make this cube of a solved one
} NearEntry;

typedef struct {
    uint8_t sticker_source[MOVE_COUNT][STICKERS_MAX]; // where each sticker comes from in a move
    uint8_t view_source[AXIS_COUNT][STICKERS_MAX]; // and in an axis rotation
    NearEntry entries[NEAR_BUCKETS];
} NearTable;

// Fills a zeroed NearTable. Always returns true.
bool near_table_build(void *table, const Progress *progress, Error *error);
// Writes a shortest solution and returns its length, or -1 if it is over NEAR_MOVES.
int near_solve(const NearTable *table, const Cube *cube, uint8_t moves[NEAR_MOVES]);
// Returns a 4x4x4 after some of the solver's moves. It is faster than cube_turn.
Cube near_cube_after(const NearTable *table, const Cube *cube, const uint8_t *moves, int count);
// Returns a 4x4x4 rotated so that its axis number `axis_rotation` becomes the x axis.
Cube near_cube_rotated(const NearTable *table, const Cube *cube, int axis_rotation);
