// Reading of a face that an uncalibrated camera sees obliquely, from an edge or a corner of the
// cube.
#pragma once

#include "common/picture/picture.h"
#include "common/rig/rig.h"
#include "vision/grid/homography.h"
#include "vision/readings.h"

// Adds the face to the readings as a new frame. `stickers` is as for face_read, with the face laid
// out as in the net. Returns false if no grid is near where the rig file puts the face.
bool oblique_face_read(const RigCamera *camera, Face face, const Picture *picture,
                       const int *stickers, Readings *readings, Error *error);
// Finds the face as oblique_face_read does, and gives its grid in the picture's own pixels.
bool oblique_face_find(const RigCamera *camera, Face face, const Picture *picture,
                       const int *stickers, int size, Grid *grid, Error *error);
