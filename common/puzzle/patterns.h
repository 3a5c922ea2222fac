// Well-known patterns for each size of cube, which a robot can make.
#pragma once

#include "common/base/error.h"
#include "common/puzzle/cube.h"

typedef struct {
    const char *name;
    const char *moves; // that make it from a solved cube
} Pattern;

// Returns the patterns for a cube of that size. The list is static, and ends with a NULL name.
const Pattern *patterns_for(int size);
// Returns the pattern of that name for a cube of that size, or NULL. Case does not matter, and a
// space may stand for a hyphen.
const Pattern *pattern_find(int size, const char *name);
// Gives the cube that shows the pattern of that name. Fails, and lists the names, if that size of
// cube has no such pattern.
bool pattern_cube(int size, const char *name, Cube *cube, Error *error);
