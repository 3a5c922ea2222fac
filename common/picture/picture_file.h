// Picture files. JPEG, PNG, HEIC, WebP and BMP are read, and JPEG and PNG are written. A
// file's format is told by its contents, not by its name. decoders/decoding.h has the limits.
#pragma once

#include "common/picture/picture.h"

// Returns whether a file's name ends as that of a picture does, in upper or lower case.
bool picture_has_ending(const char *name);
// Returns whether a file can be opened, and starts as a picture does.
bool picture_has_signature(const char *path);
// Reads a picture, upright as a viewer would show it. A JPEG, and any picture of over 8 megapixels,
// is decoded smaller, though to no less than `wanted_side` pixels on its longer side. Only a very
// large progressive JPEG may get less. With 0, a picture keeps its size. Errors name the file. The
// caller ends the picture with picture_release.
bool picture_read(const char *path, int wanted_side, Picture *picture, Error *error);
// Decodes a file's bytes as picture_read does. The caller ends the picture with picture_release.
bool picture_decode(const uint8_t *bytes, size_t size, int wanted_side, Picture *picture,
                    Error *error);
// Returns the bytes of a JPEG file, which the caller frees, and sets `size`. Returns NULL if it
// fails.
uint8_t *picture_encode_jpeg(const Picture *picture, size_t *size, Error *error);
// Writes the picture to a PNG file.
bool picture_write_png(const Picture *picture, const char *path, Error *error);
