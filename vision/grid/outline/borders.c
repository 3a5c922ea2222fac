// Finds a border in a profile across it. The profile is a mean along the border, which brings out a
// seam that is too faint to part two blobs.
#include "vision/grid/outline/borders.h"

#include "vision/grid/median.h"
#include "vision/grid/sample.h"

#include <stdlib.h>

enum { ACROSS = 4, CELL_SAMPLES = ACROSS * ACROSS, ODD_SAMPLES_MAX = 4 };
enum { STROKES = 6, STEPS_MIN = 13, STEPS_MAX = 49 };

static const double STROKES_SPAN = 0.5; // of the pitch: a piece's corners are round
static const double STEP_PIXELS = 1.2;
// A seam or an edge reaches this share of the pitch to each side, or at least so many pixels.
static const double SEAM_WIDTH = 0.07;
static const double SEAM_PIXELS = 2;
// Differences of colour are sums over the channels. A change this large ends any cell.
static const double CLEAR_CHANGE = 60;
static const double LEAST_CHANGE = 28;
// A seam is darker than both its sides by this much. Rough cells raise this and LEAST_CHANGE.
static const double LEAST_SEAM_DEPTH = 5;
static const double CLEAR_SEAM_DEPTH = 15;
// A reflection takes a colour at most this share of the way to white.
static const float MOST_BLEND = 0.45F;
static const int LEAST_CHROMA =
    80; // of a cell that is not grey: the sum of its channels' differences

typedef struct {
    int count;
    int width; // of a seam or a sharp edge, in steps to each side
    double reach; // the first and last steps are so many pitches from the border
    float rgb[STEPS_MAX][3];
} Profile;

// Sets what a reflection does to the cell's colour: it blends it with white. On a grey cell that
// cannot be told from another grey, and so is not allowed for.
static void allow_for_reflections(CellColour *cell)
{
    const int *rgb = cell->rgb;
    const int chroma = abs(rgb[0] - rgb[1]) + abs(rgb[1] - rgb[2]) + abs(rgb[2] - rgb[0]);
    float squares = 0;
    for (int channel = 0; channel < 3; channel++)
        squares += (float)((255 - rgb[channel]) * (255 - rgb[channel]));
    cell->paling = chroma < LEAST_CHROMA ? 0 : 1 / squares;
}

// Returns how far a colour is from the cell's, but for a reflection on either.
static inline float distance_from(const CellColour *cell, float red, float green, float blue)
{
    const float change[] = {red - (float)cell->rgb[0], green - (float)cell->rgb[1],
                            blue - (float)cell->rgb[2]};
    const float to_white[] = {(float)(255 - cell->rgb[0]), (float)(255 - cell->rgb[1]),
                              (float)(255 - cell->rgb[2])};
    float blend = cell->paling *
                  (change[0] * to_white[0] + change[1] * to_white[1] + change[2] * to_white[2]);
    blend = blend > MOST_BLEND ? MOST_BLEND : blend < -MOST_BLEND ? -MOST_BLEND : blend;
    return fabsf(change[0] - blend * to_white[0]) + fabsf(change[1] - blend * to_white[1]) +
           fabsf(change[2] - blend * to_white[2]);
}

static bool is_like(const CellColour *cell, int red, int green, int blue)
{
    const int tolerance = 20 + (cell->rgb[0] + cell->rgb[1] + cell->rgb[2]) / 10;
    return distance_from(cell, (float)red, (float)green, (float)blue) < (float)tolerance;
}

CellColour cell_at(const Picture *picture, const Grid *grid, int column, int row, double reach)
{
    int levels[3][CELL_SAMPLES];
    for (int i = 0; i < CELL_SAMPLES; i++) {
        const int down = i / ACROSS;
        const uint8_t *pixel =
            grid_pixel(grid, picture, column + reach * (2.0 * (i % ACROSS) / (ACROSS - 1) - 1),
                       row + reach * (2.0 * down / (ACROSS - 1) - 1));
        for (int channel = 0; channel < 3; channel++)
            levels[channel][i] = pixel[channel];
    }
    CellColour cell = {0};
    for (int channel = 0; channel < 3; channel++)
        cell.rgb[channel] = median_of(levels[channel], CELL_SAMPLES);
    allow_for_reflections(&cell);
    int odd = 0;
    int steps[CELL_SAMPLES] = {0};
    for (int i = 0; i < CELL_SAMPLES; i++) {
        odd += !is_like(&cell, levels[0][i], levels[1][i], levels[2][i]);
        const int beside = i ^ (i % 3 ? 1 : ACROSS); // in the same row, or the same column
        for (int channel = 0; channel < 3; channel++)
            steps[i] += abs(levels[channel][i] - levels[channel][beside]);
    }
    cell.roughness = median_of(steps, CELL_SAMPLES);
    cell.is_even = odd <= ODD_SAMPLES_MAX;
    return cell;
}

bool cells_are_alike(const CellColour *one, const CellColour *other)
{
    return is_like(one, other->rgb[0], other->rgb[1], other->rgb[2]);
}

