// The result of a scan, and the thresholds that a scan must meet to be accepted.
#pragma once

#include "common/puzzle/cube.h"
#include "vision/inference/turns.h"

// The thresholds of vision/refusal/. Calibration may fill them. A sticker is overruled if it looks
// like another colour than the one that its piece needs.
typedef struct {
    double least_confidence;
    int most_overruled; // for every 96 stickers
} VisionTuning;

typedef struct {
    Cube cube; // its colours are named after the faces of the usual cube that they look most like
    double confidence; // the posterior probability of this cube, against its alternatives
    FaceTurns turns;
    bool rests_on_upright; // were the faces turned, another cube would fit as well
    bool rests_on_order; // were the faces swapped or mirrored, another cube would fit as well
    bool has_mirrored_colours; // its colour scheme is the mirror image of a common one
    bool rests_on_assembly; // were a piece twisted, flipped or swapped, no sticker would show it
    bool doubtful[STICKERS_MAX]; // numbered as in the readings
    bool weak[STICKERS_MAX]; // of a scan that a view accepts: those worth another picture
} Scan;

// Returns how many stickers are marked, such as those in doubt.
static inline int scan_count_marks(const bool marks[STICKERS_MAX])
{
    int count = 0;
    for (int sticker = 0; sticker < STICKERS_MAX; sticker++)
        count += marks[sticker];
    return count;
}
