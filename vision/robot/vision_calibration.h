// What calibration has learnt of a rig's cameras: where the stickers are, and how each colour looks
// there. Stickers are numbered as in the rig's frame.
#pragma once

#include "common/puzzle/cube.h"
#include "common/rig/rig.h"
#include "vision/grid/grid.h"

typedef struct {
    Grid grids[FACE_COUNT]; // for the faces in view, with columns and rows as in the net
    float colours[STICKERS_MAX][COLOUR_COUNT][3]; // RGB; a colour has the number of its home face
} CalibratedCamera;

typedef struct {
    CalibratedCamera cameras[RIG_CAMERAS_MAX];
    bool has_colours; // whether the colours have been learnt, and not only the grids
    double noise; // how far a reading usually is from its colour, in levels a channel
} VisionCalibration;

// Fills `rgb` with a sticker's reading, from where the camera's grid puts it. `scale` is the
// picture's size over the frame's.
void vision_calibration_sample(const CalibratedCamera *calibration, int size, int sticker,
                               const Picture *picture, double scale, float rgb[3]);
// Returns the Euclidean distance between two colours, in levels.
double rgb_distance(const float one[3], const float other[3]);
