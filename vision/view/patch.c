// Makes patches, and samples them by a trimmed mean.
#include "vision/view/patch.h"

#include "vision/grid/median.h"

#include <stdlib.h>

enum { GRID_ACROSS = 7 };
_Static_assert((int)PATCH_POINTS <= (int)MEDIAN_PIXELS_MAX, "all points are averaged at once");

static const double GRID_WIDTH = 0.5; // of the square that is sampled, in stickers

void patch_add(Patch *patch, Point2 share)
{
    if (patch->count < PATCH_POINTS && share.x >= 0 && share.x < 1 && share.y >= 0 && share.y < 1)
        patch->points[patch->count++] =
            (PatchPoint){(uint16_t)(share.x * PATCH_SCALE), (uint16_t)(share.y * PATCH_SCALE)};
}

Patch patch_from_grid(const Grid *grid, int column, int row, int width, int height)
{
    const int half = GRID_ACROSS / 2;
    Patch patch = {0};
    for (int down = -half; down <= half; down++)
        for (int across = -half; across <= half; across++) {
            const Point2 at = grid_project(grid, column + GRID_WIDTH * across / (2 * half),
                                           row + GRID_WIDTH * down / (2 * half));
            if (abs(across) + abs(down) < 2 * half) // stickers have round corners
                patch_add(&patch, (Point2){(at.x + 0.5) / width, (at.y + 0.5) / height});
        }
    const Point2 left = grid_project(grid, column - 0.5, row);
    const Point2 right = grid_project(grid, column + 0.5, row);
    const Point2 top = grid_project(grid, column, row - 0.5);
    const Point2 bottom = grid_project(grid, column, row + 0.5);
    const double pixels =
        fabs((right.x - left.x) * (bottom.y - top.y) - (right.y - left.y) * (bottom.x - top.x));
    patch.area = (float)fmin(1, pixels / width / height);
    return patch;
}

Point2 patch_middle(const Patch *patch)
{
    Point2 middle = {0};
    for (int i = 0; i < patch->count; i++) {
        middle.x += (patch->points[i].x + 0.5) / PATCH_SCALE / patch->count;
        middle.y += (patch->points[i].y + 0.5) / PATCH_SCALE / patch->count;
    }
    return middle;
}

const uint8_t *patch_pixel(PatchPoint point, const Picture *picture)
{
    return picture_at(picture, (int)((point.x + 0.5) * picture->width / PATCH_SCALE),
                      (int)((point.y + 0.5) * picture->height / PATCH_SCALE));
}

void patch_sample(const Patch *patch, const Picture *picture, uint8_t rgb[3])
{
    const uint8_t *pixels[PATCH_POINTS];
    for (int i = 0; i < patch->count; i++)
        pixels[i] = patch_pixel(patch->points[i], picture);
    float mean[3];
    median_trimmed_mean(pixels, patch->count, mean);
    for (int channel = 0; channel < 3; channel++)
        rgb[channel] = (uint8_t)lrintf(mean[channel]);
}
