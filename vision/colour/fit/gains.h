// The joint fit of the six colours and the frames' gains. Fitted in turn, they would hardly move
// where a frame shows only one or two colours.
#pragma once

#include "vision/colour/model.h"

// Weighted sums over the readings of one colour in one frame.
typedef struct {
    Matrix3 responses; // of the outer products of their responses
    Triple slope; // of their gradients by the light
} GainSums;

typedef struct {
    GainSums of[READINGS_FRAMES_MAX][COLOUR_COUNT];
} GainSumsTable;

// Takes one Gauss-Newton step for the model's colours and gains. Returns their part of its
// own_cost.
double gains_fit(ColourModel *model, int frames, const GainSumsTable *table);
// Returns whether two colours, if each were seen in a frame of its own, could be one colour under
// two lights.
bool gains_may_be_one_colour(const ColourModel *model, const PreparedReadings *prepared, int colour,
                             int other);
