// What a pixel of a realistic picture shows, apart from the colours of things and of the light.
//
// Those colours change from frame to frame. The rest stays the same while nothing moves.
#pragma once

#include "common/puzzle/cube.h"

enum { BRIGHT_PART_COLOURS = 6, WINDOW_COUNT = 9, SURFACE_FULL_LIGHT = 128 };

// A number below STICKERS_MAX stands for the sticker that is at that place on the cube.
typedef enum {
    MATERIAL_BLACK = STICKERS_MAX,
    MATERIAL_GREY,
    MATERIAL_BODY, // of the cube, around its stickers
    MATERIAL_FINGER,
    MATERIAL_LAMP,
    MATERIAL_PASSER_BY, // has another colour for each cube
    MATERIAL_BRIGHT_PART, // the first of BRIGHT_PART_COLOURS, which are like the cube's
    MATERIAL_WALL = MATERIAL_BRIGHT_PART + BRIGHT_PART_COLOURS, // the first of one for each face
    MATERIAL_WINDOW = MATERIAL_WALL + FACE_COUNT, // the first of WINDOW_COUNT
    MATERIAL_COUNT = MATERIAL_WINDOW + WINDOW_COUNT,
} Material;

// The three amounts are in parts of SURFACE_FULL_LIGHT.
typedef struct {
    uint8_t material;
    uint8_t lamp, daylight; // how much of each falls on it
    uint8_t reflected; // the material that its gloss reflects
    uint8_t gloss; // how strongly
} Surface;
