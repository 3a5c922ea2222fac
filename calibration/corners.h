// A face's grid as its four outer corners in a camera's picture, which a person can drag. They go
// clockwise round the face as the net has it, from its first sticker.
#pragma once

#include "calibration/storage/calibrated_rig.h"

enum { CORNER_COUNT = 4 };

// False if the camera does not see the face. If it has not been located, they are a first guess.
bool corners_of_face(const CalibratedRig *fitted, int camera, Face face, Point2 corners[CORNER_COUNT]);
// For every face that it sees. A camera that had not been located takes what the fingers hide from
// the rig file.
bool corners_place(CalibratedRig *fitted, int camera, const Point2 corners[FACE_COUNT][CORNER_COUNT],
                   Error *error);
