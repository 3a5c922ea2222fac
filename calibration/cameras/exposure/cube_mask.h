// The pixels of a small picture that show the cube's stickers, before any sticker has been located.
#pragma once

#include "common/picture/picture.h"

enum { CUBE_MASK_SIDE = 120 }; // the longest side of the pictures

// A mask that is all zeros has no pixels.
typedef struct {
    int width, height;
    int count; // of the pixels in it
    bool has[CUBE_MASK_SIDE][CUBE_MASK_SIDE]; // by row and column
} CubeMask;

// The columns from `left` to before `right`, and the rows from `top` to before `bottom`.
typedef struct {
    int left, top, right, bottom;
} MaskBounds;

// Fills the mask with the pixels that take on several hues in these pictures of a cube that is
// being turned. It has none if they are too few for a cube. The pictures must have one size.
void cube_mask_find(const Picture *pictures, int count, CubeMask *mask);
// Fills the mask with the pixels that are too dark to show a hue. A cube may be among them.
void cube_mask_find_dark(const Picture *picture, CubeMask *mask);
// Returns the box round the mask in a picture of any size, or all of it if the mask has no pixels.
MaskBounds cube_mask_bounds(const CubeMask *mask, const Picture *picture);
