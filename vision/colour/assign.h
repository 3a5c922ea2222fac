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
// For each sticker, how much more the cheapest legal cube costs in which its piece looks different.
void assign_margins(const StickerCosts *costs, Scheme scheme, double margins[STICKERS_MAX]);
