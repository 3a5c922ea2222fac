// Finds a face in a picture and samples its stickers.
#include "vision/grid/face.h"

void face_sample_into(const Picture *picture, const Grid *grid, const int *stickers, int frame,
                      Readings *readings)
{
    const int size = readings->size;
    for (int place = 0; place < size * size; place++) {
        if (stickers[place] < 0)
            continue;
        Reading *reading = &readings->items[readings->count++];
        *reading = (Reading){
            .sticker = (uint8_t)stickers[place], .frame = (uint8_t)frame, .place = (uint8_t)place};
        grid_sample(grid, picture, place % size, place / size, reading->rgb);
    }
}

void face_sample(const Picture *picture, const Grid *grid, const int *stickers, Readings *readings)
{
    face_sample_into(picture, grid, stickers, readings->frames++, readings);
}

void face_sample_photo(const Picture *picture, const Grid *grid, Face face, Readings *readings)
{
    const int area = readings->size * readings->size;
    for (int place = 0; place < area; place++) {
        Reading *reading = &readings->items[readings->count++];
        *reading = (Reading){.sticker = (uint8_t)((int)face * area + place),
                             .frame = (uint8_t)face,
                             .place = (uint8_t)place};
        grid_sample_past_fingers(grid, picture, readings->size, place, reading->rgb);
    }
}

unsigned face_hidden(const int *stickers, int size)
{
    unsigned hidden = 0;
    for (int place = 0; place < size * size; place++)
        hidden |= (unsigned)(stickers[place] < 0) << place;
    return hidden;
}

bool face_find(const Picture *picture, const int *stickers, const Readings *readings, Grid *grid,
               Error *error)
{
    const int size = readings->size;
    if (readings->frames == READINGS_FRAMES_MAX)
        return FAIL(error, ERROR_FAILED, "too many frames: the limit is %d", READINGS_FRAMES_MAX);
    return grid_find(picture, size, face_hidden(stickers, size), grid, error);
}

bool face_read(const Picture *picture, const int *stickers, Readings *readings, Error *error)
{
    Grid grid;
    if (!face_find(picture, stickers, readings, &grid, error))
        return false;
    face_sample(picture, &grid, stickers, readings);
    return true;
}
