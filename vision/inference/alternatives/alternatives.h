// The alternatives to the best hypothesis: other legal cubes that come close, and cubes with a
// mistake.
#pragma once

#include "vision/inference/hypotheses.h"

enum { ALTERNATIVES_MAX = 1024 };

typedef struct {
    StickerMapping mapping;
    Cube cube, seen; // `seen` is in the best hypothesis's colours
    double margin; // the log odds of the best hypothesis against this alternative
    const Hypothesis *hypothesis; // its own, if it comes from another start
} Alternative;

typedef struct {
    const Hypotheses *hypotheses;
    const Hypothesis *best;
    double close_margin; // no alternative has a greater one
    double limit; // close_margin as a bound on the cost of a cube and its mapping
    bool rests_on_order; // swapped or mirrored pictures of another cube would look the same
    int count;
    Alternative items[ALTERNATIVES_MAX]; // the closest first
} Alternatives;

// Lists the alternatives to the best of the hypotheses, which must outlive the list.
void alternatives_gather(Alternatives *alternatives, const Hypotheses *hypotheses);
// Returns whether the alternative is a misbuilt cube, or needs the pictures to be wrong.
bool alternative_has_mistake(const Alternative *alternative);
// Returns whether the alternative's mistake is in the pictures, and leaves the best cube the right
// one.
bool alternative_is_harmless(const Alternatives *alternatives, const Alternative *alternative);
// Returns whether the alternative gives every sticker that was seen the best cube's colour.
bool alternative_sees_same_colours(const Alternatives *alternatives,
                                   const Alternative *alternative);
