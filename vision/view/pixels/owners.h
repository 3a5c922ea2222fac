// Gives each pixel of a fixed camera to the place whose known colours it follows best.
#pragma once

#include "common/picture/picture.h"
#include "common/puzzle/cube.h"

typedef struct {
    int width, height;
    uint8_t *places; // for each pixel, row by row
    float *correlations; // of each pixel with its place; 0 if it follows none
    int pictures; // how many were used: one that agrees with its cube nowhere is left out
} PixelOwners;

// Fills `owners` from up to VIEW_EXAMPLES_MAX pictures of one size, and their cubes. Returns false
// if there is no memory. The caller ends it with pixel_owners_release either way.
bool pixel_owners_find(const Picture *pictures, const Cube *cubes, int count, PixelOwners *owners,
                       Error *error);
// Frees the arrays.
void pixel_owners_release(PixelOwners *owners);
