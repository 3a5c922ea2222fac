// The names of the six colours that a scan found, by their likeness to the usual cube's colours.
#pragma once

#include "vision/inference/hypotheses.h"

// Colour schemes, the commonest first.
typedef enum {
    SCHEME_WESTERN,
    SCHEME_JAPANESE, // the Western, with yellow and blue swapped
    SCHEME_RARE,
    SCHEME_MIRRORED, // the mirror image of the Western or the Japanese
} SchemeKind;

// Returns the hypothesis's cube with its colours named after the usual cube's faces. Of the 24
// namings that keep the colour scheme the usual one, it takes the nearest in hue.
Cube colour_names_apply(const Hypothesis *hypothesis, const PreparedReadings *prepared);
// Returns the kind of a scheme of the model's colours.
SchemeKind colour_names_scheme(const ColourModel *model, ColourScheme scheme,
                               const PreparedReadings *prepared);
