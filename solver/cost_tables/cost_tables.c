// The builder of stage 3's cost tables: the two phases' positions and moves, for cost_map.h.
#include "solver/cost_tables/cost_tables.h"

#include "common/base/memory.h"
#include "common/puzzle/permutation.h"
#include "solver/tables/table_set.h"

enum { DETOUR_MOVES_LEAST = 3 }; // such as (R L') (U2 D2) (R L')

// What is needed only while the tables are built.
typedef struct {
    CostTables *own;
    const Tables *tables;
    uint32_t corners_of_class[CORNER_CLASSES];
    uint16_t corner_stabiliser[CORNER_CLASSES];
    MovePath moves_of[AXIAL_COUNT];
} CostScratch;

static void fill_phase4_moves(const CostScratch *scratch, int axial)
{
    const OrientationTable *table = scratch->tables->orientation;
    const MovePath *moves = &scratch->moves_of[axial];
    CostTables *own = scratch->own;
    for (uint16_t row = 0; row < ORIENTATION_ROWS; row++) {
        SymCoordinate to = {.row = row};
        for (int i = 0; i < moves->length; i++) {
            const SymCoordinate next =
                table->move_table[to.row][table->outer_move_under[to.symmetry][moves->moves[i]]];
            to = (SymCoordinate){next.row, table->product[to.symmetry][next.symmetry], true};
        }
        own->row_after[row][axial] = to;
    }
    for (uint16_t column = 0; column < ORIENTATION_COLUMNS; column++) {
        uint16_t to = column;
        for (int i = 0; i < moves->length; i++)
            to = table->twist_move_table[to][table->outer_move_under[0][moves->moves[i]]];
        own->column_after[column][axial] = to;
    }
    for (int lane = 0; lane < (int)sizeof(Lanes); lane++) {
        int slot = lane % PHASE5_EDGE_LANE;
        for (int i = 0; i < moves->length; i++)
            slot = scratch->tables->phase5->source[moves->moves[i]]
                       .at[lane - lane % PHASE5_EDGE_LANE + slot];
        own->source[axial].at[lane] = (uint8_t)slot;
    }
}

static CostKey phase4_after(const void *context, uint32_t key, int axial)
{
    const CostScratch *scratch = context;
    const SymCoordinate to = scratch->own->row_after[key >> 16][axial];
    const uint16_t twists = scratch->own->column_after[key & UINT16_MAX][axial];
    const TableCell cell = {to.row,
                            scratch->tables->orientation->twists_under[twists][to.symmetry]};
    return (CostKey){cost_tables_phase4_key(cell), to.symmetry};
}

static unsigned phase4_stabiliser(const void *context, uint32_t key)
{
    return ((const CostScratch *)context)->tables->orientation->stabiliser[key >> 16];
}

static uint32_t phase4_image(const void *context, uint32_t key, int symmetry)
{
    const OrientationTable *table = ((const CostScratch *)context)->tables->orientation;
    return cost_tables_phase4_key(
        (TableCell){(uint16_t)(key >> 16), table->twists_under[key & UINT16_MAX][symmetry]});
}

// Returns the rank, after a symmetry, of a permutation of `count` pieces from `first_lane` on.
static uint16_t permutation_under(const Phase5Filter *filter, int symmetry, int first_lane,
                                  int count, const uint8_t *permutation)
{
    const uint8_t *source = filter->source_under[symmetry].at + first_lane;
    const uint8_t *name = filter->name_under[symmetry].at + first_lane;
    uint8_t image[8];
    for (int slot = 0; slot < count; slot++)
        image[slot] = name[permutation[source[slot] - first_lane % PHASE5_EDGE_LANE]];
    return (uint16_t)permutation_rank(image, count);
}

static uint32_t corners_under(const void *context, uint32_t rank, int symmetry)
{
    uint8_t corners[8];
    permutation_unrank(rank, corners, 8);
    return permutation_under(((const CostScratch *)context)->tables->phase5_filter, symmetry, 0, 8,
                             corners);
}

static int inverse_symmetry(const void *context, int symmetry)
{
    const OrientationTable *table = ((const CostScratch *)context)->tables->orientation;
    int inverse = 0;
    while (table->product[symmetry][inverse])
        inverse++;
    return inverse;
}

static bool fill_phase5_symmetries(CostScratch *scratch, Error *error)
{
    CostTables *own = scratch->own;
    const Phase5Filter *filter = scratch->tables->phase5_filter;
    const SymmetrySpace space = {.values = PERMUTATIONS_OF_8,
                                 .symmetries = ORIENTATION_SYMMETRIES,
                                 .classes = CORNER_CLASSES,
                                 .context = scratch,
                                 .image = corners_under,
                                 .inverse = inverse_symmetry};
    if (!symmetry_classes_build(&space, own->corner_classes, scratch->corners_of_class, error))
        return false;
    for (int row = 0; row < CORNER_CLASSES; row++)
        for (int i = 0; i < ORIENTATION_SYMMETRIES; i++) {
            const uint32_t corners = scratch->corners_of_class[row];
            scratch->corner_stabiliser[row] |=
                (uint16_t)((corners_under(scratch, corners, i) == corners) << i);
        }
    uint8_t pieces[8];
    for (uint32_t rank = 0; rank < PERMUTATIONS_OF_8; rank++) {
        permutation_unrank(rank, pieces, 8);
        for (int i = 0; i < ORIENTATION_SYMMETRIES; i++)
            own->edges_under[i][rank] = permutation_under(filter, i, PHASE5_EDGE_LANE, 8, pieces);
    }
    for (uint32_t rank = 0; rank < PERMUTATIONS_OF_4; rank++) {
        permutation_unrank(rank, pieces, 4);
        for (int i = 0; i < ORIENTATION_SYMMETRIES; i++)
            own->middle_under[i][rank] =
                (uint8_t)permutation_under(filter, i, PHASE5_MIDDLE_LANE, 4, pieces);
    }
    return true;
}

