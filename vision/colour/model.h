// The colour model: a generative model of how this cube's six colours look in these frames.
//
// A reading is a colour times its frame's gain in each channel, passed through the tone curve. The
// light over a frame is uneven, much as in the other frames, and each colour follows that shade in
// its own direction. The rest is heavy-tailed noise (Student's t), with a covariance for each
// colour. Now and then a reading is a colour plus glare.
//
// No colour is built in. The model can be learnt from one scan, since all stickers of a colour
// share three parameters, and all readings of a frame share three more: there are far more readings
// than unknowns. fit/ estimates the parameters, and likelihood.c turns them into sticker costs.
#pragma once

#include "common/puzzle/cube.h"
#include "vision/colour/prepared_readings.h"

#include <math.h>

typedef struct {
    Triple colour[COLOUR_COUNT]; // logarithms
    Triple gain[READINGS_FRAMES_MAX]; // logarithms: each frame's exposure and colour cast
    double shade[READINGS_FRAMES_MAX][SHADE_TERMS]; // a quadratic over each frame
    Triple shading[COLOUR_COUNT]; // how a colour follows the shade, beyond the usual
    Matrix3 precision[COLOUR_COUNT]; // the inverse of each colour's noise covariance
    double log_spread[COLOUR_COUNT]; // half the log determinant of that covariance
    // The cost of the parameters: their prior, and a penalty for their freedom to fit the readings.
    double own_cost;
} ColourModel;

// Sets a colour's precision and log_spread from its noise covariance.
static inline void model_set_noise(ColourModel *model, int colour, const Matrix3 *covariance)
{
    model->log_spread[colour] = log(matrix_invert(covariance, &model->precision[colour])) / 2;
}

// Returns the logarithm of the shade at the place of reading `index`.
static inline double model_shade_at(const ColourModel *model, const PreparedReadings *prepared,
                                    int index)
{
    const Reading *reading = &prepared->readings->items[index];
    double shade = 0;
    for (int term = 0; term < SHADE_TERMS; term++)
        shade += model->shade[reading->frame][term] * prepared->terms[reading->place][term];
    return shade;
}
