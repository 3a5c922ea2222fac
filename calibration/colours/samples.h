// Readings of stickers whose colours are known, and what follows from them.
#pragma once

#include "vision/robot/vision_calibration.h"

typedef struct {
    uint8_t camera, sticker, colour;
    int picture;
    float rgb[3];
} Sample;

typedef struct {
    Sample *items;
    size_t count;
    int pictures;
} Samples;

// The two colours that are hardest to tell apart, at the place where they are.
typedef struct {
    int colours[2];
    int camera, sticker;
    double separation; // their distance, in times the noise
    double clipped; // the share of readings that clip
    double brightest; // the mean of the brightest colour
} ClosestColours;

// Sets the calibration's colours and noise from the samples, and brings each sample to the usual
// level of light.
void samples_learn(Samples *samples, const RigCameras *cameras,
                   VisionCalibration *vision_calibration);
// Returns the two learnt colours that are hardest to tell apart, and where.
ClosestColours samples_closest(const Samples *samples, const RigCameras *cameras,
                               const VisionCalibration *vision_calibration);
// Writes a PNG plot of the samples, and of the closest two colours.
bool samples_plot(const Samples *samples, const VisionCalibration *vision_calibration,
                  const ClosestColours *closest, const char *path, Error *error);
// Returns "white" for colour 0, and so on as on the usual cube.
const char *samples_colour_name(int colour);
