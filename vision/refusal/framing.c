// Looks for a featureless square on a coarse grid of cells, and for where the sticker-shaped blobs
// are.
#include "vision/refusal/framing.h"

#include "common/picture/opencv.h"
#include "vision/grid/search/blobs.h"

#include <math.h>
#include <stdlib.h>

enum { CELLS = 32, CELLS_MAX = 3 * CELLS }; // along the picture's shorter side, and its longer one
enum { BLANK_CELLS = 11 }; // the side of a blank square; a sticker or a finger is narrower
enum { CORNER_CELLS = 4 }; // the side of a corner of the picture
enum { BLANK_STEP = 6 }; // the most by which two blank cells side by side differ, in levels
enum { STICKER_CHROMA = 50, WHITE_LEVEL = 130, LEAST_STICKERS = 2 };

// Stickers are crowded against an edge if they leave this share of the picture free opposite it.
static const double FREE_SHARE = 0.35;

static bool has_step(const uint8_t *one, const uint8_t *other)
{
    return abs(one[0] - other[0]) > BLANK_STEP || abs(one[1] - other[1]) > BLANK_STEP ||
           abs(one[2] - other[2]) > BLANK_STEP;
}

static bool is_blank_cell(const Picture *cells, int x, int y, int most_level)
{
    const uint8_t *cell = picture_at(cells, x, y);
    return cell[0] <= most_level && cell[1] <= most_level && cell[2] <= most_level &&
           !has_step(cell, picture_at(cells, x ? x - 1 : x, y)) &&
           !has_step(cell, picture_at(cells, x, y ? y - 1 : y));
}

// Marks each cell that is the bottom right one of a blank square.
static void find_blank_squares(const Picture *cells, int most_level, bool ends[][CELLS_MAX])
{
    int rows[CELLS_MAX] = {0}; // for each column: how many rows in a run end a blank stretch there
    for (int y = 0; y < cells->height; y++)
        for (int x = 0, stretch = 0; x < cells->width; x++) {
            stretch = is_blank_cell(cells, x, y, most_level) ? stretch + 1 : 0;
            rows[x] = stretch >= BLANK_CELLS ? rows[x] + 1 : 0;
            ends[y][x] = rows[x] >= BLANK_CELLS;
        }
}

// Marks the cells that can be reached from this one without crossing an edge.
static void fill_area(const Picture *cells, int x, int y, bool area[][CELLS_MAX])
{
    int queue[CELLS_MAX * CELLS_MAX];
    int count = 0;
    queue[count++] = y * CELLS_MAX + x;
    area[y][x] = true;
    for (int next = 0; next < count; next++)
        for (int way = 0; way < 4; way++) {
            const int from_x = queue[next] % CELLS_MAX;
            const int from_y = queue[next] / CELLS_MAX;
            x = from_x + (way == 0) - (way == 1);
            y = from_y + (way == 2) - (way == 3);
            if (x < 0 || x == cells->width || y < 0 || y == cells->height || area[y][x] ||
                has_step(picture_at(cells, from_x, from_y), picture_at(cells, x, y)))
                continue;
            area[y][x] = true;
            queue[count++] = y * CELLS_MAX + x;
        }
}

// A lens darkens the corners, so their level may be as low as half.
static bool is_like(const uint8_t *point, const uint8_t *corner)
{
    for (int i = 0; i < 3; i++)
        if (corner[i] < point[i] / 2 || corner[i] > point[i] * 9 / 8 + 2)
            return false;
    return true;
}

