// From what each colour would cost on each sticker to the cheapest legal cube of one colour scheme.
#pragma once

#include "vision/colour/costs.h"

// Which colour belongs on each face. The cube may be held any way.
typedef struct {
    uint8_t colour[FACE_COUNT];
} Scheme;

typedef void RivalFound(void *context, const Cube *rival);

// Returns the cube's total cost; or infinity, and no cube, if that would be `limit` or more.
double assign_cube(const StickerCosts *costs, Scheme scheme, double limit, Cube *cube);
// For each slot, calls back with the cheapest legal cube that looks different there from the
// cheapest of all, if it costs less than `margin` more.
void assign_rivals(const StickerCosts *costs, Scheme scheme, double margin, RivalFound *found,
                   void *context);
// The same for the slots of some orbits only: bit n of `orbits` stands for OrbitKind n.
void assign_rivals_among(const StickerCosts *costs, Scheme scheme, unsigned orbits, double margin,
                         RivalFound *found, void *context);
