// The six photos in a folder.
#pragma once

#include "common/base/error.h"
#include "common/puzzle/geometry.h"

#include <limits.h>

typedef struct {
    bool has_face_names; // the files are U, R, F, D, L and B, in that order; or else sorted by name
    char names[FACE_COUNT][NAME_MAX + 1];
} PhotoFolder;

// Lists the pictures named after the six faces, or else the folder's only six pictures. Files
// whose names differ only in the ending then count as one. Returns false, naming the folder, if it
// has neither, or if two files could be one face.
bool photo_folder_list(const char *path, PhotoFolder *folder, Error *error);
