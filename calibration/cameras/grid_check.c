// Walks from a cell's middle towards each of its sides, and notes where the colour first changes.
#include "calibration/cameras/grid_check.h"

#include "vision/grid/sample.h"

// Distances are in hundredths of the pitch. The side of a cell is at 50.
enum { EVEN_TO = 16, EDGE_BY = 80, STEP = 2, LINE_POINTS = 7, LINE_SPACING = 4 };

// A change counts if it is above so many levels, plus this share of the middle's level.
static const double LEAST_LEVELS = 6;
static const double LEAST_SHARE = 0.08;
// Of the stickers on a face's rim that no finger hides. Glare or a logo may spoil the rest.
static const double LEAST_ON_STICKERS = 0.5;

enum { SIDE_COUNT = 4 };

static const Point2 OUTWARDS[SIDE_COUNT] = {{-1, 0}, {1, 0}, {0, -1}, {0, 1}};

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

// Stickers of one colour may have no seam between them, so only the face's rim needs an edge.
static bool is_on_sticker(const CheckedGrids *checked, const Grid *grid, int column, int row)
{
    for (int side = 0; side < SIDE_COUNT; side++) {
        const int x = column + (int)OUTWARDS[side].x;
        const int y = row + (int)OUTWARDS[side].y;
        const bool leaves = x < 0 || x == checked->size || y < 0 || y == checked->size;
        const Walk walk = {grid, checked->picture, {column, row}, OUTWARDS[side]};
        // Reflections shade a sticker, so its middle may change a little.
        const double inside = change_within(&walk, EVEN_TO);
        if (inside > 2 || (leaves && change_within(&walk, EDGE_BY) < fmax(1, 2 * inside)))
            return false;
    }
    return true;
}

static Grid shifted(Grid grid, Point2 pixels)
{
    for (int i = 0; i < 3; i++) {
        grid.h[i] += pixels.x * (i < 2 ? grid.h[6 + i] : 1);
        grid.h[3 + i] += pixels.y * (i < 2 ? grid.h[6 + i] : 1);
    }
    return grid;
}

// Counts of the cells on the grids' rims. A corner counts for both of its sides.
typedef struct {
    int shown, found;
} RimCount;

// Counts as if the grids had been shifted by these pixels.
static RimCount count_rims(const CheckedGrids *checked, Point2 pixels)
{
    const int size = checked->size;
    RimCount count = {0};
    for (int face = 0; face < checked->count; face++) {
        const Grid grid = shifted(checked->grids[face], pixels);
        for (int i = 0; i < SIDE_COUNT * size; i++) {
            const int side = i / size;
            const int across = side % 2 * (size - 1);
            const int column = side < 2 ? across : i % size;
            const int row = side < 2 ? i % size : across;
            count.shown += (int)(checked->shown[face] >> (row * size + column) & 1);
            count.found += is_on_sticker(checked, &grid, column, row);
        }
    }
    return count;
}

bool grid_check_is_on_stickers(const CheckedGrids *checked)
{
    const RimCount own = count_rims(checked, (Point2){0});
    if (!own.found || own.found < LEAST_ON_STICKERS * own.shown)
        return false;
    const double middle = (checked->size - 1) / 2.0;
    for (const Grid *grid = checked->grids; grid < checked->grids + checked->count; grid++)
        for (const Point2 *way = OUTWARDS; way < OUTWARDS + SIDE_COUNT; way++) {
            const Point2 step = grid_step(grid, middle, middle, way->x, way->y);
            if (count_rims(checked, step).found > own.found)
                return false;
        }
    return true;
}

static double cross(Point2 one, Point2 other)
{
    return one.x * other.y - one.y * other.x;
}

double grid_check_cells_apart(const Grid *grid, Point2 place, Point2 pixel)
{
    const Point2 at = grid_project(grid, place.x, place.y);
    const Point2 right = grid_step(grid, place.x, place.y, 1, 0);
    const Point2 down = grid_step(grid, place.x, place.y, 0, 1);
    const Point2 off = {pixel.x - at.x, pixel.y - at.y};
    return fmax(fabs(cross(off, down)), fabs(cross(right, off))) / fabs(cross(right, down));
}
