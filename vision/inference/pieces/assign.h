// From sticker costs to the cheapest legal cube of one colour scheme.
#pragma once

#include "vision/colour/costs.h"

// Which colour belongs on each face. The cube may be held any way.
typedef struct {
    uint8_t colour[FACE_COUNT];
} ColourScheme;

typedef void AlternativeFound(void *context, const Cube *alternative);

// Fills `cube` with the cheapest legal cube, and returns its cost. Returns infinity, and no cube,
// if that would be `limit` or more.
double assign_cube(const StickerCosts *costs, ColourScheme scheme, double limit, Cube *cube);
// For each slot, calls `found` with the cheapest legal cube that looks different there from the
// cheapest of all, if it costs less than `margin` more. The cube is valid only during the call.
void assign_alternatives(const StickerCosts *costs, ColourScheme scheme, double margin,
                         AlternativeFound *found, void *context);
// Works as assign_alternatives does, for the slots of some orbits only. Bit n of `orbit_mask`
// stands for OrbitKind n.
void assign_alternatives_among(const StickerCosts *costs, ColourScheme scheme, unsigned orbit_mask,
                               double margin, AlternativeFound *found, void *context);
