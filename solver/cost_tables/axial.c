// Axial moves, in terms of the solver's moves.
#include "solver/cost_tables/axial.h"

void axial_append(int axial, MovePath *path)
{
    for (int side = 0; side < 2; side++) {
        const int quarters = axial >> 2 * side & 3;
        if (quarters)
            path->moves[path->length++] =
                (uint8_t)(9 * axial_axis(axial) + 3 * (side + 1) + quarters - 1);
    }
}

int axial_inverse(int axial)
{
    return axial ^ (axial & 5) << 1;
}

int axial_conjugate(int axial, Symmetry symmetry)
{
    MovePath path = {0};
    axial_append(axial, &path);
    int image = 0;
    for (int i = 0; i < path.length; i++) {
        const int move = move_conjugate(path.moves[i], symmetry);
        image |= move / 9 * AXIAL_PER_AXIS | (move % 3 + 1) << 2 * (move % 9 / 3 - 1);
    }
    return image;
}

int axial_cheapest(const AxialCosts *costs)
{
    int cheapest = AXIAL_COST_MAX;
    for (int axial = 0; axial < AXIAL_COUNT; axial++)
        if (costs->of[axial] && costs->of[axial] < cheapest)
            cheapest = costs->of[axial];
    return cheapest;
}
