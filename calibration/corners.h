// A face's grid as its four outer corners in a camera's picture, which a person can drag. They go
// clockwise round the face as the net has it, from its first sticker.
#pragma once

#include "calibration/storage/calibrated_rig.h"

enum { CORNER_COUNT = 4 };

// Gives a face's corners, or returns false if the camera does not see it. For a camera whose
// stickers have not been located, they are a first guess.
bool corners_of_face(const CalibratedRig *calibrated, int camera, Face face,
                     Point2 corners[CORNER_COUNT]);
// Sets the grid of every face that the camera sees from its corners in this picture. A camera that
// had not been located takes what the fingers hide from the rig file.
bool corners_place(CalibratedRig *calibrated, int camera,
                   const Point2 corners[FACE_COUNT][CORNER_COUNT], const Picture *picture,
                   Error *error);
// Fails unless each of the camera's grids lies on a cube's stickers in this picture.
bool corners_check(const CalibratedRig *calibrated, int camera, const Picture *picture,
                   Error *error);
