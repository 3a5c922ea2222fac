// Sticker readings: the RGB values in which stickers were seen, before any is given a colour. A
// frame here is a group of readings taken in one light, usually one face in one picture.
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

// All readings of one cube. A sticker may have several, or none.
typedef struct {
    int size;
    int frames;
    int count;
    bool may_be_turned; // only for those from a file: its faces need not be upright
    Reading items[READINGS_MAX];
} Readings;

enum { READINGS_BYTES_MAX = 1 << 20 };

// Fills `readings` from the text {"size": 4, "rgb": [[r, g, b], ...]}, which is in sticker order.
// Each face counts as a frame. Without a size, the number of readings gives it. A reading of null
// is a sticker that was not seen. The text may instead be rubiks-cube-tracker's {"1": [r, g, b],
// ...}. Returns false if it has neither form.
bool readings_parse(const char *json, Readings *readings, Error *error);
// Fills `readings` from parsed JSON of the form that readings_parse takes. The caller keeps `root`.
bool readings_from_json(const json_t *root, Readings *readings, Error *error);
// Fills `readings` from a file of the form that readings_parse takes. An error names the file.
bool readings_load(const char *path, Readings *readings, Error *error);
