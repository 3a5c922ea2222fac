// The cube and the fingers, as tiles.
#pragma once

#include "twin/physics/mechanics.h"
#include "twin/render/canvas.h"

// Its own axes, as it has been turned.
Box scene_cubelet_box(const Cubelet *cubelet);
void scene_draw_cube(Canvas *canvas, const Mechanics *mechanics,
                     const FloatRgb stickers[COLOUR_COUNT]);
// The fingers that lie over a camera's face.
void scene_draw_fingers(Canvas *canvas, const Mechanics *mechanics, const RigCamera *camera);
