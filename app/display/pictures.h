// Pictures inside JSON, in base 64.
#pragma once

#include "common/picture/picture.h"

#include <jansson.h>

// NULL if memory ran out.
json_t *pictures_encode(const void *bytes, size_t size);
// `jpeg`, shrunk to at most `side` pixels, and the `width` and `height` that it had. NULL with the
// error set.
json_t *pictures_json(const Picture *picture, int side, Error *error);
// From a JPEG or a PNG.
bool pictures_decode(const char *text, int side, Picture *picture, Error *error);
