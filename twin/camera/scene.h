// What a camera of the twin sees: the cube and the arms, drawn in flat colours.
#pragma once

#include "twin/physics/mechanics_state.h"
#include "twin/render/canvas.h"

// Returns a cubelet as a box where it now is. The box's axes are the cubelet's own, so each side of
// the box has the index of its paint.
Box scene_cubelet_box(const Cubelet *cubelet);
// Returns a cubelet's box, turned as the layers are that the cubelet is in.
Box scene_turn_with_layers(Box box, const Cubelets *cubelets, const Cubelet *cubelet,
                           const LayerAngles *angles);
// Draws the cube, with its layers as far as they have turned, unless it is out of view.
void scene_draw_cube(Canvas *canvas, const Mechanics *mechanics,
                     const FloatRgb sticker_colours[COLOUR_COUNT]);
// Draws the parts of the arms that can hide stickers from a camera.
void scene_draw_arms(Canvas *canvas, const Mechanics *mechanics, const RigCamera *camera);
