// Finds a face in a picture and samples its stickers.
#include "vision/face.h"

void face_sample(const Picture *picture, const Grid *grid, const int *stickers, Readings *readings)
{
    const int size = readings->size;
    for (int place = 0; place < size * size; place++) {
        if (stickers[place] < 0)
            continue;
        Reading *reading = &readings->items[readings->count++];
        *reading =
            (Reading){(uint8_t)stickers[place], (uint8_t)readings->frames, (uint8_t)place, {0}};
        grid_sample(grid, picture, place % size, place / size, reading->rgb);
    }
    readings->frames++;
}

bool face_read(const Picture *picture, const int *stickers, Readings *readings, Error *error)
{
    const int size = readings->size;
    Grid grid;
    if (readings->frames == READINGS_FRAMES_MAX)
        return FAIL(error, ERROR_FAILED, "too many frames: the limit is %d", READINGS_FRAMES_MAX);
    int visible = 0;
    for (int place = 0; place < size * size; place++)
        visible += stickers[place] >= 0;
    if (!grid_find(picture, size, visible, &grid, error))
        return false;
    face_sample(picture, &grid, stickers, readings);
    return true;
}
