// Whether stickers can belong to a real cube, in any colour scheme and held any way.
#pragma once

#include "common/base/error.h"
#include "common/puzzle/cube.h"

enum { COLOUR_NAME_MAX = 48 };

// What the user calls each colour.
typedef struct {
    char name[COLOUR_COUNT][COLOUR_NAME_MAX];
} ColourNames;

typedef struct {
    char text[8];
} StickerName;

// U1 to U16, R1 and so on, row by row.
StickerName sticker_name(int size, int sticker);

// Fails with ERROR_IMPOSSIBLE, the reason and the stickers concerned. `names` may be NULL.
bool legality_check(const Cube *cube, const ColourNames *names, Error *error);
// Checks the cube, and renames each colour after its home face, as pieces_read needs it.
bool legality_name_colours_by_face(Cube *cube, Error *error);
// A quick first test: no legal cube fails it, and nearly every jumble of stickers does.
bool legality_has_real_corners(const Cube *cube);
