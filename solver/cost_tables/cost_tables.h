// The cost tables of stage 3: its pruning tables in one cost model, with their move tables.
//
// Each phase has a cost map. Phase 4's positions are the cells of the OrientationTable. Phase 5's
// are whole cubes, by the symmetry class of their corners, so that phase needs no search: a
// solution of phase 4 is looked up, and is of no use if it lies beyond the radius.
#pragma once

#include "solver/cost_tables/cost_map.h"
#include "solver/pruning_tables/stage3/phase5.h"
#include "solver/tables.h"

enum { CORNER_CLASSES = 2768 };

// Symmetries are numbered as in the OrientationTable.
struct CostTables {
    CostViews views;
    CostMap phase4, phase5;
    int32_t least_detour; // no way out of phase 4's goal and back in costs less
    alignas(64) SymCoordinate row_after[ORIENTATION_ROWS][AXIAL_COUNT];
    uint16_t column_after[ORIENTATION_COLUMNS][AXIAL_COUNT];
    SymCoordinate corner_classes[PERMUTATIONS_OF_8];
    uint16_t edges_under[ORIENTATION_SYMMETRIES][PERMUTATIONS_OF_8];
    uint8_t middle_under[ORIENTATION_SYMMETRIES][PERMUTATIONS_OF_4];
    Lanes source[AXIAL_COUNT]; // as in the Phase5Table
    CostBucket buckets[];
};

// What cost tables are made from.
typedef struct {
    const Tables *tables; // those of the 3x3x3
    AxialCosts costs;
    uint32_t phase4_buckets, phase5_buckets; // each at least SYMMETRY_COUNT
} CostRecipe;

// Returns the size of the tables that a recipe makes.
size_t cost_tables_bytes(const CostRecipe *recipe);
// Fills zeroed CostTables from a CostRecipe. `progress` may be NULL. Returns false with the error
// set if memory runs out or the thread is cancelled.
bool cost_tables_build(void *cost_tables, const void *recipe, const Progress *progress,
                       Error *error);
// Appends a cheapest solution of phase 5 that does not begin on the barred axis. The position must
// have one within the radius. `view` is that of the cube as the state gives it.
void cost_tables_solve_phase5(const CostTables *cost_tables, const Phase5Table *table, int view,
                              Phase5State state, int barred_axis, MovePath *path);

// Returns the key of a cell in phase 4's map.
static inline uint32_t cost_tables_phase4_key(TableCell cell)
{
    return (uint32_t)cell.row << 16 | cell.column;
}

// Returns the key of a position in phase 5's map, given the class of its corners.
static inline uint32_t cost_tables_phase5_key(const CostTables *tables, SymCoordinate corners,
                                              Phase5State state)
{
    const uint32_t edges = tables->edges_under[corners.symmetry][state.permutation[PHASE5_EDGES]];
    return ((uint32_t)corners.row * PERMUTATIONS_OF_8 + edges) * PERMUTATIONS_OF_4 +
           tables->middle_under[corners.symmetry][state.middle];
}
