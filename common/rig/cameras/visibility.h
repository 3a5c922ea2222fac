// What a camera sees, as far as the rig file tells.
#pragma once

#include "common/rig/cameras/camera_settings.h"

bool camera_sees_face(const RigCamera *camera, Face face);
// Whether an arm beside the camera's face has its finger along a row there, and not a column.
bool camera_finger_is_in_row(const RigCamera *camera, Arm arm);
// Whether the camera cannot see this sticker, numbered as in the rig's frame, with the arms so
// deep.
bool camera_cannot_see(const Kinematics *kinematics, const RigCamera *camera,
                   const int depth[ARM_COUNT], int sticker);
// The direction from the cube to the camera, each part -1, 0 or 1.
Point camera_direction(const RigCamera *camera);
