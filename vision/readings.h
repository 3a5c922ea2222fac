// The colours in which stickers were seen, before anything is decided about them.
#pragma once

#include "common/base/error.h"
#include "common/puzzle/geometry.h"

#include <jansson.h>

enum {
    READINGS_FRAMES_MAX = 128,
    READINGS_MAX = READINGS_FRAMES_MAX * SIZE_LARGEST * SIZE_LARGEST
};

typedef struct {
    uint8_t sticker;
    uint8_t frame; // readings of one frame share an exposure and a colour cast
    uint8_t place; // in the frame, row by row; frames tend to be lit alike at one place
    float rgb[3]; // 0 to 255
} Reading;

// A sticker may have been seen several times.
typedef struct {
    int size;
    int frames;
    int count;
    Reading items[READINGS_MAX];
} Readings;

enum { READINGS_BYTES_MAX = 1 << 20 };

// {"size": 4, "rgb": [[r, g, b], ...]} in sticker order; each face counts as a frame. Without
// a size, the number of readings gives it.
bool readings_parse(const char *json, Readings *readings, Error *error);
bool readings_from_json(const json_t *root, Readings *readings, Error *error);
bool readings_load(const char *path, Readings *readings, Error *error);
