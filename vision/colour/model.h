// How this cube's six colours look in these frames. A reading is a colour times its frame's gain
// in each channel, flattening out towards white. The light over a frame is uneven, much as in
// the other frames, and each colour follows that in its own direction. The rest is heavy-tailed
// noise, of each colour's own shape. Now and then a reading is a colour plus glare.
#pragma once

#include "common/base/maths/random.h"
#include "vision/colour/costs.h"
#include "vision/colour/evidence.h"

typedef struct {
    Triple colour[COLOUR_COUNT]; // logarithms
    Triple gain[READINGS_FRAMES_MAX];
    double shade[READINGS_FRAMES_MAX][SHADE_TERMS];
    Triple shading[COLOUR_COUNT]; // how a colour follows the shade, beyond the usual
    Matrix precision[COLOUR_COUNT];
    double log_spread[COLOUR_COUNT];
    // How unlikely its light is, and the price of the freedom that it had to fit the readings.
    double own_cost;
} ColourModel;

// A rough model from clustering; each call tries another.
void model_guess(ColourModel *model, const Evidence *evidence, Random *random);
// Fits the model to the readings, given that they show this cube. `before` is the cube that it was
// last fitted to, or NULL.
void model_fit(ColourModel *model, const Evidence *evidence, const Cube *cube, const Cube *before);
void model_set_noise(ColourModel *model, int colour, const Matrix *covariance);
// Fills `weights` with how much each reading should count in a fit to this cube: 1, or somewhat
// less if it seems to have glare.
void model_weigh_readings(const ColourModel *model, const Evidence *evidence, const Cube *cube,
                          double *weights);
void model_costs(const ColourModel *model, const Evidence *evidence, StickerCosts *costs);
// Whether a reading is far too dark for a colour in some channel and much nearer another, on a
// scale that owes nothing to the fitted noise, which can grow until it excuses anything.
bool model_is_far_off(const ColourModel *model, const Evidence *evidence, int index, int colour);
// Whether two colours, were each seen in a frame of its own, could be one colour under two lights.
bool model_may_be_one_colour(const ColourModel *model, const Evidence *evidence, int colour,
                             int other);
