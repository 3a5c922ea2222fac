// Alternates a greedy sharing of the stickers among the colours with a fit of the model.
#include "vision/colour/fit/balanced.h"

#include "vision/colour/fit/model_fit.h"
#include "vision/colour/likelihood.h"

#include <string.h>

enum { ROUNDS_MAX = 4 };

// Returns how much a sticker loses if it does not get `cheapest`, its best colour that has room.
static double regret_of(const double costs[COLOUR_COUNT], const int room[COLOUR_COUNT],
                        uint8_t *cheapest)
{
    double least = INFINITY;
    double next = INFINITY;
    for (uint8_t colour = 0; colour < COLOUR_COUNT; colour++) {
        if (!room[colour] || costs[colour] >= next)
            continue;
        *cheapest = costs[colour] < least ? colour : *cheapest;
        next = fmax(least, costs[colour]);
        least = fmin(least, costs[colour]);
    }
    return next - least;
}

// The sticker with the most to lose chooses first.
static Cube share_out(const StickerCosts *costs)
{
    const int count = sticker_count(costs->size);
    Cube shares = {.size = costs->size};
    bool is_given[STICKERS_MAX] = {0};
    int room[COLOUR_COUNT];
    for (int colour = 0; colour < COLOUR_COUNT; colour++)
        room[colour] = count / COLOUR_COUNT;
    for (int given = 0; given < count; given++) {
        int chosen = 0;
        double most = -1;
        for (int sticker = 0; sticker < count; sticker++) {
            const double regret =
                is_given[sticker] ? -1
                                  : regret_of(costs->cost[sticker], room, &shares.colour[sticker]);
            chosen = regret > most ? sticker : chosen;
            most = fmax(most, regret);
        }
        is_given[chosen] = true;
        room[shares.colour[chosen]]--;
    }
    return shares;
}

void balanced_fit(ColourModel *model, const PreparedReadings *prepared, Cube *shares,
                  StickerCosts *costs)
{
    likelihood_costs(model, prepared, costs);
    for (int round = 0; round < ROUNDS_MAX; round++) {
        const Cube next = share_out(costs);
        if (round && memcmp(next.colour, shares->colour, sizeof next.colour) == 0)
            break;
        model_fit(model, prepared, &next, round ? shares : NULL);
        likelihood_costs(model, prepared, costs);
        *shares = next;
    }
}
