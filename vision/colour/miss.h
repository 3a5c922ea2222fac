// How far a reading is from what a model expects; shared by fitting and pricing.
#pragma once

#include "vision/colour/model.h"

static const double TAILS = 4; // the degrees of freedom of Student's t

// One reading against one colour.
typedef struct {
    Triple light; // logarithms
    Triple response; // of the reading to the light
    Triple residual;
    Triple pull; // the residual times the colour's precision
    double squared_length;
} Miss;

static inline double shade_of(const ColourModel *model, const Evidence *evidence, int index)
{
    const Reading *reading = &evidence->readings->items[index];
    double shade = 0;
    for (int term = 0; term < SHADE_TERMS; term++)
        shade += model->shade[reading->frame][term] * evidence->terms[reading->place][term];
    return shade;
}

static inline Miss miss_of(const ColourModel *model, const Evidence *evidence, int index,
                           double shade, int colour)
{
    const int frame = evidence->readings->items[index].frame;
    Miss miss;
    for (int i = 0; i < 3; i++) {
        miss.light.at[i] = model->colour[colour].at[i] + evidence->lift[frame].at[i] +
                           (model->gain[frame].at[i] + shade) * (1 + model->shading[colour].at[i]);
        miss.residual.at[i] =
            evidence->seen[index].at[i] -
            curve_at(evidence->curve.scaled, miss.light.at[i], &miss.response.at[i]);
    }
    miss.pull = matrix_times(&model->precision[colour], miss.residual);
    miss.squared_length = triple_dot(miss.pull, miss.residual);
    return miss;
}
