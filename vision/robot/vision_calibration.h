// What calibration has learnt of a rig's cameras. Stickers are numbered as in the rig's frame.
#pragma once

#include "common/puzzle/cube.h"
#include "common/rig/rig.h"
#include "vision/grid/grid.h"

typedef struct {
    Grid grids[FACE_COUNT]; // from a face's columns and rows, as in the net; for those that it sees
    float colours[STICKERS_MAX][COLOUR_COUNT][3];
} CalibratedCamera;

typedef struct {
    CalibratedCamera cameras[RIG_CAMERAS_MAX];
    bool has_colours; // numbered after their home faces
    double noise; // how far a reading usually is from its colour, in levels a channel
} VisionCalibration;

// A sticker's reading. `scale` is the picture's size over the frame's.
void vision_calibration_sample(const CalibratedCamera *optics, int size, int sticker, const Picture *picture,
                   double scale, float rgb[3]);
double rgb_distance(const float one[3], const float other[3]);
