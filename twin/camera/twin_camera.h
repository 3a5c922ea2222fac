// The twin's camera. Each is mounted a little askew, under a lamp of its own.
#pragma once

#include "common/base/maths/random.h"
#include "twin/motors/twin_motors.h"
#include "twin/render/canvas.h"
#include "vision/camera.h"

typedef struct {
    Camera camera; // first, so that a Camera is also its Lens
    const RigCamera *settings;
    TwinMotors *motors;
    const FloatRgb *stickers;
    Random random;
    int64_t first_frame_ns;
    double blur_pixels;
    double noise; // a deviation, in levels
    unsigned flaws;
    int shake_ms;
    double focus_dioptres;
    Canvas canvas;
    FloatRgb *light; // a factor for each pixel
    FloatRgb *exposed;
    Picture picture;
} Lens;

// End it with lens_release, also after a failure.
bool lens_init(Lens *lens, const RigCamera *settings, TwinMotors *motors, const FloatRgb *stickers,
               unsigned flaws, Random *random, Error *error);
void lens_release(Lens *lens);
