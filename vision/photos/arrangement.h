// The further checks on a cube that was put together from six photos without names.
#pragma once

#include "vision/inference/confidence.h"
#include "vision/scan.h"

// Of the arrangements that give the best hypothesis's cube, gives it the one with the commonest
// colour scheme. Its odds against mistakes depend on that scheme.
void arrangement_choose(Hypotheses *hypotheses);
// Returns whether the scan stands, given whether the usual rules accepted it. If names are needed,
// the error asks for them and the scan is zeroed. Any other refusal keeps its error.
bool arrangement_check(const Hypotheses *hypotheses, const AlternativeOdds *odds_against,
                       bool is_accepted, Scan *scan, Error *error);
