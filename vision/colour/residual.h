// The residual of a reading: how far it is from what the colour model expects. Fitting and the
// likelihood share it.
#pragma once

#include "vision/colour/model.h"

static const double STUDENT_T_DEGREES = 4; // of freedom, in the noise's distribution

// One reading against one colour.
typedef struct {
    Triple light; // that the model expects, as logarithms
    Triple response; // the derivative of the expected reading by that light
    Triple difference; // seen less expected, on the tone curve's scale
    Triple gradient; // the difference times the colour's precision
    double squared_length; // the squared Mahalanobis distance
} Residual;

// Returns the residual of reading `index` against a colour. `shade` is from model_shade_at.
static inline Residual residual_of(const ColourModel *model, const PreparedReadings *prepared,
                                   int index, double shade, int colour)
{
    const int frame = prepared->readings->items[index].frame;
    Residual residual;
    for (int i = 0; i < 3; i++) {
        residual.light.at[i] =
            model->colour[colour].at[i] + prepared->lift[frame].at[i] +
            (model->gain[frame].at[i] + shade) * (1 + model->shading[colour].at[i]);
        residual.difference.at[i] =
            prepared->seen[index].at[i] -
            tone_curve_at(prepared->curve.scaled, residual.light.at[i], &residual.response.at[i]);
    }
    residual.gradient = matrix_times(&model->precision[colour], residual.difference);
    residual.squared_length = triple_dot(residual.gradient, residual.difference);
    return residual;
}
