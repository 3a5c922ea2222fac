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

// What is added to the usual cube's levels, so that a channel near black does not decide the hue.
enum { COLOUR_NAMES_FLOOR = 25 };

// How the colour that belongs on each face looks. Each level is above 0.
typedef struct {
    double rgb[FACE_COUNT][3];
} FaceColours;

// Gives the usual name of each face's colour. Of the 24 namings that keep the colour scheme the
// usual one, it takes the nearest in hue.
void colour_names_of_faces(const FaceColours *colours, uint8_t best[FACE_COUNT]);
// Returns the hypothesis's cube with its colours named as colour_names_of_faces names them.
Cube colour_names_apply(const Hypothesis *hypothesis, const PreparedReadings *prepared);
// Returns the kind of a scheme of the model's colours.
SchemeKind colour_names_scheme(const ColourModel *model, ColourScheme scheme,
                               const PreparedReadings *prepared);
