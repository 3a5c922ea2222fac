// The light in one picture, as its readings show it: each face's gain in each channel, and its
// glare. A reading is always judged by the light that the other readings show.
#pragma once

#include "vision/view/colours/appearance.h"
#include "vision/view/colours/match.h"

enum { LIGHT_ROUNDS = 4 }; // of light_update, by which the estimate has settled
enum { LIGHT_ANY_COLOUR = VIEW_HIDDEN + 1 }; // for a place that is seen, and whose colour is sought

// What is known of a face's light, as a Gaussian in information form. Evidence adds up.
typedef struct {
    double precision[LIGHT_TERMS][LIGHT_TERMS];
    double shift[LIGHT_TERMS]; // the precision times the mean
} LightEvidence;

typedef struct {
    const Appearance *appearance;
    double noise; // the variance of this picture's readings, over that of the examples
    Triple tones[STICKERS_MAX];
    LightEvidence of_place[STICKERS_MAX]; // from that reading alone
    LightEvidence of_face[FACE_COUNT]; // from all readings, and from the examples
    double terms[LIGHT_TERMS_MAX]; // the likeliest light
} Light;

// Starts with the usual light. `colours` is as for light_update. The appearance must outlive it.
void light_start(Light *light, const Appearance *appearance, const ViewSample *sample,
                 const uint8_t colours[STICKERS_MAX]);
// Improves the estimate by one round. `colours` has each place's colour, LIGHT_ANY_COLOUR or
// VIEW_HIDDEN. The same places must be hidden in each round.
void light_update(Light *light, const uint8_t colours[STICKERS_MAX]);
// Returns how well a colour explains the reading of a place.
ColourMatch light_match(const Light *light, int place, int colour);
// Fills `matches` with how well each colour explains the reading, and returns the best colour.
int light_match_all(const Light *light, int place, ColourMatch matches[COLOUR_COUNT]);
// Does the same for another tone in place of the place's own reading.
int light_match_tone(const Light *light, int place, Triple tone, ColourMatch matches[COLOUR_COUNT]);
// Returns the tone that the reading of a place would have in another light, given by its terms for
// all faces. `match` is the reading's match with `colour`.
Triple light_transfer(const Light *light, int place, int colour, const ColourMatch *match,
                      const double *terms);
