// The colours that several parts of a picture of `fourfold show` share.
#pragma once

#include "twin/render/canvas.h"

#include <stdint.h>

static const FloatRgb PALETTE_BACKGROUND = {{36, 44, 60}};
static const FloatRgb PALETTE_TURNING = {{252, 164, 60}}; // an arm whose wrist moves
static const FloatRgb PALETTE_SLIDING = {{84, 180, 252}}; // an arm whose slide moves
static const uint8_t PALETTE_TEXT[3] = {226, 232, 240};
