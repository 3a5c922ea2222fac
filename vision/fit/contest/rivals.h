// The other cubes that come close to the best fit: legal ones, and those with a mistake.
#pragma once

#include "vision/fit/fits.h"

enum { RIVALS_MAX = 1024 };

typedef struct {
    Layout layout;
    Cube cube, seen; // `seen` is in the best fit's colours
    double margin; // the natural log of the best fit's odds against it
    const Fit *fit; // its own, if it comes from another start
} Rival;

typedef struct {
    const Fits *fits;
    const Fit *best;
    double close_margin; // no rival has a greater one
    double limit; // the same, on the cost of a cube and its layout under the best fit's model
    bool rests_on_order; // swapped or mirrored pictures of another cube would look the same
    int count;
    Rival items[RIVALS_MAX]; // the closest first
} Rivals;

// Lists the rivals of the best of the fits, which must outlive the list.
void rivals_gather(Rivals *rivals, const Fits *fits);
// Whether it is a misbuilt cube, or needs the pictures to be wrong.
bool rival_has_mistake(const Rival *rival);
// Whether its mistake is one of the pictures that leaves the best cube the right one.
bool rival_is_harmless(const Rivals *rivals, const Rival *rival);
