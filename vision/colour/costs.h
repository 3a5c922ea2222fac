// Sticker costs: how unlikely each sticker's readings are if it has each colour. Throughout vision,
// a cost is a negative natural log of a probability. So costs add up, and a difference of costs is
// log odds.
#pragma once

#include "common/puzzle/cube.h"

// Negative log-likelihoods.
typedef struct {
    int size;
    double cost[STICKERS_MAX][COLOUR_COUNT];
} StickerCosts;

// Returns the sum of the costs of the cube's stickers: its negative log-likelihood.
double costs_of_cube(const StickerCosts *costs, const Cube *cube);
// Returns the sum if each sticker took its cheapest colour. No cube costs less.
double costs_least(const StickerCosts *costs);
