// Checks each candidate against the picture around it, and against the others. The picture shows
// several faces if an oblique face explains it about as well as any that is seen from the front.
#include "vision/grid/choice/choice.h"

#include "vision/grid/choice/extent.h"

// Up to this score a face is poor, and up to the next it is weak.
static const double POOR_SCORE = 0.45;
static const double WEAK_SCORE = 0.7;
// A face has at least so many times the merit of a part of it.
static const double PART_MERIT_RATIO = 1.5;
static const double CLEARLY_LARGER = 1.25;
static const double STEEP_DEGREES = 40; // a weak face that is less oblique may be any clutter
// The share of a face's merit that an oblique rival needs: as a rule, against a weak face, and
// against four stickers away from the picture's middle.
static const double RIVAL_SHARE = 0.8;
static const double WEAK_RIVAL_SHARE = 0.5;
static const double STRAY_RIVAL_SHARE = 0.25;

// Whether every sticker of the inner face is on the outer one.
static bool lies_within(const FaceCandidate *inner, const FaceCandidate *outer)
{
    for (int corner = 0; corner < 4; corner++) {
        const int column = corner % 2 * (inner->size - 1);
        const int row = corner / 2 * (inner->size - 1);
        if (!grid_reaches(&outer->grid, outer->size, grid_project(&inner->grid, column, row),
                          outer->size / 2.0))
            return false;
    }
    return true;
}

static bool is_near(const FaceCandidate *face, Point2 pixel)
{
    return grid_reaches(&face->grid, face->size, pixel, 0.75 * face->size);
}

static bool is_central(const Picture *picture, const FaceCandidate *face)
{
    return is_near(face, (Point2){picture->width / 2.0, picture->height / 2.0});
}

static bool is_part_of(const FaceCandidate *face, const FaceCandidate *whole)
{
    return face->size < whole->size && whole->merit > PART_MERIT_RATIO * face->merit &&
           lies_within(face, whole);
}

// Whether the candidate is one whole face, seen from the front, as far as it alone can tell.
static bool is_front_face(const Picture *picture, const FaceCandidate *face)
{
    if (face->merit <= 0)
        return false;
    // Clutter has many poor faces.
    if (face->score < POOR_SCORE && !is_central(picture, face))
        return false;
    // Four blobs often meet by chance.
    if (face->size == SIZE_SMALLEST && face->score < WEAK_SCORE && !face->has_outline)
        return false;
    return !grid_is_oblique(&face->grid, face->size) && !extent_is_two_faces(picture, face) &&
           !extent_has_split_cells(picture, face) && !extent_goes_on(picture, face);
}

// A sticker or a block of stickers is a plain square too. So a square is no face if another is
// clearly larger, or if an oblique one is larger at all. Poor faces do not count.
static bool is_plain_face(const Picture *picture, const Candidates *found,
                          const FaceCandidate *square)
{
    if (!is_front_face(picture, square) || extent_is_one_sticker(picture, square))
        return false;
    const double side = candidate_side(square);
    for (const FaceCandidate *face = found->best; face <= found->best + SIZE_LARGEST; face++)
        if (face->score > POOR_SCORE && candidate_side(face) > CLEARLY_LARGER * side)
            return false;
    return found->oblique.score < POOR_SCORE || candidate_side(&found->oblique) < side;
}

// Whether the oblique face explains the picture about as well as the face does.
static bool is_outdone(const Picture *picture, const FaceCandidate *face,
                       const FaceCandidate *oblique)
{
    if (oblique->merit <= 0)
        return false;
    const bool is_small = face->size == SIZE_SMALLEST;
    // A larger face has oblong blocks of one colour.
    if (!is_small && oblique->score <= 0 && lies_within(oblique, face))
        return false;
    double share = 1;
    if (is_small && !is_central(picture, face) && is_central(picture, oblique))
        share = STRAY_RIVAL_SHARE;
    else if (is_near(face, candidate_middle(oblique)) || is_central(picture, oblique))
        share =
            face->score < (is_small ? CLEAR_SCORE : WEAK_SCORE) ? WEAK_RIVAL_SHARE : RIVAL_SHARE;
    return oblique->merit > share * face->merit;
}

// Whether an oblique face is likely to be a cube's. Clutter has many poor ones.
static bool is_convincing(const Picture *picture, const FaceCandidate *oblique)
{
    if (oblique->score > WEAK_SCORE)
        return true;
    if (oblique->merit <= 0 || grid_slant_degrees(&oblique->grid, oblique->size) < STEEP_DEGREES)
        return false;
    if (oblique->has_blobs && oblique->grid.fill > CLEAR_2X2_FILL)
        return true;
    const bool is_plain = oblique->score <= 0;
    return (is_plain || oblique->score > POOR_SCORE) && is_central(picture, oblique);
}

Grids choice_make(const Picture *picture, const Candidates *found)
{
    Grids grids = {0};
    const FaceCandidate *likeliest = candidates_likeliest(found);
    const FaceCandidate *front = NULL;
    bool has_square = false;
    for (int size = SIZE_SMALLEST; size <= SIZE_LARGEST; size++) {
        const FaceCandidate *face = &found->best[size];
        const FaceCandidate *square = &found->squares[size];
        const bool is_face = is_front_face(picture, face) && !is_part_of(face, likeliest);
        if (is_plain_face(picture, found, square) &&
            (!is_face || candidate_side(square) > CLEARLY_LARGER * candidate_side(face))) {
            has_square = grids.is_plain_square[size] = true;
            grids.grid[size] = grid_upright(square->grid, size);
        } else if (is_face) {
            grids.merit[size] = face->merit;
            grids.grid[size] = grid_upright(face->grid, size);
            front = !front || face->merit > front->merit ? face : front;
        }
    }
    const FaceCandidate *oblique =
        extent_is_two_faces(picture, likeliest) ? likeliest : &found->oblique;
    if (has_square || (front && !is_outdone(picture, front, oblique)))
        return grids;
    return (Grids){.shows_several = is_convincing(picture, oblique)};
}

// A lattice of blobs has been scored against what lies around it. An outline alone has not.
const FaceCandidate *choice_of_size(const Picture *picture, const Candidates *found, int size)
{
    const FaceCandidate *face = &found->best[size];
    const FaceCandidate *square = &found->squares[size];
    if (square->merit > face->merit && is_plain_face(picture, found, square))
        return square;
    return face->has_blobs || is_front_face(picture, face) ? face : NULL;
}
