// The twin's camera: a Camera whose frames are rendered from the twin's mechanics.
#pragma once

#include "common/base/maths/random.h"
#include "twin/camera/realistic/realistic.h"
#include "twin/camera_mishap.h"
#include "twin/motors/twin_motors.h"
#include "vision/camera.h"

#include <stdatomic.h>

typedef struct {
    Camera interface; // first, so that a pointer to it also points to its TwinCamera
    const RigCamera *settings;
    TwinMotors *motors;
    const SceneColours *colours;
    unsigned flaws;
    _Atomic Face shown_face; // that a person holds up to it; FACE_COUNT for none
    atomic_uint loads; // how many cubes have been loaded
    CameraMishap mishap;
    Random random; // for the noise
    int64_t first_frame_ns; // frames start a whole number of periods after this
    double blur_pixels; // even when it is in focus
    double noise_levels; // a standard deviation
    int shake_ms; // how long it shakes after a motion
    double sharp_dioptres; // the focus setting that makes the cube sharp
    Viewpoint mounting, view; // before and after a knock
    FloatRgb *light; // for plain pictures: the lamp's factor for each pixel
    Realistic *realistic; // NULL for plain pictures
    Picture picture; // the finished frame
} TwinCamera;

// Sets up a camera, whose mounting, lamp and noise come from `random`. The settings, the motors and
// the colours must outlive it. Returns false if memory is short. The caller ends it with
// twin_camera_release, also after a failure.
bool twin_camera_init(TwinCamera *camera, const RigCamera *settings, TwinMotors *motors,
                      const SceneColours *colours, unsigned flaws, Random *random, Error *error);
// Lets a mishap happen to a camera, in place of any earlier one. No other thread may be using it.
void twin_camera_set_mishap(TwinCamera *camera, const CameraMishap *mishap);
// Frees what a camera holds, but not the struct itself. A camera that is all zeros is allowed.
void twin_camera_release(TwinCamera *camera);
