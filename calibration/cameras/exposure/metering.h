// Finds a camera's exposure, gain and white balance by trial.
#pragma once

#include "calibration/cameras/exposure/cube_mask.h"
#include "common/rig/rig.h"
#include "vision/cameras/report.h"

// What each channel's brightest stickers should reach, of 255.
enum { METERING_TARGET = 205 };
// Gains up to this add little noise.
enum { METERING_EASY_GAIN = 4 };

// The camera, and the cube in front of it. Each call returns false if it fails.
typedef struct {
    bool (*apply)(void *context); // makes the changed settings take effect
    // Fills a new picture, with no side longer than CUBE_MASK_SIDE.
    bool (*take_picture)(void *context, Picture *picture);
    bool (*shuffle)(void *context); // shows other stickers
    void *context;
    Balance balance;
    double most_gain;
    int mains_hz;
} Meter;

typedef struct {
    double level; // of the brightest channel in any arrangement
    bool is_settled;
    CubeMask mask; // where the cube is; with no pixels, the whole picture was metered
} Metered;

// Sets exposure_ms and the three gains, so that the brightest stickers are near the target in each
// channel, as far as the camera can. Returns false only if a call of the meter does.
bool metering_run(const Meter *meter, RigCamera *settings, Metered *metered);
