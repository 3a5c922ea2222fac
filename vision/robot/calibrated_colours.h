// The quick way to a cube on a calibrated robot: each reading is compared with the six colours that
// calibration learnt for its place.
#pragma once

#include "vision/readings.h"
#include "vision/robot/vision_calibration.h"
#include "vision/scan.h"

// The camera, and the face in the rig's frame, that one frame of readings came from.
typedef struct {
    uint8_t camera, face;
} FrameSource;

typedef enum {
    CALIBRATED_SURE, // one legal cube explains every reading, far better than any alternative does
    CALIBRATED_MISBUILT, // a cube with a mistake, such as a twisted corner, explains every reading
    CALIBRATED_UNSURE, // the full colour model must decide
} CalibratedResult;

// Fills the scan with the likeliest legal cube, and returns how far to trust it. `sources` has an
// entry for each frame. `drift` is as for observations_resolve. The error is set only for a
// misbuilt cube, and names the mistake.
CalibratedResult calibrated_colours_resolve(const Readings *readings, const FrameSource *sources,
                                            const VisionCalibration *calibration, Scan *scan,
                                            double *drift, Error *error);
