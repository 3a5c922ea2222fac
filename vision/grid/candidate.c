// Measures and ranks candidate faces.
#include "vision/grid/candidate.h"

// A cube always has a face that is seen from nearer its front than this. A face that is seen from
// further aside is the sliver of a neighbour that most photos show.
static const double SLIVER_DEGREES = 63;

// Of two credible faces, the cube's is likelier to have the large stickers.
double candidate_weight(const FaceCandidate *face, const Picture *picture)
{
    return sqrt(candidate_side(face) / face->size / fmin(picture->width, picture->height));
}

double candidate_side(const FaceCandidate *face)
{
    const double middle = (face->size - 1) / 2.0;
    return face->size * grid_pitch(&face->grid, middle, middle);
}

Point2 candidate_middle(const FaceCandidate *face)
{
    const double middle = (face->size - 1) / 2.0;
    return grid_project(&face->grid, middle, middle);
}

void candidates_add(Candidates *found, const FaceCandidate *face)
{
    if (face->merit <= 0 || grid_slant_degrees(&face->grid, face->size) > SLIVER_DEGREES)
        return;
    if (face->merit > found->best[face->size].merit)
        found->best[face->size] = *face;
    if (face->merit > found->oblique.merit && grid_is_oblique(&face->grid, face->size))
        found->oblique = *face;
}

const FaceCandidate *candidates_likeliest(const Candidates *found)
{
    const FaceCandidate *likeliest = &found->best[SIZE_SMALLEST];
    for (int size = SIZE_SMALLEST; size <= SIZE_LARGEST; size++)
        likeliest = found->best[size].merit > likeliest->merit ? &found->best[size] : likeliest;
    return likeliest;
}
