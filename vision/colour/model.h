// How this cube's six colours look in these frames. A reading is a colour times its frame's gain
// in each channel, flattening out towards white. The light over a frame is uneven, much as in
// the other frames, and each colour follows that in its own direction. The rest is heavy-tailed
// noise, of each colour's own shape. Readings are compared on a log scale.
#pragma once

#include "common/base/random.h"
#include "vision/colour/assign.h"
#include "vision/colour/triple.h"
#include "vision/readings.h"

enum { SHADE_TERMS = 5, PLACES_MAX = SIZE_LARGEST * SIZE_LARGEST };

typedef struct {
    const Readings *readings;
    Triple seen[READINGS_MAX];
    int sightings[STICKERS_MAX];
    double terms[PLACES_MAX][SHADE_TERMS]; // of a quadratic over the frame
    double floor; // added before the logarithm, so that noise in the dark stays small
} Evidence;

typedef struct {
    Triple colour[COLOUR_COUNT]; // logarithms
    Triple gain[READINGS_FRAMES_MAX];
    double usual_shade[SHADE_TERMS];
    double shade[READINGS_FRAMES_MAX][SHADE_TERMS];
    Triple shading[COLOUR_COUNT]; // how a colour follows the shade, beyond what its level implies
    Matrix precision[COLOUR_COUNT];
    double log_spread[COLOUR_COUNT];
} ColourModel;

void evidence_init(Evidence *evidence, const Readings *readings);
// A rough model from clustering; each call tries another.
void model_guess(ColourModel *model, const Evidence *evidence, Random *random);
// Fits the model to the readings, given that they show this cube.
void model_fit(ColourModel *model, const Evidence *evidence, const Cube *cube);
void model_set_noise(ColourModel *model, int colour, const Matrix *covariance);
void model_costs(const ColourModel *model, const Evidence *evidence, StickerCosts *costs);
// How unlikely the model's light is.
double model_light_cost(const ColourModel *model, const Evidence *evidence);
