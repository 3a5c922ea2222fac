// Looks for borders where one face would have none: beyond its rim, inside its cells, and off the
// straight line of a side.
#include "vision/grid/choice/extent.h"

#include "vision/grid/outline/borders.h"

// Two faces are widest at the edge between them. Their rim slopes outwards to it by at least this.
static const double TWO_FACES_SLOPE = 0.06;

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

// Returns how many stickers lie along a side of the face, beyond its rim.
static int count_beyond(const Picture *picture, const Grid *grid, int size, Point2 away)
{
    const int beyond = away.x + away.y > 0 ? size : -1;
    int count = 0;
    for (int along = 0; along < size; along++)
        count += away.x != 0 ? is_sticker(picture, grid, beyond, along, away)
                             : is_sticker(picture, grid, along, beyond, away);
    return count;
}

// The rest of a larger face lies along two sides and the corner between them. A candidate that has
// slipped has a whole row beside it. Two stickers may be clutter.
bool extent_goes_on(const Picture *picture, const FaceCandidate *face)
{
    const Grid *grid = &face->grid;
    const int size = face->size;
    const int beside[] = {count_beyond(picture, grid, size, (Point2){-1, 0}),
                          count_beyond(picture, grid, size, (Point2){1, 0})};
    const int over[] = {count_beyond(picture, grid, size, (Point2){0, -1}),
                        count_beyond(picture, grid, size, (Point2){0, 1})};
    const bool are_many = beside[0] + beside[1] + over[0] + over[1] > 2;
    for (int corner = 0; corner < 4; corner++) {
        const int right = corner % 2;
        const int lower = corner / 2;
        const bool has_corner = is_sticker(picture, grid, right ? size : -1, lower ? size : -1,
                                           (Point2){right ? 1 : -1, 0});
        if (beside[right] + over[lower] + has_corner > size ||
            (are_many && (beside[right] == size || over[lower] == size)))
            return true;
    }
    return false;
}

bool extent_is_one_sticker(const Picture *picture, const FaceCandidate *face)
{
    const double middle = (face->size - 1) / 2.0;
    const FaceCandidate sticker = {.grid = grid_recounted(face->grid, middle, middle, face->size),
                                   .size = 1};
    return extent_goes_on(picture, &sticker);
}

// A logo may split one cell. A candidate of four small blobs is the corners of a 3x3 face, unless
// its cells have one colour nearly to their rims.
bool extent_has_split_cells(const Picture *picture, const FaceCandidate *face)
{
    const int size = face->size;
    int even = 0;
    int split[2] = {0};
    for (int place = 0; place < size * size; place++) {
        const int column = place % size;
        const int row = place / size;
        const CellColour cell = cell_at(picture, &face->grid, column, row, 0.3);
        even += cell.is_even;
        for (int axis = 0; axis < 2; axis++)
            split[axis] += cell_has_seam(picture, &face->grid, (Point2){column, row},
                                         (Point2){!axis, axis}, &cell);
    }
    return split[0] >= size || split[1] >= size ||
           (size == SIZE_SMALLEST && face->grid.fill < CLEAR_2X2_FILL && even < 2);
}

// Returns how far the rim is outside the grid at a point along one side, or NAN if it does not
// show.
static double rim_offset(const Picture *picture, const FaceCandidate *face, Point2 outwards,
                         double along)
{
    const double across = outwards.x + outwards.y > 0 ? face->size - 1 : 0;
    const Point2 place = outwards.x != 0 ? (Point2){across, along} : (Point2){along, across};
    const CellColour cell =
        cell_at(picture, &face->grid, (int)lrint(place.x), (int)lrint(place.y), 0.2);
    const Border border = border_find(picture, &face->grid, place, outwards, &cell, NULL, 0.3);
    return border.is_seen ? border.offset : NAN;
}

// Returns how steeply one side slopes outwards from its ends to its middle, or 0 if it does not
// show.
static double bulge_of(const Picture *picture, const FaceCandidate *face, Point2 outwards)
{
    const double middle = (face->size - 1) / 2.0;
    const double near = 0.3;
    const double far = middle + 0.2;
    double sum = 0;
    int count = 0;
    for (int way = -1; way <= 1; way += 2) {
        const double rise = rim_offset(picture, face, outwards, middle + way * near) -
                            rim_offset(picture, face, outwards, middle + way * far);
        sum += isnan(rise) ? 0 : rise;
        count += !isnan(rise);
    }
    return count ? sum / count / (far - near) : 0;
}

// The outline of two faces has six corners, so two opposite sides bulge. A lens or round pieces
// make all four sides bulge.
bool extent_is_two_faces(const Picture *picture, const FaceCandidate *face)
{
    if (face->size != SIZE_SMALLEST)
        return false;
    double least[2];
    double mean[2];
    for (int axis = 0; axis < 2; axis++) {
        const double one = bulge_of(picture, face, (Point2){!axis, axis});
        const double other = bulge_of(picture, face, (Point2){-!axis, -axis});
        least[axis] = fmin(one, other);
        mean[axis] = fmax(0, (one + other) / 2);
    }
    return fmax(least[0] - mean[1], least[1] - mean[0]) > TWO_FACES_SLOPE;
}
