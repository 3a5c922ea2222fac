// Six photos of a cube, one of each face.
#pragma once

#include "vision/grid/grid.h"
#include "vision/readings.h"

#include <limits.h>

typedef struct {
    char path[PATH_MAX];
    Picture picture;
    Grids grids;
} FacePhoto;

// Starts zeroed. End it with photos_release, also after a failure.
typedef struct {
    int size; // of the cube; 0 if none was seen
    FacePhoto of[FACE_COUNT];
} Photos;

// Sets the paths to those of the pictures named U, R, F, D, L and B in the folder.
bool photos_find(Photos *photos, const char *folder, Error *error);
// Loads the pictures that are not loaded yet, looks for faces in them, and settles on a size:
// `size` if all six can show that, and otherwise the likeliest.
bool photos_find_grids(Photos *photos, int size, Error *error);
// Fails, naming the file, if a photo has no face of that size.
bool photos_read(const Photos *photos, Readings *readings, Error *error);
void photos_release(Photos *photos);
