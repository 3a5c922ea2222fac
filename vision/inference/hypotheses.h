// Hypotheses that explain the readings. Each is a legal cube, the mapping by which it shows in the
// pictures (perhaps with a mistake), and a colour model that was fitted to it.
#pragma once

#include "vision/colour/model.h"
#include "vision/inference/mistakes/search.h"

enum { HYPOTHESES_MAX = 256 };

typedef struct {
    ColourModel model;
    StickerCosts costs; // of the stickers as seen
    StickerMapping mapping;
    Cube cube;
    Cube seen; // the cube as the pictures show it
    double cost; // the negative log of its posterior probability, up to a constant
} Hypothesis;

typedef struct {
    PreparedReadings prepared;
    CaptureMethod capture;
    int count;
    Hypothesis items[HYPOTHESES_MAX];
    const Hypothesis *best; // of those with no mistake
} Hypotheses;

// Fills a zeroed `hypotheses` from many random starts, and sets the best. The same readings always
// give the same result. The readings must outlive `hypotheses`.
void hypotheses_search(Hypotheses *hypotheses, const Readings *readings, CaptureMethod capture);
// Improves `start` until it converges, and adds the result unless it is known. Returns false if
// there is no room for it.
bool hypotheses_add(Hypotheses *hypotheses, const Hypothesis *start);
// Gives a hypothesis this mapping and cube, fits its model further, and updates its costs.
void hypothesis_refit(Hypothesis *hypothesis, const PreparedReadings *prepared,
                      StickerMapping mapping, const Cube *cube);
// Returns what a hypothesis would cost with another mapping and seen cube, without refitting its
// model.
double hypothesis_cost_of(const Hypothesis *hypothesis, StickerMapping mapping, const Cube *seen);
// Returns whether the hypothesis has this cube, whatever its colours are called. If the pictures
// have no names, the cube may also be held in another way.
bool hypothesis_has_cube(const Hypothesis *hypothesis, const Cube *cube);
// Returns whether a face of the cube is all of one colour.
bool hypothesis_face_is_plain(const Cube *cube, Face face);
