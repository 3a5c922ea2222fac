// Seeded photos of any kind of cube from any angle, and what grid finding makes of them.
#pragma once

#include "tests/vision/synthetic/synthetic.h"
#include "vision/grid/grid.h"

// How far the camera is from straight in front of the nearest face.
typedef enum {
    ANGLE_FRONT, // up to 30 degrees, as in a hand-held photo: the face must be read
    ANGLE_BETWEEN, // the face may be read or refused
    ANGLE_ASIDE, // over 40 degrees, up to an edge or a corner: the photo must be refused
    ANGLE_COUNT,
} Angle;

typedef enum {
    SIGHTING_RIGHT, // the nearest face, with its size and in its place
    SIGHTING_SEVERAL, // refused as a view of several faces
    SIGHTING_NONE, // refused as showing no face
    SIGHTING_FALSE, // a face of another size, or in another place
    SIGHTING_COUNT,
} Sighting;

typedef struct {
    SyntheticCube synthetic;
    Picture picture;
    Grid truth; // of the nearest face
} AnglePhoto;

// Draws a cube of any size and body. One in three is solved, and half have faded seams. The caller
// releases the picture.
bool angle_photograph(Angle angle, uint64_t seed, AnglePhoto *photo, Error *error);
// Returns what the grids that were found in the photo amount to.
Sighting angle_judge(const AnglePhoto *photo, const Grids *grids);
