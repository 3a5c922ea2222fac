// What confirmed solves teach a robot's cameras: the frames of their scans, as examples.
#pragma once

#include "vision/robot/observations.h"

#include <jansson.h>

// Adds each of the look's frames to its camera's examples, as a picture of the scan's cube, and
// fits the views again. `calibration` must be the one that the look was read with. Nothing is added
// if the views have no colours, or know other colours than the cube has. Sets `is_taught` to
// whether it was. Returns false if there is no memory.
bool teaching_add_scan(VisionCalibration *calibration, const Observations *observations,
                       const Scan *scan, bool *is_taught, Error *error);
// Returns a new object with all that solves have taught, as docs/reference/calibration-file.md
// describes it. Returns NULL if they have taught nothing. `calibration` may be NULL.
json_t *teaching_to_json(const VisionCalibration *calibration, const RigCameras *cameras);
// Gives each camera the examples that such an object has for it, unless the camera has been
// calibrated anew since, and fits the views again. Returns false if the object is damaged, and the
// cameras then have no examples from solves. The caller keeps `solves`.
bool teaching_from_json(const json_t *solves, const RigCameras *cameras,
                        VisionCalibration *calibration, Error *error);
