// The listing of a cell's endings, which the wing-split filter and the phase-5 filter are built of.
#pragma once

#include "solver/vector/kernels.h"

// How to search one stage for endings.
typedef struct {
    const Tables *tables;
    const Expander *expander;
    const uint8_t *distances; // the stage's packed pruning table
    MoveMask moves, last_moves; // an ending's last move is one of `last_moves`
    void (*on_ending)(void *context, const Node *end);
    void *context;
} EndingSearch;

// Calls `on_ending` with the last node of every ending from `node`. Turns about one axis come in
// every order, since a symmetry can change their order.
void endings_visit(const EndingSearch *search, const Node *node);
