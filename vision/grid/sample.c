// Samples one sticker by a trimmed mean: the mean of the half of its pixels that lie nearest their
// median.
#include "vision/grid/sample.h"

#include "vision/grid/median.h"

#include <math.h>
#include <string.h>

enum { ACROSS = 13, SAMPLES_MAX = ACROSS * ACROSS };
_Static_assert((int)SAMPLES_MAX <= (int)MEDIAN_PIXELS_MAX, "all samples are averaged at once");

static const float LEAST_FINGER_CONTRAST = 60; // summed over the channels

const uint8_t *grid_pixel(const Grid *grid, const Picture *picture, double column, double row)
{
    return sample_nearest_pixel(picture, grid_project(grid, column, row));
}

bool grid_is_inside(const Grid *grid, const Picture *picture, int size)
{
    for (int corner = 0; corner < 4; corner++) {
        const int column = corner % 2 * (size - 1);
        const int row = corner / 2 * (size - 1);
        const Point2 point = grid_project(grid, column, row);
        if (!(point.x >= 0 && point.x < picture->width && point.y >= 0 &&
              point.y < picture->height && grid_pitch(grid, column, row) > 1))
            return false;
    }
    return true;
}

// As wide as is safe: the more of a sticker is sampled, the less of that a logo can cover.
double grid_sample_width(const Grid *grid)
{
    return fmin(0.68, fmax(0.45, 0.85 * grid->fill));
}

// Samples a box, whose middle and sides are in columns and rows.
static void sample_box(const Grid *grid, const Picture *picture, Point2 middle, Point2 sides,
                       float rgb[3])
{
    const uint8_t *pixels[SAMPLES_MAX];
    int count = 0;
    for (int i = 0; i < SAMPLES_MAX; i++) {
        const int down = i / ACROSS;
        const double x = i % ACROSS / (ACROSS - 1.0) - 0.5;
        const double y = down / (ACROSS - 1.0) - 0.5;
        if (fabs(x) + fabs(y) < 0.8) // stickers have round corners
            pixels[count++] =
                grid_pixel(grid, picture, middle.x + sides.x * x, middle.y + sides.y * y);
    }
    median_trimmed_mean(pixels, count, rgb);
}

void grid_sample(const Grid *grid, const Picture *picture, int column, int row, float rgb[3])
{
    const double width = grid_sample_width(grid);
    sample_box(grid, picture, (Point2){column, row}, (Point2){width, width}, rgb);
}

static float difference_of(const float one[3], const float other[3])
{
    return fabsf(one[0] - other[0]) + fabsf(one[1] - other[1]) + fabsf(one[2] - other[2]);
}

// A finger shows as one colour that runs from the sticker's outer half, over the face's rim and
// beyond, while the sticker's inner end has another. This then sets `rgb` to that other colour.
static bool sample_beside_finger(const Grid *grid, const Picture *picture, Point2 middle,
                                 Point2 outwards, float rgb[3])
{
    enum { INNER_END, OUTER_HALF, RIM, BEYOND, STRIPS };
    static const double distances[STRIPS] = {-0.31, 0.2, 0.48, 0.62};
    const Point2 sides = {outwards.x != 0 ? 0.12 : 0.4, outwards.y != 0 ? 0.12 : 0.4};
    float strips[STRIPS][3];
    for (int i = 0; i < STRIPS; i++)
        sample_box(
            grid, picture,
            (Point2){middle.x + distances[i] * outwards.x, middle.y + distances[i] * outwards.y},
            sides, strips[i]);
    const float *finger = strips[OUTER_HALF];
    const float contrast = difference_of(finger, strips[INNER_END]);
    if (contrast < LEAST_FINGER_CONTRAST || 2 * difference_of(finger, strips[RIM]) > contrast ||
        difference_of(finger, strips[BEYOND]) > contrast)
        return false;
    memcpy(rgb, strips[INNER_END], sizeof strips[INNER_END]);
    return true;
}

void grid_sample_past_fingers(const Grid *grid, const Picture *picture, int size, int place,
                              float rgb[3])
{
    const int column = place % size;
    const int row = place / size;
    const Point2 middle = {column, row};
    const Point2 sideways = {(column == size - 1) - (column == 0), 0};
    const Point2 upright = {0, (row == size - 1) - (row == 0)};
    if (!(sideways.x != 0 && sample_beside_finger(grid, picture, middle, sideways, rgb)) &&
        !(upright.y != 0 && sample_beside_finger(grid, picture, middle, upright, rgb)))
        grid_sample(grid, picture, column, row, rgb);
}
