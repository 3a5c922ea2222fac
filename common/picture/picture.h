// Pixels: three bytes each, red first.
#pragma once

#include "common/base/error.h"

#include <stddef.h>
#include <stdint.h>

typedef struct {
    int width, height;
    size_t stride; // bytes from one row to the next
    uint8_t *pixels;
} Picture;

// Black. End it with picture_release, which also takes a zeroed picture.
bool picture_create(Picture *picture, int width, int height, Error *error);
void picture_release(Picture *picture);

static inline uint8_t *picture_at(const Picture *picture, int x, int y)
{
    return picture->pixels + (size_t)y * picture->stride + 3 * (size_t)x;
}
