// The confidence of a scan: the posterior odds of the alternatives against the best hypothesis.
#pragma once

#include "vision/inference/hypotheses.h"

// Sums of the odds of alternatives against the best hypothesis. The confidence is 1 / (1 + total).
typedef struct {
    double total; // of all alternatives together
    double sticker_odds[STICKERS_MAX]; // of those that see another colour there
    double turn_odds[FACE_COUNT]; // of those with the same colours, but this face turned otherwise
    double same_colour_odds; // of all that see the same colours, mistake or not
    double unseen_odds; // of the legal cubes that differ only where nothing was seen
    double mistake_odds; // of those with a mistake
    double harmless_odds; // of mistakes in the pictures that leave the same cube; not in `total`
    Hypothesis mistaken; // the likeliest with a mistake, harmless or not; zeroed if there is none
    double mistaken_odds; // of all that have its mistake
    bool rests_on_upright; // were the faces turned, another cube would fit about as well
    bool rests_on_order; // were the faces swapped or mirrored, another cube would fit as well
} AlternativeOdds;

// Fills `odds_against`. An alternative that turns out better than the best hypothesis takes its
// place, and is tested in turn. Returns false if there is no memory or the thread has been
// cancelled.
bool confidence_compute_odds(Hypotheses *hypotheses, AlternativeOdds *odds_against, Error *error);
