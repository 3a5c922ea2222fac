// Pictures inside JSON, in base 64.
#pragma once

#include "common/picture/picture.h"

#include <jansson.h>

// Returns a new reference to the bytes as a text in base 64, or NULL if memory ran out.
json_t *pictures_encode(const void *bytes, size_t size);
// Returns a new reference to `jpeg`, shrunk to at most `side` pixels, and the `width` and `height`
// that the picture had; or NULL with the error set.
json_t *pictures_json(const Picture *picture, int side, Error *error);
// Returns the bytes of a text in base 64, which the caller frees, and sets `size`; or NULL.
uint8_t *pictures_decode_bytes(const char *text, size_t *size, Error *error);
// Fills a new picture, which the caller releases, from a JPEG or a PNG in base 64.
bool pictures_decode(const char *text, int side, Picture *picture, Error *error);
