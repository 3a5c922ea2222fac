// Signs that a picture does not show the whole of the cube, for which no earlier picture is needed.
#pragma once

#include "common/picture/picture.h"
#include "vision/grid/homography.h"

// Something that covers the lens gets little light. No channel of it is above this level.
enum { COVER_LEVEL = 32 };

typedef struct {
    int background; // points whose area belongs with the picture's corners
    int covered; // the others
} BlankCounts;

// Counts the points that lie in a featureless area which is larger than any sticker or finger, and
// whose channels are all at most `most_level`. Points are shares of the picture's width and height.
BlankCounts framing_count_blank(const Picture *picture, int most_level, const Point2 *points,
                                int count);
// Returns whether the picture's stickers are crowded against one of its edges.
bool framing_is_cut_off(const Picture *picture);
