// Which way up a 3x3x3 is, by what is known of its centres' colours.
#pragma once

#include "vision/colour/costs.h"

typedef struct {
    bool is_usual;
    uint8_t centres[FACE_COUNT]; // the colour of each
    double lead; // as log odds, over the next likeliest way
    double lead_over_usual;
} WayUp;

// Returns the likeliest of the 24 ways up, where `usual` has the centres of one. That wins a tie.
WayUp way_up_likeliest(const StickerCosts *costs, const uint8_t usual[FACE_COUNT]);
