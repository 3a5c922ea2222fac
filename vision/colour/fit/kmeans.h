// Random starting points for the colour model, from the readings alone.
#pragma once

#include "common/base/maths/random.h"
#include "vision/colour/model.h"

// Fills the model with six rough colours and even light. Each call gives another guess.
void kmeans_guess_model(ColourModel *model, const PreparedReadings *prepared, Random *random);
