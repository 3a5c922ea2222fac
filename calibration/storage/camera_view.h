// The `view` of a camera in a calibration: where its stickers are, what hides them, and the
// examples of how each colour looks there.
#pragma once

#include "common/rig/cameras/camera_settings.h"
#include "vision/robot/vision_calibration.h"

#include <jansson.h>

// Returns a new reference to a camera's view, without the examples from solves. Returns NULL if the
// camera has not been located.
json_t *camera_view_to_json(const RigCamera *camera, const CalibratedCamera *calibrated);
// Fills in the camera's settings and calibration from a view of any version. Its colours are yet to
// be fitted. A view for another device or frame size leaves `camera->is_located` false. Fails if
// the view is damaged.
bool camera_view_from_json(const json_t *view, RigCamera *camera, CalibratedCamera *calibrated,
                           int size, Error *error);
