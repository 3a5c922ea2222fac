// Which stickers a camera can see, by its calibration or else by the rig file.
#pragma once

#include "common/rig/cameras/camera_settings.h"

// Returns whether the face is one of those that the camera looks at.
bool camera_sees_face(const RigCamera *camera, Face face);
// Returns whether an arm beside the camera's face has its finger along a row there, and not along a
// column.
bool camera_finger_is_in_row(const RigCamera *camera, Arm arm);
// Returns whether a sticker is out of the camera's view or hidden, with the arms at these depths.
// Stickers are numbered as in the rig's frame.
bool camera_cannot_see(const Kinematics *kinematics, const RigCamera *camera,
                       const int depth[ARM_COUNT], int sticker);
// Returns the place in the rig's frame that a camera with one face shows at a cell of its grid.
// Cells are numbered row by row, as they lie in the picture.
int camera_place_pictured(const RigCamera *camera, int size, int cell);
// Fills `pictured` with what `by_place` has for the place at each such cell.
void camera_order_as_pictured(const RigCamera *camera, int size, const int *by_place,
                              int *pictured);
// Returns the direction from the cube to the camera. Each coordinate is -1, 0 or 1.
Point camera_direction(const RigCamera *camera);
