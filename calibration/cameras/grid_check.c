// Walks from a cell's middle towards each of its sides, and notes where the colour first changes.
#include "calibration/cameras/grid_check.h"

#include "common/base/memory.h"
#include "vision/grid/sample.h"

// Distances are in hundredths of the pitch. The side of a cell is at 50.
enum { EVEN_TO = 16, EDGE_BY = 80, STEP = 2, LINE_POINTS = 7, LINE_SPACING = 4 };

// A change counts if it is above so many levels, plus this share of the middle's level.
static const double LEAST_LEVELS = 6;
static const double LEAST_SHARE = 0.08;

typedef struct {
    const Grid *grid;
    const Picture *picture;
    Point2 middle, direction; // in columns and rows
} Walk;

// Gives the mean colour of a short line across the walk, at this distance from the middle.
static void colour_at(const Walk *walk, int distance, double rgb[3])
{
    rgb[0] = rgb[1] = rgb[2] = 0;
    for (int i = 0; i < LINE_POINTS; i++) {
        const int aside = LINE_SPACING * (i - LINE_POINTS / 2);
        const uint8_t *pixel = grid_pixel(
            walk->grid, walk->picture,
            walk->middle.x + (walk->direction.x * distance + walk->direction.y * aside) / 100,
            walk->middle.y + (walk->direction.y * distance + walk->direction.x * aside) / 100);
        for (int channel = 0; channel < 3; channel++)
            rgb[channel] += (double)pixel[channel] / LINE_POINTS;
    }
}

// Returns the largest change of a channel from the middle to `reach`, in times the least that
// counts.
static double change_within(const Walk *walk, int reach)
{
    double middle[3];
    colour_at(walk, 0, middle);
    double most = 0;
    for (int distance = STEP; distance <= reach; distance += STEP) {
        double rgb[3];
        colour_at(walk, distance, rgb);
        for (int channel = 0; channel < 3; channel++)
            most = fmax(most, fabs(rgb[channel] - middle[channel]));
    }
    return most / (LEAST_LEVELS + LEAST_SHARE * fmax(middle[0], fmax(middle[1], middle[2])));
}

bool grid_check_is_on_sticker(const Grid *grid, const Picture *picture, int size, int cell)
{
    static const int directions[][2] = {{1, 0}, {0, 1}, {-1, 0}, {0, -1}};
    const int column = cell % size;
    const int row = cell / size;
    for (size_t i = 0; i < COUNT_OF(directions); i++) {
        const int x = directions[i][0];
        const int y = directions[i][1];
        const Walk walk = {grid, picture, {column, row}, {x, y}};
        const bool leaves = column + x < 0 || column + x == size || row + y < 0 || row + y == size;
        // Reflections shade a sticker, so its middle may change a little.
        const double inside = change_within(&walk, EVEN_TO);
        if (inside > 2 || (leaves && change_within(&walk, EDGE_BY) < fmax(1, 2 * inside)))
            return false;
    }
    return true;
}
