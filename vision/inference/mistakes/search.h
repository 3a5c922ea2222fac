// The search for cubes that, with one mistake, would show what was seen.
#pragma once

#include "vision/inference/mappings.h"

typedef struct MistakeSearch MistakeSearch;
struct MistakeSearch {
    const StickerCosts *costs; // of the stickers as seen
    double limit; // on the cost, with the mapping's own; `found` may lower it
    // Called with each cube under the limit. The mapping has the mistake, and the cube is legal.
    void (*found)(MistakeSearch *search, StickerMapping mapping, const Cube *cube, double cost);
    void *context;
    bool is_thorough; // wants the runners-up too, and not only the cheapest
};

// Calls `found` for cubes with a twisted corner, a flipped edge or two swapped pieces. `mapping`
// must have no mistake.
void mistakes_search_assembly(MistakeSearch *search, StickerMapping mapping);
// Calls `found` for cubes with a flipped wing or two swapped stickers. It looks where `cube`, the
// mapping's cheapest legal cube, fits badly.
void mistakes_search_near(MistakeSearch *search, StickerMapping mapping, const Cube *cube);
// Calls `found` for cubes whose faces are swapped, repeated, mirrored or turned, as far as the
// capture method allows that.
void mistakes_search_faces(MistakeSearch *search, CaptureMethod capture);
