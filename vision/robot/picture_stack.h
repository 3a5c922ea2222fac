// A stack of one camera's pictures, for when the fingers hide too much of the face for any one
// picture to show its grid. The camera does not move, so the mean of the pictures shows the grid.
#pragma once

#include "vision/grid/face.h"

typedef struct {
    Picture picture;
    int stickers[SIZE_LARGEST * SIZE_LARGEST];
} StackedPicture;

// A stack starts zeroed, and is ended with picture_stack_release.
typedef struct {
    StackedPicture *items;
    size_t count, capacity;
    bool has_grid;
    Grid grid;
    uint8_t frame; // of the readings, once it has a grid
} PictureStack;

// Adds a copy of the picture. `stickers` is as for face_read. Returns false if there is no memory,
// or if the picture has another size than the earlier ones.
bool picture_stack_add(PictureStack *stack, const Picture *picture, const int *stickers, int size,
                       Error *error);
// Adds the stacked pictures to the readings, and drops them. They count as one frame: a camera's
// settings are locked, and one picture has too few stickers to tell its own light by. Returns false
// if no grid is found or there is no room.
bool picture_stack_read(PictureStack *stack, Readings *readings, Error *error);
// Frees the stack's pictures and memory.
void picture_stack_release(PictureStack *stack);
