// Six photos of a cube, one of each face.
#pragma once

#include "vision/grid/grid.h"
#include "vision/photos/folder.h"
#include "vision/readings.h"

#include <limits.h>

typedef struct {
    char path[PATH_MAX];
    Picture picture;
    Grids grids;
} FacePhoto;

// Photos start zeroed. End them with photos_release, also after a failure.
typedef struct {
    int size; // of the cube; 0 if none was seen
    PhotoFolder folder;
    FacePhoto of[FACE_COUNT]; // in the order of the folder's list
} Photos;

// Sets the paths to those of the folder's six photos. Fails as photo_folder_list does.
bool photos_find(Photos *photos, const char *folder, Error *error);
// Loads the pictures that are not loaded yet, finds the grids in them, and sets the cube's size:
// `size` if all six can show that, and otherwise the likeliest. Returns false if a picture cannot
// be read.
bool photos_find_grids(Photos *photos, int size, Error *error);
// Fills `readings` with one frame for each photo. Fails, naming the file, if a photo has no face of
// the cube's size.
bool photos_read(const Photos *photos, Readings *readings, Error *error);
// If a photo has a fault, such as being too dark, puts that before the message of a refusal.
void photos_explain_refusal(const Photos *photos, Error *error);
// Frees the pictures.
void photos_release(Photos *photos);
