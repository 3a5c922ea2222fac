// Judges whether an attempt's cube was fully scrambled. docs/guides/history.md has the rules.
#pragma once

#include "common/base/io/text.h"
#include "solver/scramble.h"

// The way between a scrambled cube and a solved one, on which a stop may have left the robot's
// cube.
typedef struct {
    Cube scrambled;
    Scramble moves; // that solve it
    bool is_scramble; // the robot made the way backwards, from the solved cube
} CubeRoute;

// Reads a cube as the history stores it, far more quickly than state_parse. Returns false if the
// text is NULL or has another form.
bool scrambled_read_cube(const char *state, Cube *cube);
// Reads a route from the texts that the history stores. Returns false if either is NULL or no good.
bool scrambled_read_route(const char *state, const char *moves, CubeRoute *route);
// Returns whether two cubes are the same, held any way and in any colours.
bool scrambled_is_same(const Cube *cube, const Cube *other);
// Returns whether the cube is on the route, or one move beside it, but is not its scrambled cube.
bool scrambled_is_part_way(const Cube *cube, const CubeRoute *route);

// What is known of an attempt's cube.
typedef struct {
    Cube cube; // of size 0 if it was never read
    int solved_in; // moves; 0 if it was not solved
    bool is_drawn; // it is the one that the robot has just drawn at random
    bool is_part_way; // on a route of the robot
    const Scramble *given; // that the robot was told to make, or NULL
} ScrambleFacts;

// Returns why the cube does not count as fully scrambled, or an empty text if it does.
TextExcerpt scrambled_find_fault(const ScrambleFacts *facts);
