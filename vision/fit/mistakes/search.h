// Finds the cheapest cubes that, with one mistake, would show what was seen.
#pragma once

#include "vision/fit/layouts.h"

// How the readings were taken, which decides what can be wrong with them.
typedef enum {
    CAPTURE_ROBOT, // every sticker's place is known, so only the cube can be wrong
    CAPTURE_UPRIGHT, // a frame for each face, which should be upright
    CAPTURE_PHOTOS, // a frame for each face, turned any way
} Capture;

typedef struct MistakeSearch MistakeSearch;
struct MistakeSearch {
    const StickerCosts *costs; // of the stickers as seen
    double limit; // on the cost, with the layout's own; `found` may lower it
    // Is given each cube under the limit. The layout has the mistake, and the cube is legal.
    void (*found)(MistakeSearch *search, Layout layout, const Cube *cube, double cost);
    void *context;
    bool is_thorough; // wants the runners-up too, and not only the cheapest
};

// A twisted corner, a flipped edge or two swapped pieces, in a layout that has no mistake.
void mistakes_search_assembly(MistakeSearch *search, Layout layout);
// A flipped wing, or two swapped stickers, where the layout's cheapest legal cube fits ill.
void mistakes_search_near(MistakeSearch *search, Layout layout, const Cube *cube);
// Faces that are swapped, repeated, mirrored or turned, as far as the capture allows that.
void mistakes_search_faces(MistakeSearch *search, Capture capture);
