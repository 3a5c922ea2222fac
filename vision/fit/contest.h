// How sure the best fit is, against the other cubes that come close.
#pragma once

#include "vision/fit/fits.h"

// Odds are those of other cubes against the best one.
typedef struct {
    double odds; // of all its rivals together
    double sticker_odds[STICKERS_MAX]; // of those that see another colour there
    double
        turn_odds[FACE_COUNT]; // of those that see the same colours, but turn this face otherwise
    double misbuilt_odds; // of a cube with a piece twisted or two swapped
    bool rests_on_upright; // were the faces turned, another cube would fit about as well
} FindingStatus;

// A rival that turns out better takes the best fit's place, and is put to the test in turn.
bool contest_judge(Fits *fits, FindingStatus *verdict, Error *error);
