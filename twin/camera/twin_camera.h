// The twin's camera: a Camera whose frames are rendered from the twin's mechanics.
#pragma once

#include "common/base/maths/random.h"
#include "twin/motors/twin_motors.h"
#include "twin/render/canvas.h"
#include "vision/camera.h"

#include <stdatomic.h>

typedef struct {
    Camera interface; // first, so that a pointer to it also points to its TwinCamera
    const RigCamera *settings;
    TwinMotors *motors;
    const FloatRgb *sticker_colours;
    unsigned flaws;
    _Atomic Face shown_face; // that a person holds up to it; FACE_COUNT for none
    Random random; // for the noise
    int64_t first_frame_ns; // frames start a whole number of periods after this
    double blur_pixels; // even when it is in focus
    double noise_levels; // a standard deviation
    int shake_ms; // how long it shakes after a motion
    double sharp_dioptres; // the focus setting that makes the cube sharp
    FloatRgb *light; // the lamp's factor for each pixel
    Viewpoint view;
    // These two are valid only while a frame is being made.
    Canvas canvas; // the scene at one instant
    FloatRgb *exposure; // the scene's mean over the exposure, for each pixel
    Picture picture; // the finished frame
} TwinCamera;

// Sets up a camera, whose mounting, lamp and noise come from `random`. The settings, the motors and
// the stickers' colours must outlive it. Returns false if memory is short. The caller ends it with
// twin_camera_release, also after a failure.
bool twin_camera_init(TwinCamera *camera, const RigCamera *settings, TwinMotors *motors,
                      const FloatRgb sticker_colours[COLOUR_COUNT], unsigned flaws, Random *random,
                      Error *error);
// Frees what a camera holds, but not the struct itself. A camera that is all zeros is allowed.
void twin_camera_release(TwinCamera *camera);
