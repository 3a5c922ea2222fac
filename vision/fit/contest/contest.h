// How sure the best fit is, against the other cubes that come close.
#pragma once

#include "vision/fit/fits.h"

// Odds are those of other cubes against the best one.
typedef struct {
    double odds; // of all its rivals together
    double sticker_odds[STICKERS_MAX]; // of those that see another colour there
    double
        turn_odds[FACE_COUNT]; // of those that see the same colours, but turn this face otherwise
    double mistake_odds; // of those with a mistake
    double harmless_odds; // of mistakes in the pictures that leave the same cube; not in `odds`
    Fit mistaken; // the likeliest with a mistake, harmless or not; has no mistake if there is none
    double mistaken_odds; // of all that have its mistake
    bool rests_on_upright; // were the faces turned, another cube would fit about as well
    bool rests_on_order; // the same, were they swapped or mirrored
} FindingStatus;

// A rival that turns out better takes the best fit's place, and is put to the test in turn.
// Fails if there is no memory, or if the thread has been cancelled.
bool contest_judge(Fits *fits, FindingStatus *verdict, Error *error);
