// Adds up the costs of stickers.
#include "vision/colour/costs.h"

double costs_of_cube(const StickerCosts *costs, const Cube *cube)
{
    const int count = sticker_count(costs->size);
    double total = 0;
    for (int sticker = 0; sticker < count; sticker++)
        total += costs->cost[sticker][cube->colour[sticker]];
    return total;
}

double costs_least(const StickerCosts *costs)
{
    const int count = sticker_count(costs->size);
    double total = 0;
    for (int sticker = 0; sticker < count; sticker++) {
        double least = costs->cost[sticker][0];
        for (int colour = 1; colour < COLOUR_COUNT; colour++)
            least = costs->cost[sticker][colour] < least ? costs->cost[sticker][colour] : least;
        total += least;
    }
    return total;
}
