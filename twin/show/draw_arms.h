// The drawing of a rig's arms, for `fourfold show`.
#pragma once

#include "twin/physics/mechanics_state.h"
#include "twin/render/canvas.h"

// Draws every arm where the mechanics have it. An arm with a joint that is moving is coloured.
void draw_arms(Canvas *canvas, const Mechanics *mechanics, const bool is_moving[JOINT_COUNT]);
