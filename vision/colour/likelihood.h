// The likelihood of readings under a colour model.
#pragma once

#include "vision/colour/costs.h"
#include "vision/colour/model.h"

// If the pictures are overexposed, lowers the `weights` of readings that seem to have glare, so
// that they count less in a fit to this cube. Otherwise it leaves `weights` as they are.
void likelihood_weigh_readings(const ColourModel *model, const PreparedReadings *prepared,
                               const Cube *cube, double *weights);
// Returns how much rarer glare is in these readings of this cube than the costs assume, as a
// natural log, or 0 if it is not rarer.
double likelihood_glare_rarity(const ColourModel *model, const PreparedReadings *prepared,
                               const Cube *cube);
// Fills `costs` with the negative log-likelihood of each colour on each sticker.
void likelihood_costs(const ColourModel *model, const PreparedReadings *prepared,
                      StickerCosts *costs);
// Returns whether reading `index` is far too dark for a colour in some channel, and much nearer
// another colour. This test ignores the fitted noise, which can grow until it explains anything.
bool likelihood_is_far_off(const ColourModel *model, const PreparedReadings *prepared, int index,
                           int colour);
// Returns whether reading `index` is bright in all three channels.
bool likelihood_is_nearly_white(const PreparedReadings *prepared, int index);
// Returns whether reading `index` is nearly white although this colour is deep there, so that only
// strong glare could explain it.
bool likelihood_is_washed_out(const ColourModel *model, const PreparedReadings *prepared, int index,
                              int colour);
