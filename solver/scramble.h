// Scrambles: random cubes as the World Cube Association (WCA) draws them, and moves that reach a
// cube by a route that has nothing to do with its solutions.
#pragma once

#include "common/base/maths/random.h"
#include "solver/target_search.h"

enum { SCRAMBLE_MAX = 250 };

typedef struct {
    int count;
    Turn turns[SCRAMBLE_MAX];
} Scramble;

// Returns the fewest moves that a scrambled cube may be from solved, by the WCA's regulation 4b3.
int scramble_least_distance(int size);
// Returns how many moves the cube is from solved, or scramble_least_distance if it is no nearer.
int scramble_distance(const Cube *cube);
// Returns a random cube. All that keep the least distance are equally likely.
Cube scramble_draw_cube(int size, Random *random);
// Returns whether so many neighbouring stickers match that the cube is hardly a random one. It is
// never true of a 2x2x2, which has too few stickers to tell.
bool scramble_is_orderly(const Cube *cube);

// Gives moves that lead from a solved cube to this one. With `may_rotate`, up to two rotations come
// first, which put the colours as on `cube`. Unless the cube is orderly the moves make a detour, so
// that undoing them is no solution that a search would find.
bool scramble_find(const Cube *cube, bool may_rotate, CubeSolver *solve, void *context,
                   Scramble *scramble, Error *error);
// Returns the moves that undo these, of which there are at most SCRAMBLE_MAX. It suits a Domino
// too.
Scramble scramble_undoing(const Turn *turns, int count);
// Returns the cube that the scramble makes of a solved one.
Cube scramble_result(const Scramble *scramble, int size);

enum { SCRAMBLE_NEIGHBOURS_MAX = 9 * (SIZE_LARGEST - 1) };
// Gives every cube that is one outer block turn from this one, held some way. Returns how many.
int scramble_neighbours(const Cube *cube, Cube neighbours[SCRAMBLE_NEIGHBOURS_MAX]);
