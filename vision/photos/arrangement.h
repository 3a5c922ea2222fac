// The further checks on a cube that was put together from six photos without names.
#pragma once

#include "vision/inference/confidence.h"
#include "vision/scan.h"

// Returns whether the scan stands, given whether the usual rules accepted it. If names are needed,
// the error asks for them and the scan is zeroed. Any other refusal keeps its error.
bool arrangement_check(const Hypotheses *hypotheses, const AlternativeOdds *odds_against,
                       bool is_accepted, Scan *scan, Error *error);
