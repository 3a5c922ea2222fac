// What a view reads in one picture, and the examples from which it learns its colours.
#pragma once

#include "common/puzzle/cube.h"

enum {
    VIEW_HIDDEN = COLOUR_COUNT, // in an example, the colour of a place that is hidden or unknown
    VIEW_EXAMPLES_MAX = 256,
};

// The reading of each place.
typedef struct {
    uint8_t rgb[STICKERS_MAX][3];
} ViewSample;

typedef struct {
    ViewSample sample;
    uint8_t colours[STICKERS_MAX]; // at each place, or VIEW_HIDDEN
} ViewExample;

// Returns the place of a face's centre. The size must be odd for that place to be one.
static inline int view_centre(int size, Face face)
{
    return (int)face * size * size + size * size / 2;
}
