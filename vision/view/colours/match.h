// How well an expected tone explains a reading, of which some channels may be clipped.
#pragma once

#include "vision/colour/triple.h"

#include <stdbool.h>

typedef struct {
    double likelihood; // it allows for a reading that shows no sticker, such as a finger
    double weight; // about 1 for a usual reading, and near 0 for an outlier
    // The reading's tone, less the expected one. Where it clips, its true tone is estimated.
    Triple miss;
    double squares; // the squared Mahalanobis length of the miss, in the channels that do not clip
    int channels; // how many those are
    bool is_open[3]; // the channel clips as expected, and so says nothing of the light
} ColourMatch;

// Returns the match of a reading's tone with a tone that is expected with this scatter.
ColourMatch colour_match(Triple tone, Triple expected, Matrix3 scatter);
// Returns how much better one match explains its reading than another does, as log odds.
double colour_match_lead(const ColourMatch *one, const ColourMatch *other);
// Returns the variance that the match suggests, over that of its scatter. The median of this is 1
// if the scatter is true. The match must have a channel that is not clipped.
double colour_match_noise(const ColourMatch *match);
