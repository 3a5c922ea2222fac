// Builds cost tables in memory, for models that tests write down.
#include "tests/support/cost_tables.h"

#include "tests/support/support.h"

AxialCosts costs_of_faces(int quarter, int half, Face slow_face, int slow_times)
{
    AxialCosts costs = {0};
    for (int axial = 0; axial < AXIAL_COUNT; axial++) {
        MovePath path = {0};
        axial_append(axial, &path);
        bool is_missing = false;
        int most = 0;
        for (int i = 0; i < path.length; i++) {
            const Turn turn = move_to_turn(path.moves[i]);
            const int cost =
                (turn.quarters == 2 ? half : quarter) * (turn.face == slow_face ? slow_times : 1);
            is_missing |= cost == 0;
            most = cost > most ? cost : most;
        }
        costs.of[axial] = (uint8_t)(is_missing ? 0 : most);
    }
    return costs;
}

CostTables *small_cost_tables(AxialCosts costs, uint32_t phase4_buckets, uint32_t phase5_buckets)
{
    const CostRecipe recipe = {test_tables_for(TABLES_3X3X3), costs, phase4_buckets,
                               phase5_buckets};
    const size_t bytes = cost_tables_bytes(&recipe);
    CostTables *tables = aligned_alloc(alignof(CostTables), bytes);
    assert_non_null(tables);
    memset(tables, 0, bytes);
    assert_ok(cost_tables_build(tables, &recipe, NULL, &error));
    return tables;
}
