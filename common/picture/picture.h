// A picture in memory, with three bytes for each pixel: red, green and blue.
#pragma once

#include "common/base/error.h"

#include <stddef.h>
#include <stdint.h>

typedef struct {
    int width, height;
    size_t stride; // bytes from one row to the next
    uint8_t *pixels;
} Picture;

// Makes a black picture. The caller ends it with picture_release.
bool picture_create(Picture *picture, int width, int height, Error *error);
// Frees the pixels, and zeroes the picture. It also takes a picture that is zeroed already.
void picture_release(Picture *picture);

// Returns the three bytes of a pixel. The point must be inside the picture.
static inline uint8_t *picture_at(const Picture *picture, int x, int y)
{
    return picture->pixels + (size_t)y * picture->stride + 3 * (size_t)x;
}
