// The `view` of a camera in a calibration: where its stickers are, what hides them, and how each
// colour looks there.
#pragma once

#include "common/rig/cameras/camera_settings.h"
#include "vision/robot/vision_calibration.h"

#include <jansson.h>

// Returns a new reference to a camera's view, with the stickers' colours if `has_colours`. Returns
// NULL if the camera has not been located.
json_t *camera_view_to_json(const RigCamera *camera, const CalibratedCamera *calibrated, int size,
                            bool has_colours);
// Fills in the camera's settings and calibration from a view. A view for another device or frame
// size leaves `camera->is_located` false. Clears `has_colours` unless every sticker has them. Fails
// if the view is damaged.
bool camera_view_from_json(const json_t *view, RigCamera *camera, CalibratedCamera *calibrated,
                           int size, bool *has_colours, Error *error);