static void take_profile(const Picture *picture, const Grid *grid, Point2 middle, Point2 step,
                         Profile *profile)
{
    const double reach = profile->reach;
    const double pixels = 2 * reach * grid_pitch(grid, middle.x, middle.y);
    profile->count = (int)fmin(STEPS_MAX, fmax(STEPS_MIN, pixels / STEP_PIXELS));
    profile->width = (int)ceil(profile->count *
                               fmin(0.25, fmax(SEAM_WIDTH / (2 * reach), SEAM_PIXELS / pixels)));
    int sums[STEPS_MAX][3] = {0};
    for (int stroke = 0; stroke < STROKES; stroke++) {
        const double along = STROKES_SPAN * (stroke / (STROKES - 1.0) - 0.5);
        const Point2 at = {middle.x + along * step.y, middle.y + along * step.x};
        const Point2 start = grid_project(grid, at.x - reach * step.x, at.y - reach * step.y);
        const Point2 end = grid_project(grid, at.x + reach * step.x, at.y + reach * step.y);
        const Point2 move = {(end.x - start.x) / (profile->count - 1),
                             (end.y - start.y) / (profile->count - 1)};
        for (int i = 0; i < profile->count; i++) {
            const uint8_t *pixel =
                sample_nearest_pixel(picture, (Point2){start.x + i * move.x, start.y + i * move.y});
            for (int channel = 0; channel < 3; channel++)
                sums[i][channel] += pixel[channel];
        }
    }
    for (int i = 0; i < profile->count; i++)
        for (int channel = 0; channel < 3; channel++)
            profile->rgb[i][channel] = (float)sums[i][channel] / STROKES;
}

static Border border_at(const Profile *profile, double step)
{
    return (Border){true, profile->reach * (2 * step / (profile->count - 1) - 1)};
}

// Returns where the cell's colour ends, coming from the profile's first step or from its last.
static Border end_of_cell(const Profile *profile, const CellColour *cell, bool from_last)
{
    double changes[STEPS_MAX] = {0};
    double most = 0;
    for (int i = 0; i < profile->count; i++) {
        const float *rgb = profile->rgb[from_last ? profile->count - 1 - i : i];
        changes[i] = distance_from(cell, rgb[0], rgb[1], rgb[2]);
        most = changes[i] > most ? changes[i] : most;
    }
    const double limit = fmin(CLEAR_CHANGE, most / 2);
    if (most < LEAST_CHANGE + 1.5 * cell->roughness || changes[0] >= limit)
        return (Border){0};
    int i = 1;
    while (changes[i] < limit)
        i++;
    // Shading changes a colour too, but only by degrees.
    const int last = profile->count - 1;
    if (changes[i + profile->width > last ? last : i + profile->width - 1] -
                changes[i > profile->width ? i - profile->width : 0] <
            limit &&
        changes[i] - changes[i - 1] < limit / 2)
        return (Border){0};
    const double step = i - (changes[i] - limit) / (changes[i] - changes[i - 1]);
    return border_at(profile, from_last ? profile->count - 1 - step : step);
}

static double brightness_at(const Profile *profile, int step)
{
    return profile->rgb[step][0] + profile->rgb[step][1] + profile->rgb[step][2];
}

static Border darkest_seam(const Profile *profile, double least_depth)
{
    const int width = profile->width;
    int deepest = 0;
    double depths[STEPS_MAX] = {0};
    for (int i = width; i < profile->count - width; i++) {
        depths[i] = fmin(brightness_at(profile, i - width), brightness_at(profile, i + width)) -
                    brightness_at(profile, i);
        deepest = depths[i] > depths[deepest] ? i : deepest;
    }
    return depths[deepest] > least_depth ? border_at(profile, deepest) : (Border){0};
}

bool cell_has_seam(const Picture *picture, const Grid *grid, Point2 place, Point2 step,
                   const CellColour *cell)
{
    Profile profile;
    profile.reach = 0.28;
    take_profile(picture, grid, place, step, &profile);
    return darkest_seam(&profile, CLEAR_SEAM_DEPTH + 1.2 * cell->roughness).is_seen;
}

Border border_find(const Picture *picture, const Grid *grid, Point2 place, Point2 step,
                   const CellColour *cell, const CellColour *next, double reach)
{
    Profile profile;
    profile.reach = reach;
    take_profile(picture, grid, (Point2){place.x + step.x / 2, place.y + step.y / 2}, step,
                 &profile);
    if (!next)
        return end_of_cell(&profile, cell, false);
    if (cells_are_alike(cell, next)) {
        const Border seam =
            darkest_seam(&profile, LEAST_SEAM_DEPTH + 0.6 * (cell->roughness + next->roughness));
        if (seam.is_seen)
            return seam;
    }
    const Border own = end_of_cell(&profile, cell, false);
    const Border other = end_of_cell(&profile, next, true);
    return (Border){own.is_seen && other.is_seen, (own.offset + other.offset) / 2};
}
