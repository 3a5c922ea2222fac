// Finds a 3x3x3's centres where they never change colour, so that no pixel can follow them.
#pragma once

#include "vision/view/view.h"

// Gives the view a patch for each such centre that is in plain sight. The view must have the
// patches of the other places, from the same pictures and cubes.
void centres_locate(const Picture *pictures, const Cube *cubes, int count, View *view);
