// Each round finds the borders near the grid, and bends the grid towards them by least squares.
//
// A face has even cells, a rim all round, and colours that change only on the grid's lines. Its
// size must show too: in changes of colour, in seams, or in the dark gaps where four pieces meet.
#include "vision/grid/outline/fit.h"

#include "common/base/memory.h"
#include "common/picture/opencv.h"
#include "common/puzzle/geometry.h"
#include "vision/grid/outline/borders.h"
#include "vision/grid/sample.h"

#include <string.h>

enum { LINES_MAX = SIZE_LARGEST + 1, BORDERS_MAX = 2 * LINES_MAX * SIZE_LARGEST, TERMS = 8 };

// In pitches: how far each round looks for borders, and how much of a cell must be even.
static const struct {
    double border, cell;
} REACHES[] = {{0.36, 0.16}, {0.3, 0.22}, {0.25, 0.28}};
static const double MOST_OFFSET = 0.11; // of a border that is on its line
static const double STIFFNESS = 0.15; // keeps the grid still where no border says otherwise
// The share of the rim that must show. Less will do if all inner lines show, as under two fingers.
static const double LEAST_RIM_SHARE = 0.85;
static const double LEAST_RIM_SHARE_WITH_LINES = 0.75;
static const double MOST_ASTRAY_SHARE = 0.13; // of the borders between cells
static const double GAP_BRIGHTNESS = 0.88; // against the darkest point around it

typedef struct {
    const Picture *picture;
    Grid *grid;
    int size;
    unsigned hidden;
    CellColour cells[SIZE_LARGEST][SIZE_LARGEST]; // row, column; a hidden one is not even
    int even, uneven; // of the cells that are not hidden
    // Lines of axis 0 lie between columns, and are counted from the left rim.
    Border borders[2][LINES_MAX][SIZE_LARGEST];
} BorderSurvey;

static const CellColour *cell_beside(const BorderSurvey *survey, int axis, int index, int along)
{
    return axis ? &survey->cells[index][along] : &survey->cells[along][index];
}

static bool is_hidden(const BorderSurvey *survey, int axis, int index, int along)
{
    return survey->hidden >> (axis ? index * survey->size + along : along * survey->size + index) &
           1;
}

// Returns false once too many cells are uneven. Fingers, a logo and glare may each spoil one.
static bool survey_cells(BorderSurvey *survey, double reach)
{
    survey->even = survey->uneven = 0;
    for (int row = 0; row < survey->size; row++)
        for (int column = 0; column < survey->size; column++) {
            if (is_hidden(survey, 0, column, row))
                continue;
            CellColour *cell = &survey->cells[row][column];
            *cell = cell_at(survey->picture, survey->grid, column, row, reach);
            survey->even += cell->is_even;
            survey->uneven += !cell->is_even;
            if (survey->uneven > (survey->size > SIZE_SMALLEST ? survey->size : 1))
                return false;
        }
    return true;
}

// Returns how many of the line's borders were seen. Those of an uneven cell are not looked for.
static int survey_line(BorderSurvey *survey, int axis, int line, double reach)
{
    const int from = line ? line - 1 : 0;
    const double sign = line ? 1 : -1;
    int seen = 0;
    for (int along = 0; along < survey->size; along++) {
        const CellColour *cell = cell_beside(survey, axis, from, along);
        const CellColour *next =
            line % survey->size ? cell_beside(survey, axis, line, along) : NULL;
        Border *border = &survey->borders[axis][line][along];
        *border = (Border){0};
        if (cell->is_even && (!next || next->is_even))
            *border = border_find(survey->picture, survey->grid,
                                  axis ? (Point2){along, from} : (Point2){from, along},
                                  axis ? (Point2){0, sign} : (Point2){sign, 0}, cell, next, reach);
        border->offset *= sign;
        seen += border->is_seen;
    }
    return seen;
}

