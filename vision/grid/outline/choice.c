// Checks each candidate against the picture around it, and against the others.
#include "vision/grid/outline/choice.h"

#include "vision/grid/outline/borders.h"
#include "vision/grid/outline/fit.h"

// A face has at least so many times the merit of a part of it.
static const double PART_MERIT_RATIO = 1.5;
// A fair face has this share of the merit that it would have if every sticker were clear.
static const double FAIR_SHARE = 0.35;
static const double CLEAR_SHARE = 0.75;
// The share of a face's merit that an oblique rival needs. Against a doubtful 2x2 it needs half
// that.
static const double RIVAL_SHARE = 0.8;
static const double CLEARLY_LARGER = 1.25;
// Two faces side by side are this much longer than they are wide. Their width is greatest at the
// edge between them, by this share of the pitch.
static const double TWO_FACES_ELONGATION = 1.15;
static const double TWO_FACES_BULGE = 0.05;

// Whether every sticker of the inner face is on the outer one.
static bool lies_within(const Grid *inner, int inner_size, const Grid *outer, int outer_size)
{
    for (int corner = 0; corner < 4; corner++) {
        const int column = corner % 2 * (inner_size - 1);
        const int row = corner / 2 * (inner_size - 1);
        if (!grid_reaches(outer, outer_size, grid_project(inner, column, row), outer_size / 2.0))
            return false;
    }
    return true;
}

// Whether most cells of a 2x2 face have one colour nearly to their rims.
static bool has_even_cells(const Picture *picture, const Grid *grid)
{
    int even = 0;
    for (int place = 0; place < 4; place++)
        even += cell_at(picture, grid, place % 2, place / 2, 0.3).is_even;
    return even >= 2;
}

// Whether a cell outside the face is even, and ends where a sticker would on its far side and on
// one other.
static bool is_sticker(const Picture *picture, const Grid *grid, int column, int row, Point2 away)
{
    const CellColour cell = cell_at(picture, grid, column, row, 0.25);
    const Point2 steps[] = {away, {away.y, away.x}, {-away.y, -away.x}};
    bool ends[3];
    for (int i = 0; i < 3; i++) {
        const Border border =
            border_find(picture, grid, (Point2){column, row}, steps[i], &cell, NULL, 0.25);
        ends[i] = border.is_seen && fabs(border.offset) < 0.16;
    }
    return cell.is_even && ends[0] && (ends[1] || ends[2]);
}

// Whether more stickers lie beyond a side of the face, which is then only a part of one.
static bool goes_on(const Picture *picture, const Grid *grid, int size)
{
    int in_all = 0;
    bool has_whole_side = false;
    for (int side = 0; side < 4; side++) {
        const int beyond = side / 2 ? size : -1;
        const double sign = side / 2 ? 1 : -1;
        int stickers = 0;
        for (int along = 0; along < size; along++)
            stickers += side % 2 ? is_sticker(picture, grid, along, beyond, (Point2){0, sign})
                                 : is_sticker(picture, grid, beyond, along, (Point2){sign, 0});
        in_all += stickers;
        has_whole_side |= stickers == size;
    }
    return has_whole_side && in_all > SIZE_SMALLEST; // two may be clutter
}

// Returns how far the rim is outside the grid, near one corner of a cell of a 2x2 face.
static double rim_offset(const Picture *picture, const Grid *grid, int place, Point2 along,
                         Point2 outwards)
{
    const int column = place % 2;
    const int row = place / 2;
    const CellColour cell = cell_at(picture, grid, column, row, 0.2);
    const Border border = border_find(picture, grid, (Point2){column + along.x, row + along.y},
                                      outwards, &cell, NULL, 0.3);
    return border.is_seen ? border.offset : NAN;
}

// Returns how far one side of a 2x2 face's rim bulges at its middle, in pitches, or 0 if it does
// not show. The side runs along the axis; `side` is 0 for the first of the two that do, or 1.
static double bulge_of(const Picture *picture, const Grid *grid, int axis, int side)
{
    const Point2 outwards = axis ? (Point2){2 * side - 1, 0} : (Point2){0, 2 * side - 1};
    double sum = 0;
    int count = 0;
    for (int half = 0; half < 2; half++) {
        const int place = axis ? 2 * half + side : 2 * side + half;
        const double shift = half ? 0.2 : -0.2;
        const Point2 end = axis ? (Point2){0, shift} : (Point2){shift, 0};
        const double rise = rim_offset(picture, grid, place, (Point2){-end.x, -end.y}, outwards) -
                            rim_offset(picture, grid, place, end, outwards);
        sum += isnan(rise) ? 0 : rise;
        count += !isnan(rise);
    }
    return count ? sum / count : 0;
}

