// The readings, made ready for fitting.
#pragma once

#include "vision/colour/curve.h"
#include "vision/colour/triple.h"
#include "vision/readings.h"

enum { SHADE_TERMS = 5, PLACES_MAX = SIZE_LARGEST * SIZE_LARGEST };

// Glare adds light of one tint, to within this share of each channel's level.
static const double GLARE_NOISE = 0.08;

typedef struct {
    const Readings *readings;
    Curve curve;
    // A frame's channel that clips below white is scaled up to it. These are the logarithms.
    Triple lift[READINGS_FRAMES_MAX];
    Triple level[READINGS_MAX]; // lifted
    Triple seen[READINGS_MAX]; // the same on the curve's scale
    double glare_cost[READINGS_MAX]; // the least that it costs to put each down to glare
    Triple glare_precision[READINGS_MAX]; // one over the noise of each, in levels, if it is glare
    double clipped_share; // of all the readings' channels, those at white
    int sightings[STICKERS_MAX];
    double terms[PLACES_MAX][SHADE_TERMS]; // of a quadratic over the frame
} Evidence;

// The readings must outlive the evidence.
void evidence_init(Evidence *evidence, const Readings *readings);