// Returns false if a side has no rim. The rim comes first, since it rules out most grids.
static bool survey_borders(BorderSurvey *survey, double reach)
{
    for (int side = 0; side < 4; side++)
        if (!survey_line(survey, side % 2, side / 2 * survey->size, reach))
            return false;
    for (int axis = 0; axis < 2; axis++)
        for (int line = 1; line < survey->size; line++)
            survey_line(survey, axis, line, reach);
    return true;
}

// Fills `terms` with how each of a small homography's parameters moves a point along the axis. The
// point is measured from the face's middle, in half faces.
static void terms_at(int axis, double x, double y, double terms[TERMS])
{
    const double own = axis ? y : x;
    memcpy(terms,
           (double[]){!axis, !axis * x, !axis * y, axis, axis * x, axis * y, own * x, own * y},
           TERMS * sizeof *terms);
}

static double shift_of(const double terms[TERMS], const double bend[TERMS])
{
    double shift = 0;
    for (int i = 0; i < TERMS; i++)
        shift += terms[i] * bend[i];
    return shift;
}

// Improves the bend's fit to the borders that it already brings within `most_off`.
static bool fit_bend(const BorderSurvey *survey, double most_off, double bend[TERMS])
{
    const int size = survey->size;
    double terms[TERMS + BORDERS_MAX][TERMS] = {0};
    double offsets[TERMS + BORDERS_MAX] = {0};
    int count = 0;
    for (; count < TERMS; count++)
        terms[count][count] = STIFFNESS;
    for (int i = 0; i < 2 * (size + 1) * size; i++) {
        const int axis = i % 2;
        const int line = i / 2 / size;
        const int along = i / 2 % size;
        const Border *border = &survey->borders[axis][line][along];
        const double at[] = {2.0 * line / size - 1, (2.0 * along + 1) / size - 1};
        terms_at(axis, at[axis], at[!axis], terms[count]);
        offsets[count] = border->offset;
        count += border->is_seen && fabs(border->offset - shift_of(terms[count], bend)) < most_off;
    }
    return opencv_least_squares(&terms[0][0], offsets, count, TERMS, bend);
}

static bool bend_grid(const BorderSurvey *survey)
{
    double bend[TERMS] = {0};
    if (!fit_bend(survey, 1, bend) || !fit_bend(survey, MOST_OFFSET, bend))
        return false;
    Point2 places[4];
    Point2 pixels[4];
    for (int corner = 0; corner < 4; corner++) {
        const double x = corner % 2 ? 1 : -1;
        const double y = corner / 2 ? 1 : -1;
        double terms[2][TERMS];
        terms_at(0, x, y, terms[0]);
        terms_at(1, x, y, terms[1]);
        places[corner] =
            (Point2){((x + 1) * survey->size - 1) / 2, ((y + 1) * survey->size - 1) / 2};
        pixels[corner] = grid_project(survey->grid, places[corner].x + shift_of(terms[0], bend),
                                      places[corner].y + shift_of(terms[1], bend));
    }
    return grid_fit(places, pixels, 4, survey->grid) && !grid_is_warped(survey->grid, survey->size);
}

static bool is_on_line(const Border *border)
{
    return border->is_seen && fabs(border->offset) < MOST_OFFSET;
}

static int brightness_at(const BorderSurvey *survey, double column, double row)
{
    const uint8_t *pixel = grid_pixel(survey->grid, survey->picture, column, row);
    return pixel[0] + pixel[1] + pixel[2];
}

// Whether there is a dark gap where the line crosses another, as between four round corners.
static bool has_gap(const BorderSurvey *survey, int axis, int line, int other)
{
    const double column = (axis ? other : line) - 0.5;
    const double row = (axis ? line : other) - 0.5;
    const int gap = brightness_at(survey, column, row);
    for (int i = 0; i < 8; i++)
        if (gap > GAP_BRIGHTNESS * brightness_at(survey, column + 0.4 * cos(i * M_PI / 4),
                                                 row + 0.4 * sin(i * M_PI / 4)))
            return false;
    return true;
}

