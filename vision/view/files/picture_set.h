// A folder with one picture from each fixed camera. A picture is known by its file's name, without
// the ending and in any case.
#pragma once

#include "common/picture/picture.h"

#include <limits.h>

enum { PICTURE_SET_MAX = 8 };

typedef struct {
    char text[NAME_MAX + 1];
} PictureName;

// Fills `names` and `count` with the folder's pictures, in order of name. Returns false if it has
// none, or too many.
bool picture_set_list(const char *folder, PictureName names[PICTURE_SET_MAX], int *count,
                      Error *error);
// Reads the picture of that name, and shrinks it if it is large. Returns false if the folder has no
// such picture, or several. The caller ends it with picture_release.
bool picture_set_read(const char *folder, const PictureName *name, Picture *picture, Error *error);
// Fails unless the picture's width and height are in about this proportion.
bool picture_set_check_shape(const Picture *picture, int width, int height, Error *error);
