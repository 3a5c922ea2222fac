// The readings, made ready for fitting.
#pragma once

#include "vision/colour/curve.h"
#include "vision/colour/triple.h"
#include "vision/readings.h"

enum { SHADE_TERMS = 5, PLACES_MAX = SIZE_LARGEST * SIZE_LARGEST };

// Glare adds the same to each channel, to within this share of its level.
static const double GLARE_NOISE = 0.08;

typedef struct {
    const Readings *readings;
    Curve curve;
    // A frame's channel that clips below white is scaled up to it. These are the logarithms.
    Triple lift[READINGS_FRAMES_MAX];
    Triple level[READINGS_MAX]; // lifted
    Triple seen[READINGS_MAX]; // the same on the curve's scale
    double glare_cost[READINGS_MAX]; // the least that it costs to put each down to glare
    int sightings[STICKERS_MAX];
    double terms[PLACES_MAX][SHADE_TERMS]; // of a quadratic over the frame
} Evidence;

// The readings must outlive the evidence.
void evidence_init(Evidence *evidence, const Readings *readings);