// The background reaches three corners, since the cube may be in the fourth. If a robot's shafts
// cut it apart, it still has their colour. A cover reaches two at most, but a dark one is
// like any dim corner.
static bool is_background(const Picture *cells, int x, int y)
{
    bool area[CELLS_MAX][CELLS_MAX] = {{false}};
    fill_area(cells, x, y, area);
    int reached = 0;
    int alike = 0;
    for (int corner = 0; corner < 4; corner++) {
        bool is_reached = false;
        int cells_alike = 0;
        for (int i = 0; i < CORNER_CELLS * CORNER_CELLS; i++) {
            const int at_x = corner % 2 * (cells->width - CORNER_CELLS) + i % CORNER_CELLS;
            const int at_y = corner / 2 * (cells->height - CORNER_CELLS) + i / CORNER_CELLS;
            is_reached |= area[at_y][at_x];
            cells_alike += is_like(picture_at(cells, x, y), picture_at(cells, at_x, at_y));
        }
        reached += is_reached;
        alike += is_reached || cells_alike > CORNER_CELLS * CORNER_CELLS * 3 / 4;
    }
    const uint8_t *own = picture_at(cells, x, y);
    const bool is_dark = own[0] <= COVER_LEVEL && own[1] <= COVER_LEVEL && own[2] <= COVER_LEVEL;
    return reached >= 3 || (alike >= 3 && !is_dark);
}

BlankCounts framing_count_blank(const Picture *picture, int most_level, const Point2 *points,
                                int count)
{
    const double cell_pixels = fmin(picture->width, picture->height) / CELLS;
    const int width = (int)fmin(CELLS_MAX, round(picture->width / cell_pixels));
    const int height = (int)fmin(CELLS_MAX, round(picture->height / cell_pixels));
    bool ends[CELLS_MAX + BLANK_CELLS + 1][CELLS_MAX] = {{false}};
    Picture cells = {0};
    BlankCounts counts = {0};
    if (!opencv_resize(picture, width, height, &cells, &(Error){0}))
        return counts;
    find_blank_squares(&cells, most_level, ends);
    for (const Point2 *point = points; point < points + count; point++) {
        const int left = (int)fmax(0, fmin(width - 1, point->x * width));
        const int top = (int)fmax(0, fmin(height - 1, point->y * height));
        bool is_blank = false;
        for (int y = top; y < top + BLANK_CELLS; y++)
            for (int x = left; x < left + BLANK_CELLS && x < width; x++)
                is_blank |= ends[y][x];
        if (is_blank && is_background(&cells, left, top))
            counts.background++;
        else if (is_blank)
            counts.covered++;
    }
    picture_release(&cells);
    return counts;
}

// Gaps between the parts of a robot make blobs too, but those are small or dark.
static bool is_like_a_sticker(const Picture *picture, const Blob *blob)
{
    const uint8_t *rgb = picture_at(picture, (int)blob->x, (int)blob->y);
    const int chroma = (abs(rgb[0] - rgb[1]) + abs(rgb[1] - rgb[2]) + abs(rgb[2] - rgb[0])) / 2;
    const double share = blob->side / fmin(picture->width, picture->height);
    return (chroma > STICKER_CHROMA || rgb[1] > WHITE_LEVEL) && share > 0.04 && share < 0.4;
}

bool framing_is_cut_off(const Picture *picture)
{
    Blobs blobs;
    if (!blobs_find(picture, (BlobView){.shrink = 1, .least_edge = 6, .most_edge = 45}, &blobs,
                    &(Error){0}))
        return false;
    const double sides[2] = {picture->width, picture->height};
    // By direction, and by the low and the high edge: the least gap between it and a sticker.
    double gap_shares[2][2] = {{1, 1}, {1, 1}};
    bool touches[2][2] = {{false}};
    int count = 0;
    for (const Blob *blob = blobs.items; blob < blobs.items + blobs.count; blob++) {
        if (!is_like_a_sticker(picture, blob))
            continue;
        count++;
        const double gaps[2][2] = {{blob->x, sides[0] - blob->x}, {blob->y, sides[1] - blob->y}};
        for (int i = 0; i < 2; i++)
            for (int edge = 0; edge < 2; edge++) {
                gap_shares[i][edge] = fmin(gap_shares[i][edge], gaps[i][edge] / sides[i]);
                touches[i][edge] |= gaps[i][edge] < 1.5 * blob->side;
            }
    }
    bool is_crowded = false;
    for (int i = 0; i < 2; i++)
        for (int edge = 0; edge < 2; edge++)
            is_crowded |= touches[i][edge] && gap_shares[i][!edge] > FREE_SHARE;
    return is_crowded && count >= LEAST_STICKERS;
}
