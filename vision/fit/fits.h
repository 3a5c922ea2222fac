// Explanations of the readings: a legal cube, perhaps with a mistake, and a colour model that was
// fitted to it.
#pragma once

#include "vision/colour/model.h"
#include "vision/fit/mistakes/search.h"

enum { FITS_MAX = 256 };

typedef struct {
    ColourModel model;
    StickerCosts costs; // of the stickers as seen
    Layout layout;
    Cube cube;
    Cube seen; // the cube as the pictures show it
    double cost; // a negative log of its chance, up to a constant
} Fit;

typedef struct {
    Evidence evidence;
    Capture capture;
    int count;
    Fit items[FITS_MAX];
    const Fit *best; // of those with no mistake
} Fits;

// Fills a zeroed `fits` from many starts. The same readings always give the same.
void fits_search(Fits *fits, const Readings *readings, Capture capture);
// Goes on from one more fit. False if there is no room for it.
bool fits_add(Fits *fits, const Fit *start);
// Gives a fit this cube, and fits its model some more.
void fit_adopt(Fit *fit, const Evidence *evidence, Layout layout, const Cube *cube);
// What a fit would cost with another cube, were its model left as it is.
double fit_cost_of(const Fit *fit, Layout layout, const Cube *seen);
// Whether the face is all of one colour.
bool fit_is_plain(const Cube *cube, Face face);
