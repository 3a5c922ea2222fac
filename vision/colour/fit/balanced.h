// A colour model that knows nothing of pieces, but only that each colour has as many stickers.
#pragma once

#include "vision/colour/costs.h"
#include "vision/colour/model.h"

// Improves a first guess of the model, by giving each colour an equal share of the stickers and
// refitting. Fills `shares` with the stickers' colours, and `costs` with their costs under the
// model.
void balanced_fit(ColourModel *model, const PreparedReadings *prepared, Cube *shares,
                  StickerCosts *costs);
