// Narrows down the 30 colour schemes, and the 4,096 ways in which six pictures can be turned.
#pragma once

#include "vision/fit/assign.h"
#include "vision/fit/turns.h"

enum { LAYOUTS_MAX = 96 };

typedef struct {
    Scheme scheme;
    FaceTurns turns;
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
// Those with the lowest bounds, in order.
void layouts_list(const StickerCosts *seen, const LayoutChoice *choice, Layouts *layouts);
// The same as assign_cube, for the costs of the stickers as seen, and with the cost of the turns.
double layout_assign(const StickerCosts *seen, Layout layout, double limit, Cube *cube);
