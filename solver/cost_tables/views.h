// The views of a cost model: what it looks like once the cube has been rotated or mirrored.
//
// Positions of one symmetry class share a table entry, but they cost the same only if the symmetry
// keeps the costs too. So a table has a part for each different view. A model that treats all faces
// alike has one view. A slow axis makes three, and a missing face six.
#pragma once

#include "solver/cost_tables/axial.h"
#include "solver/pruning_tables/stage3/orientation.h"

// Symmetries are numbered as in the OrientationTable.
typedef struct {
    uint8_t count;
    uint8_t of_rotation[AXIS_COUNT]; // the view of a candidate with this axis rotation
    uint8_t under[SYMMETRY_COUNT][ORIENTATION_SYMMETRIES];
    AxialCosts costs[SYMMETRY_COUNT]; // the first is the model itself
    AxialMask within[SYMMETRY_COUNT][AXIAL_COST_MAX + 1]; // the moves that cost at most so much
    uint8_t move_under[ORIENTATION_SYMMETRIES][AXIAL_COUNT];
    uint8_t move_before[ORIENTATION_SYMMETRIES][AXIAL_COUNT]; // the inverse of `move_under`
    uint8_t axis_under[ORIENTATION_SYMMETRIES][AXIS_COUNT + 1]; // AXIS_COUNT stands for none
} CostViews;

// Fills zeroed views of a cost model.
void cost_views_init(CostViews *views, const AxialCosts *costs,
                     const Symmetry symmetries[ORIENTATION_SYMMETRIES]);

// Returns the axial moves that a budget pays for in this view. The budget must not be negative.
static inline AxialMask cost_views_affordable(const CostViews *views, int view, int budget)
{
    return views->within[view][budget < AXIAL_COST_MAX ? budget : AXIAL_COST_MAX];
}