static Phase5State phase5_after_moves(const Phase5Table *table, Phase5State state,
                                      const MovePath *moves)
{
    for (int i = 0; i < moves->length; i++)
        state = phase5_after(table, state,
                             __builtin_popcount(MOVES_DOMINO & ((1U << moves->moves[i]) - 1)));
    return state;
}

static CostKey phase5_key(const CostTables *own, Phase5State state)
{
    const SymCoordinate corners = own->corner_classes[state.permutation[PHASE5_CORNERS]];
    return (CostKey){cost_tables_phase5_key(own, corners, state), corners.symmetry};
}

static uint16_t phase5_class(uint32_t key)
{
    return (uint16_t)(key / PERMUTATIONS_OF_4 / PERMUTATIONS_OF_8);
}

static Phase5State phase5_state(const CostScratch *scratch, uint32_t key)
{
    return (Phase5State){{(uint16_t)scratch->corners_of_class[phase5_class(key)],
                          (uint16_t)(key / PERMUTATIONS_OF_4 % PERMUTATIONS_OF_8)},
                         (uint16_t)(key % PERMUTATIONS_OF_4)};
}

static CostKey phase5_key_after(const void *context, uint32_t key, int axial)
{
    const CostScratch *scratch = context;
    return phase5_key(scratch->own,
                      phase5_after_moves(scratch->tables->phase5, phase5_state(scratch, key),
                                         &scratch->moves_of[axial]));
}

static unsigned phase5_stabiliser(const void *context, uint32_t key)
{
    return ((const CostScratch *)context)->corner_stabiliser[phase5_class(key)];
}

static uint32_t phase5_image(const void *context, uint32_t key, int symmetry)
{
    const CostScratch *scratch = context;
    const SymCoordinate corners = {phase5_class(key), (uint8_t)symmetry, true};
    return cost_tables_phase5_key(scratch->own, corners, phase5_state(scratch, key));
}

size_t cost_tables_bytes(const CostRecipe *recipe)
{
    return sizeof(CostTables) +
           ((size_t)recipe->phase4_buckets + recipe->phase5_buckets) * sizeof(CostBucket);
}

// Phase 5's map is the smaller by far, so its progress is not told.
static bool fill_maps(const CostScratch *scratch, const CostRecipe *recipe,
                      const Progress *progress, Error *error)
{
    CostTables *own = scratch->own;
    own->phase4.view_buckets = recipe->phase4_buckets / own->views.count;
    own->phase5.view_buckets = recipe->phase5_buckets / own->views.count;
    own->phase5.first = recipe->phase4_buckets;
    const CostSpace phase4 = {.context = scratch,
                              .goal = cost_tables_phase4_key(recipe->tables->orientation->goal),
                              .moves = AXIAL_ALL,
                              .after = phase4_after,
                              .stabiliser = phase4_stabiliser,
                              .image = phase4_image};
    const CostSpace phase5 = {.context = scratch,
                              .moves = AXIAL_DOMINO,
                              .after = phase5_key_after,
                              .stabiliser = phase5_stabiliser,
                              .image = phase5_image};
    return cost_map_build(&own->phase5, own->buckets, &own->views, &phase5, NULL, error) &&
           cost_map_build(&own->phase4, own->buckets, &own->views, &phase4, progress, error);
}

bool cost_tables_build(void *cost_tables, const void *source, const Progress *progress,
                       Error *error)
{
    const CostRecipe *recipe = source;
    CostScratch *scratch = memory_new(1, sizeof *scratch, error);
    if (!scratch)
        return false;
    scratch->own = cost_tables;
    scratch->tables = recipe->tables;
    cost_views_init(&scratch->own->views, &recipe->costs, recipe->tables->orientation->symmetries);
    scratch->own->least_detour = DETOUR_MOVES_LEAST * axial_cheapest(&recipe->costs);
    for (int axial = 0; axial < AXIAL_COUNT; axial++) {
        axial_append(axial, &scratch->moves_of[axial]);
        fill_phase4_moves(scratch, axial);
    }
    const bool ok =
        fill_phase5_symmetries(scratch, error) && fill_maps(scratch, recipe, progress, error);
    free(scratch);
    return ok;
}

// Returns the least cost of phase 5 when it does not begin on the barred axis.
static int phase5_cost(const CostTables *own, int view, Phase5State state, int barred_axis)
{
    const CostKey at = phase5_key(own, state);
    const uint32_t entry =
        cost_map_read(&own->phase5, own->buckets, own->views.under[view][at.symmetry], at.key);
    return cost_entry_least(entry, own->views.axis_under[at.symmetry][barred_axis]);
}

void cost_tables_solve_phase5(const CostTables *cost_tables, const Phase5Table *table, int view,
                              Phase5State state, int barred_axis, MovePath *path)
{
    const CostViews *views = &cost_tables->views;
    for (int left = phase5_cost(cost_tables, view, state, barred_axis); left > 0;) {
        AxialMask moves =
            cost_views_affordable(views, view, left) & AXIAL_DOMINO & ~axial_about(barred_axis);
        for (;; moves &= moves - 1) {
            const int axial = __builtin_ctzll(moves);
            const int rest = left - views->costs[view].of[axial];
            MovePath own = {0};
            axial_append(axial, &own);
            const Phase5State next = phase5_after_moves(table, state, &own);
            if (phase5_cost(cost_tables, view, next, axial_axis(axial)) == rest) {
                axial_append(axial, path);
                state = next;
                barred_axis = axial_axis(axial);
                left = rest;
                break;
            }
        }
    }
}
