// What the colour model says of each sticker.
#pragma once

#include "common/puzzle/cube.h"

// Negative log-likelihoods.
typedef struct {
    int size;
    double cost[STICKERS_MAX][COLOUR_COUNT];
} StickerCosts;

// The total for a cube's stickers.
double costs_of_cube(const StickerCosts *costs, const Cube *cube);
// The total if each sticker took its cheapest colour. No cube costs less.
double costs_least(const StickerCosts *costs);
