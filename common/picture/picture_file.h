// JPEG and PNG files. Their format is told by their contents, not by their names.
#pragma once

#include "common/picture/picture.h"

enum { PICTURE_BYTES_MAX = 64 << 20, PICTURE_PIXELS_MAX = 64 * 1000 * 1000 };

// Reads a picture, upright as a viewer would show it. A large JPEG is decoded smaller, though to no
// less than `wanted_side` pixels on its longer side. Errors name the file. The caller ends the
// picture with picture_release.
bool picture_read(const char *path, int wanted_side, Picture *picture, Error *error);
// Decodes a file's bytes as picture_read does. The caller ends the picture with picture_release.
bool picture_decode(const uint8_t *bytes, size_t size, int wanted_side, Picture *picture,
                    Error *error);
// Returns the bytes of a JPEG file, which the caller frees, and sets `size`. Returns NULL if it
// fails.
uint8_t *picture_encode_jpeg(const Picture *picture, size_t *size, Error *error);
// Writes the picture to a PNG file.
bool picture_write_png(const Picture *picture, const char *path, Error *error);
