// A 3x3x3 as its corners and edges, from which the roots of stage 3 are made.
#pragma once

#include "solver/pruning_tables/stage3/orientation.h"
#include "solver/search/path.h"

typedef struct {
    Arrangement corners, edges;
} Cubies;

// Returns the cube that the inverse of this cube's scramble would make.
Cubies cubies_inverse(const Cubies *cubies);
// Returns the cube that these outer moves, and then the same scramble, would make.
Cubies cubies_with_premoves(const Cubies *cubies, const MovePath *premoves);
// Returns the cube as a root of stage 3, without its distance. Its `lanes` keep the twists.
Node cubies_node(const OrientationTable *table, const Cubies *cubies);
// Returns the cube of a root that cubies_node has made.
Cubies cubies_of_node(const Node *root);
