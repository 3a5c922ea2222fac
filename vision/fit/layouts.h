// Narrows down the 30 colour schemes, and the 4,096 ways in which six pictures can be turned.
#pragma once

#include "vision/fit/assign.h"
#include "vision/fit/mistakes/mistake.h"
#include "vision/fit/turns.h"

enum { LAYOUTS_MAX = 96 };

// How a legal cube comes to show in the pictures.
typedef struct {
    Scheme scheme;
    FaceTurns turns;
    Mistake mistake;
} Layout;

typedef struct {
    uint8_t quarters[FACE_COUNT]; // bit n lets a picture need n quarter turns
    int most; // layouts to list
    double limit; // on their bounds
} LayoutChoice;

typedef struct {
    int count;
    struct {
        Layout layout;
        double bound; // no cube in this layout costs less, with the cost of its turns
    } items[LAYOUTS_MAX];
} Layouts;

// All turns, or only upright.
LayoutChoice layouts_choice(bool any_turns, int most, double limit);
// Those with the lowest bounds, in order. None has a mistake.
void layouts_list(const StickerCosts *seen, const LayoutChoice *choice, Layouts *layouts);
// How unlikely its turns and its mistake are before anything is seen, as a negative log.
double layout_cost(Layout layout, int size);
// The cube as the pictures show it.
Cube layout_as_seen(const Cube *cube, Layout layout);
// The costs of the cube's stickers, from those of the stickers as seen.
StickerCosts layout_upright_costs(const StickerCosts *seen, Layout layout);
// The same as assign_cube, for the costs of the stickers as seen, and with the layout's own cost.
double layout_assign(const StickerCosts *seen, Layout layout, double limit, Cube *cube);
