// Fitting of the colour model to readings whose colours are taken as known.
#pragma once

#include "vision/colour/model.h"

// Improves the model's fit to the readings, given that they show this cube, and sets its own_cost.
// `before` is the cube that it was last fitted to, or NULL.
void model_fit(ColourModel *model, const PreparedReadings *prepared, const Cube *cube,
               const Cube *before);
// Fits the model so that it favours neither of two cubes. It leaves out the stickers on which they
// differ, and gives the colours of those stickers one shading and one noise. own_cost is not
// updated.
void model_fit_neutral(ColourModel *model, const PreparedReadings *prepared, const Cube *cube,
                       const Cube *other);
