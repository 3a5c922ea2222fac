// The listing of a cost model's views.
#include "solver/cost_tables/views.h"

#include <string.h>

// Returns the number of the view with these costs, which is added if it is new.
static uint8_t find_or_add(CostViews *views, const AxialCosts *costs)
{
    for (uint8_t view = 0; view < views->count; view++)
        if (memcmp(&views->costs[view], costs, sizeof *costs) == 0)
            return view;
    views->costs[views->count] = *costs;
    for (int axial = 0; axial < AXIAL_COUNT; axial++)
        for (int budget = costs->of[axial]; budget && budget <= AXIAL_COST_MAX; budget++)
            views->within[views->count][budget] |= (AxialMask)1 << axial;
    return views->count++;
}

void cost_views_init(CostViews *views, const AxialCosts *costs,
                     const Symmetry symmetries[ORIENTATION_SYMMETRIES])
{
    for (int i = 0; i < ORIENTATION_SYMMETRIES; i++)
        for (AxialMask moves = AXIAL_ALL; moves; moves &= moves - 1) {
            const int axial = __builtin_ctzll(moves);
            views->move_under[i][axial] = (uint8_t)axial_conjugate(axial, symmetries[i]);
            views->move_before[i][views->move_under[i][axial]] = (uint8_t)axial;
            views->axis_under[i][axial_axis(axial)] =
                (uint8_t)axial_axis(views->move_under[i][axial]);
            views->axis_under[i][AXIS_COUNT] = AXIS_COUNT;
        }
    AxialCosts seen;
    for (int rotation = 0; rotation < AXIS_COUNT; rotation++) {
        for (int axial = 0; axial < AXIAL_COUNT; axial++)
            seen.of[axial] = costs->of[(axial + AXIAL_PER_AXIS * rotation) % AXIAL_COUNT];
        views->of_rotation[rotation] = find_or_add(views, &seen);
    }
    for (int view = 0; view < views->count; view++)
        for (int i = 0; i < ORIENTATION_SYMMETRIES; i++) {
            for (int axial = 0; axial < AXIAL_COUNT; axial++)
                seen.of[axial] = views->costs[view].of[views->move_before[i][axial]];
            views->under[view][i] = find_or_add(views, &seen);
        }
}
