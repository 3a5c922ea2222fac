// Allocates and frees pictures.
#include "common/picture/picture.h"

#include "common/base/memory.h"

bool picture_create(Picture *picture, int width, int height, Error *error)
{
    *picture = (Picture){width, height, 3 * (size_t)width, NULL};
    picture->pixels = memory_new((size_t)height, picture->stride, error);
    return picture->pixels != NULL;
}

void picture_release(Picture *picture)
{
    free(picture->pixels);
    *picture = (Picture){0};
}
