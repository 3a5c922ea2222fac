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

// Returns the sticker's name: U1 to U16, R1 and so on, row by row.
StickerName sticker_name(int size, int sticker);

// Fails with ERROR_IMPOSSIBLE, the reason and the stickers concerned, unless turns can solve the
// cube. `names` may be NULL, for the letters URFDLB.
bool legality_check(const Cube *cube, const ColourNames *names, Error *error);
// Checks the cube as legality_check does. If it is legal, renames each colour after its home face,
// as pieces_read needs.
bool legality_name_colours_by_face(Cube *cube, Error *error);
// Returns whether the corners' colours are plausible. It is a quick first test: every legal cube
// passes, and nearly every jumble of stickers fails.
bool legality_has_real_corners(const Cube *cube);