// The counts of the borders between even cells, and of those at the rim.
typedef struct {
    int rim, rim_on_line;
    bool has_open_side; // two or more cells of one side have no rim
    int inner, inner_on_line, astray, changes;
    unsigned shown[2]; // for each axis, a bit for each inner line that shows nearly all along
} Tally;

static void tally_rim(const BorderSurvey *survey, int axis, int line, Tally *tally)
{
    const int index = line ? line - 1 : 0;
    int missing = 0;
    for (int along = 0; along < survey->size; along++) {
        const bool is_there = is_on_line(&survey->borders[axis][line][along]);
        tally->rim += cell_beside(survey, axis, index, along)->is_even;
        tally->rim_on_line += is_there;
        missing += !is_there && !is_hidden(survey, axis, index, along);
    }
    tally->has_open_side |= missing > 1;
}

static void tally_line(const BorderSurvey *survey, int axis, int line, Tally *tally)
{
    const int size = survey->size;
    int counted = 0;
    int on_line = 0;
    for (int along = 0; along < size; along++) {
        const Border *border = &survey->borders[axis][line][along];
        const CellColour *cell = cell_beside(survey, axis, line - 1, along);
        const CellColour *next = cell_beside(survey, axis, line, along);
        if (!cell->is_even || !next->is_even)
            continue;
        counted++;
        tally->changes += !cells_are_alike(cell, next);
        tally->astray += !is_on_line(border) && (border->is_seen || !cells_are_alike(cell, next));
        on_line += is_on_line(border) || (along > 0 && has_gap(survey, axis, line, along)) ||
                   (along < size - 1 && has_gap(survey, axis, line, along + 1));
    }
    tally->inner += counted;
    tally->inner_on_line += on_line;
    tally->shown[axis] |= (unsigned)(2 * on_line >= size && 4 * on_line >= 3 * counted) << line;
}

static FittedOutline judge(const BorderSurvey *survey)
{
    const int size = survey->size;
    Tally tally = {0};
    for (int axis = 0; axis < 2; axis++)
        for (int line = 0; line <= size; line++)
            (line % size ? tally_line : tally_rim)(survey, axis, line, &tally);
    const bool has_all_lines = size > SIZE_SMALLEST && tally.inner_on_line == tally.inner;
    const double least_rim = has_all_lines ? LEAST_RIM_SHARE_WITH_LINES : LEAST_RIM_SHARE;
    if (tally.has_open_side || tally.rim_on_line < least_rim * tally.rim ||
        tally.astray > MOST_ASTRAY_SHARE * 2 * size * (size - 1))
        return (FittedOutline){0};
    const bool has_line = tally.shown[0] || tally.shown[1];
    if (!has_line || (!tally.changes && 2 * tally.inner_on_line < tally.inner))
        return (FittedOutline){.is_plain_square = !tally.changes && survey->uneven <= 1};
    // A 4x4x4's middle line alone would do for a 2x2x2.
    if (size == SIZE_4X4X4 && (tally.shown[0] == 1U << 2 || tally.shown[1] == 1U << 2))
        return (FittedOutline){0};
    const double shown = (double)(tally.inner_on_line - tally.astray) / tally.inner;
    return (FittedOutline){.score = (0.1 + 0.7 * shown) * survey->even /
                                    (survey->even + survey->uneven) * tally.rim_on_line /
                                    tally.rim};
}

FittedOutline outline_fit_grid(const Picture *picture, Grid *grid, int size, unsigned hidden)
{
    BorderSurvey survey = {.picture = picture, .grid = grid, .size = size, .hidden = hidden};
    for (size_t round = 0; round < COUNT_OF(REACHES); round++)
        if ((round && !bend_grid(&survey)) || !grid_is_inside(grid, picture, size) ||
            !survey_cells(&survey, REACHES[round].cell) ||
            !survey_borders(&survey, REACHES[round].border))
            return (FittedOutline){0};
    return judge(&survey);
}
