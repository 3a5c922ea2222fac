// Slivers: points at a 3x3x3's hidden centres that have the centre's colour in the examples. They
// may be the centre's rim, or a hub that comes off with the cube. They may also be a part of the
// robot that never changes. So they can show that a cube is another way up, but not that it is not.
#pragma once

#include "vision/colour/costs.h"
#include "vision/view/view.h"

typedef struct {
    Patch of_face[FACE_COUNT];
} Slivers;

// Returns the slivers of a fitted view, from its examples and their pictures. It has none unless
// the view's centres are fixed.
Slivers slivers_find(const View *view, const ViewExample *examples, const Picture *pictures,
                     int count);
// Adds what the slivers say of the centres' colours to `costs`, in a picture of this cube. The
// cube's own centres need not be right.
void slivers_add_costs(const Slivers *slivers, const View *view, const Picture *picture,
                       const Cube *cube, StickerCosts *costs);