bool choice_is_sure_2x2(const Picture *picture, const FaceCandidate *face)
{
    Grid grid = face->grid;
    return face->merit > CLEAR_SHARE * 4 * window_weight(picture, &grid, SIZE_SMALLEST) ||
           outline_fit_grid(picture, &grid, SIZE_SMALLEST).score > 0;
}

// Two faces whose stickers merge can pass for a 2x2 face that is seen at a slant. But their outline
// has six corners.
static bool is_two_faces(const Picture *picture, const Grid *grid)
{
    const Point2 across = grid_step(grid, 0.5, 0.5, 1, 0);
    const Point2 down = grid_step(grid, 0.5, 0.5, 0, 1);
    const double elongation = hypot(across.x, across.y) / hypot(down.x, down.y);
    const int axis = elongation < 1;
    return fmax(elongation, 1 / elongation) > TWO_FACES_ELONGATION &&
           bulge_of(picture, grid, axis, 0) + bulge_of(picture, grid, axis, 1) > TWO_FACES_BULGE;
}

// Whether a doubtful 2x2 face has a bent rim, as clutter has, or stickers on both sides of an edge.
static bool is_bent(const Picture *picture, const FaceCandidate *face)
{
    for (int side = 0; side < 4; side++)
        if (fabs(bulge_of(picture, &face->grid, side / 2, side % 2)) > 2 * TWO_FACES_BULGE)
            return !choice_is_sure_2x2(picture, face);
    return false;
}

static bool is_seen_from_side(const Picture *picture, const Grid *grid, int size)
{
    return grid_is_oblique(grid, size) || (size == SIZE_SMALLEST && is_two_faces(picture, grid));
}

// Whether a face that is seen from the side lies about as clearly on the same stickers.
static bool has_oblique_rival(const Picture *picture, const Candidates *found, int size)
{
    const FaceCandidate *face = &found->best[size];
    const bool is_doubtful = size == SIZE_SMALLEST && !choice_is_sure_2x2(picture, face);
    return found->oblique.merit > RIVAL_SHARE * face->merit / (is_doubtful ? 2 : 1) &&
           grid_reaches(&face->grid, size, grid_project(&found->oblique.grid, 0.5, 0.5),
                        size / 2.0 + 1);
}

static bool is_part(const Picture *picture, const FaceCandidate *best, int size, int likeliest)
{
    const Grid *grid = &best[size].grid;
    if (size < likeliest && best[likeliest].merit > PART_MERIT_RATIO * best[size].merit &&
        lies_within(grid, size, &best[likeliest].grid, likeliest))
        return true;
    if (size == SIZE_SMALLEST && grid->fill < CLEAR_2X2_FILL && !has_even_cells(picture, grid))
        return true;
    return (size == SIZE_SMALLEST && is_bent(picture, &best[size])) || goes_on(picture, grid, size);
}

static double side_of(const Grid *grid, int size)
{
    return size * grid_pitch(grid, (size - 1) / 2.0, (size - 1) / 2.0);
}

// A single sticker is a plain square too. So a square counts only if no fair face is clearly
// larger, and if it is clearly larger than any face of its own size.
static bool is_square_better(const Picture *picture, const FaceCandidate *best, const Grid *square,
                             int own_size)
{
    const double side = side_of(square, own_size);
    for (int size = SIZE_SMALLEST; size <= SIZE_LARGEST; size++) {
        const Grid *grid = &best[size].grid;
        if (best[size].merit > FAIR_SHARE * size * size * window_weight(picture, grid, size) &&
            side_of(grid, size) > CLEARLY_LARGER * side)
            return false;
    }
    return side > CLEARLY_LARGER * side_of(&best[own_size].grid, own_size);
}

void choice_make(const Picture *picture, const Candidates *found, Grids *grids)
{
    const FaceCandidate *best = found->best;
    const Grid *squares = found->squares;
    int likeliest = SIZE_SMALLEST;
    for (int size = SIZE_SMALLEST; size <= SIZE_LARGEST; size++)
        likeliest = best[size].merit > best[likeliest].merit ? size : likeliest;
    const bool is_from_side = best[likeliest].merit > 0 &&
                              (is_seen_from_side(picture, &best[likeliest].grid, likeliest) ||
                               has_oblique_rival(picture, found, likeliest));
    grids->shows_several = is_from_side;
    for (int size = SIZE_SMALLEST; size <= SIZE_LARGEST; size++) {
        grids->is_plain_square[size] = is_square_better(picture, best, &squares[size], size);
        grids->shows_several &= !grids->is_plain_square[size];
        grids->grid[size] = grids->is_plain_square[size] ? squares[size] : best[size].grid;
        if (best[size].merit > 0 && !grids->is_plain_square[size] && !is_from_side &&
            !is_seen_from_side(picture, &best[size].grid, size) &&
            !is_part(picture, best, size, likeliest))
            grids->merit[size] = best[size].merit;
    }
}
