// Learning a cost model, a small whole number for each axial move, from a search's score.
#pragma once

#include "solver/search/costs.h"

// Sets `axial` and `unit` from the scores of a few hundred short seeded sequences. The other
// costs must be set. Scores that are nearly in proportion give the same model.
void cost_model_learn(MoveCosts *costs, Score *score, void *context);
