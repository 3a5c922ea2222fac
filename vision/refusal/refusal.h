// The rules by which a scan is refused, and the messages that say why. In the order of the checks:
//
// 1. "several faces look the same": plain faces could be one face under different light.
// 2. "a face that seems plain has stickers that stand out": see plain_face.c.
// 3. "different cubes fit the stickers that were seen": too many have no reading.
// 4. "the colours seen make no legal cube": too many stickers look unlike the colour that their
//    piece needs, or a cube with a mistake is likelier than the best legal one.
// 5. "the photos are not all upright": different cubes fit, depending on how they are turned.
// 6. "the scan is too unsure": the confidence (inference/confidence.c) is under the threshold.
// 7. "one colour was seen too seldom": its only reading could be of another colour.
//
// advice.c adds the likely mistake. A scan can also fail earlier, if a picture shows no grid of
// stickers (grid/grid.c, photos/photos.c). Learnt views have rules of their own, in
// view/read.c.
#pragma once

#include "vision/inference/confidence.h"
#include "vision/scan.h"

// Checks a scan that was filled from the best hypothesis, and marks its doubtful stickers. Returns
// true if it is accepted. Otherwise the error gives the reason, the stickers and the next step.
bool refusal_check(const Hypotheses *hypotheses, const AlternativeOdds *odds_against,
                   const VisionTuning *tuning, Scan *scan, Error *error);
// Appends the names of the scan's doubtful stickers, if there are any, to the error's message.
void refusal_append_doubts(const Scan *scan, Error *error);
