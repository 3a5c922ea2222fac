// Readings prepared for the colour model, with everything that does not depend on the model's
// parameters.
#pragma once

#include "vision/colour/tone_curve.h"
#include "vision/colour/triple.h"
#include "vision/readings.h"

enum { SHADE_TERMS = 5, PLACES_MAX = SIZE_LARGEST * SIZE_LARGEST };

// Glare adds light of one tint, to within this share of each channel's level.
static const double GLARE_NOISE = 0.08;
// How rare glare is, as a negative log.
static const double GLARE_COST = 3;

typedef struct {
    const Readings *readings;
    ToneCurve curve;
    // A frame's channel that clips below white is scaled up to it. These are the logarithms.
    Triple lift[READINGS_FRAMES_MAX];
    Triple level[READINGS_MAX]; // each reading, scaled up by its frame's lift
    Triple seen[READINGS_MAX]; // `level` on the tone curve's scale
    double glare_cost[READINGS_MAX]; // the least cost of explaining each reading as glare
    Triple glare_precision[READINGS_MAX]; // one over the noise of each, in levels, if it is glare
    double clipped_share; // of all the readings' channels, those at white
    int reading_count[STICKERS_MAX]; // how often each sticker was seen
    double terms[PLACES_MAX][SHADE_TERMS]; // the basis of a quadratic over the frame, by place
} PreparedReadings;

// Fills `prepared` from the readings, which must outlive it.
void prepared_readings_init(PreparedReadings *prepared, const Readings *readings);
