// What the colour model says of each sticker.
#pragma once

#include "common/puzzle/cube.h"

// Negative log-likelihoods.
typedef struct {
    int size;
    double cost[STICKERS_MAX][COLOUR_COUNT];
} StickerCosts;
