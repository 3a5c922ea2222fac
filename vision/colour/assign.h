// From what each colour would cost on each sticker to the cheapest legal cube.
#pragma once

#include "common/puzzle/cube.h"

// Negative log-likelihoods.
typedef struct {
    int size;
    double cost[STICKERS_MAX][COLOUR_COUNT];
} StickerCosts;

// Which colour belongs on each face.
typedef struct {
    uint8_t colour[FACE_COUNT];
} Scheme;

// The cheapest of the 30 ways to put six colours on a cube.
Scheme assign_scheme(const StickerCosts *costs);
// Returns the cube's total cost.
double assign_cube(const StickerCosts *costs, Scheme scheme, Cube *cube);
// For each slot, calls back with the cheapest legal cube that looks different there, and with how
// much more that costs than `best`, which assign_cube gave.
void assign_rivals(const StickerCosts *costs, Scheme scheme, const Cube *best,
                   void (*found)(void *context, const Cube *rival, double margin), void *context);
