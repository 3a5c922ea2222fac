// JPEG and PNG files, known by their contents.
#pragma once

#include "common/picture/picture.h"

enum { PICTURE_BYTES_MAX = 64 << 20, PICTURE_PIXELS_MAX = 64 * 1000 * 1000 };

// Upright, as a viewer would show it. A large JPEG is decoded smaller, though to no less than
// `wanted_side` pixels on its longer side. Errors name the file.
bool picture_read(const char *path, int wanted_side, Picture *picture, Error *error);
bool picture_decode(const uint8_t *bytes, size_t size, int wanted_side, Picture *picture,
                    Error *error);
// For free().
uint8_t *picture_encode_jpeg(const Picture *picture, size_t *size, Error *error);
bool picture_write_png(const Picture *picture, const char *path, Error *error);
