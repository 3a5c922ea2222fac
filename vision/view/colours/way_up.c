// Tries every rotation of the usual centres.
#include "vision/view/colours/way_up.h"

#include "vision/view/colours/example.h"

#include <math.h>

WayUp way_up_likeliest(const StickerCosts *costs, const uint8_t usual[FACE_COUNT])
{
    double sums[ROTATION_COUNT] = {0};
    int best = 0;
    for (int rotation = 0; rotation < ROTATION_COUNT; rotation++) {
        for (Face face = FACE_U; face < FACE_COUNT; face++)
            sums[rotation] += costs->cost[view_centre(costs->size, face)]
                                         [usual[symmetry_move_face((Symmetry)rotation, face)]];
        best = sums[rotation] < sums[best] ? rotation : best;
    }
    WayUp way = {.is_usual = best == 0, .lead = INFINITY, .lead_over_usual = sums[0] - sums[best]};
    for (int rotation = 0; rotation < ROTATION_COUNT; rotation++)
        if (rotation != best)
            way.lead = fmin(way.lead, sums[rotation] - sums[best]);
    for (Face face = FACE_U; face < FACE_COUNT; face++)
        way.centres[face] = usual[symmetry_move_face((Symmetry)best, face)];
    return way;
}
