// Lit, anti-aliased 3D drawing for `fourfold show`.
#pragma once

#include "common/picture/picture.h"
#include "twin/render/canvas.h"

// Creates a square canvas, `side` pixels wide, that has all within `radius` of the origin in view.
// Returns false if memory is short. The caller ends it with canvas_release, also after a failure.
bool shading_create_canvas(Canvas *canvas, int side, double radius, bool from_behind, Error *error);
// Draws a tile, lighter or darker by how it faces the light.
void shading_draw_tile(Canvas *canvas, Tile tile);
// Draws a lit box, with `bevel` cut off its edges. `stickers`, and each entry of it, may be NULL.
void shading_draw_box(Canvas *canvas, const Box *box, double bevel, FloatRgb body,
                      const FloatRgb *const stickers[FACE_COUNT]);
// Shrinks the canvas to the picture's height, which must divide its own, and copies it there from
// the column `left` on. Then clears the canvas.
void shading_flush(Canvas *canvas, Picture *picture, int left);
