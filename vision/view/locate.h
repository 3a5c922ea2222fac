// Finds which pixels of a fixed camera show each place, from pictures of known cubes.
#pragma once

#include "vision/view/view.h"

enum { VIEW_LOCATE_LEAST = 8 }; // pictures

// Fills the view with the patches that it finds, which may be none, and with no colours. It takes
// VIEW_LOCATE_LEAST to VIEW_EXAMPLES_MAX pictures of one size; a sticker need be only a few pixels
// wide. Each cube is as it lay before the camera. Returns false if the pictures are not so, or
// there is no memory.
bool view_locate(const Picture *pictures, const Cube *cubes, int count, View *view, Error *error);
