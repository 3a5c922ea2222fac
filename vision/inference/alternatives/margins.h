// Corrections to the margins of alternatives, where the colour model is known to be too sure or too
// unsure.
#pragma once

#include "vision/inference/alternatives/alternatives.h"

// Corrects each alternative's margin. The list is then no longer sorted by margin.
void margins_correct(Alternatives *alternatives);
