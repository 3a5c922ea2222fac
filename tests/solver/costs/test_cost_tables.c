// Cost tables against costs that are found by turning stickers, and their files.
#include "tests/support/cost_tables.h"
#include "tests/support/support.h"

#include "common/puzzle/permutation.h"
#include "solver/tables/cost_cache.h"

#include <glob.h>
#include <unistd.h>

// A sequence from the solved cube. Undone, it solves its position, and begins on its last axis.
typedef struct {
    uint64_t position; // what the phase sees of the cube, without any symmetry
    int axis, cost;
    uint32_t entry; // that the table has for the cube
    int table_move; // the move that undoes the last, as that entry sees it
} Visit;

typedef struct {
    const CostTables *tables;
    bool is_phase5;
    int view, limit;
    Visit *visits;
    size_t count, capacity;
} Census;

static Visit visit_of(const Census *census, const Cube *cube, int last, int cost)
{
    const CostTables *tables = census->tables;
    const Arrangement corners = pieces_read(cube, ORBIT_CORNERS);
    const Arrangement edges = pieces_read(cube, ORBIT_EDGES);
    Visit visit = {.axis = axial_axis(last), .cost = cost};
    CostKey at;
    if (census->is_phase5) {
        const Phase5State state = {{(uint16_t)permutation_rank(corners.piece, 8),
                                    (uint16_t)permutation_rank(edges.piece, 8)},
                                   (uint16_t)permutation_rank(edges.piece + 8, 4)};
        const SymCoordinate class = tables->corner_classes[state.permutation[PHASE5_CORNERS]];
        at = (CostKey){cost_tables_phase5_key(tables, class, state), class.symmetry};
        visit.position = (uint64_t)state.permutation[0] << 32 | permutation_rank(edges.piece, 12);
    } else {
        const Node node = orientation_node(test_tables_for(0)->orientation, &corners, &edges);
        at = (CostKey){cost_tables_phase4_key(node.cell), node.symmetry};
        for (int slot = 0; slot < 12; slot++)
            visit.position = visit.position << 4 | (uint64_t)(corners.twist[slot] << 2) |
                             (uint64_t)(edges.twist[slot] << 1) | (edges.piece[slot] >= 8);
    }
    visit.entry =
        cost_map_read(census->is_phase5 ? &tables->phase5 : &tables->phase4, tables->buckets,
                      tables->views.under[census->view][at.symmetry], at.key);
    visit.table_move = tables->views.move_under[at.symmetry][axial_inverse(last)];
    return visit;
}

static void visit_all(Census *census, const Cube *cube, int last_axis, int cost)
{
    // A sequence that begins within phase 4's goal leads nowhere new.
    const AxialMask moves = census->is_phase5 ? AXIAL_DOMINO : cost ? AXIAL_ALL : ~AXIAL_DOMINO;
    for (int axial = 0; axial < AXIAL_COUNT; axial++) {
        const int own = census->tables->views.costs[census->view].of[axial];
        if (!own || !(moves >> axial & 1) || axial_axis(axial) == last_axis ||
            cost + own > census->limit)
            continue;
        MovePath path = {0};
        axial_append(axial, &path);
        Cube after = *cube;
        for (int i = 0; i < path.length; i++)
            cube_turn(&after, move_to_turn(path.moves[i]));
        assert_ok(census->visits = memory_grow(census->visits, &census->capacity, census->count + 1,
                                               sizeof(Visit), &error));
        census->visits[census->count++] = visit_of(census, &after, axial, cost + own);
        visit_all(census, &after, axial_axis(axial), cost + own);
    }
}

static int compare_visits(const void *one, const void *other)
{
    const Visit *a = one;
    const Visit *b = other;
    if (a->position != b->position)
        return a->position < b->position ? -1 : 1;
    return a->axis != b->axis ? a->axis - b->axis : a->cost - b->cost;
}

// Checks every position up to a cost of 1 beyond the radius.
static void check_map(const CostTables *tables, bool is_phase5, int rotation)
{
    const int radius = is_phase5 ? tables->phase5.radius : tables->phase4.radius;
    Census census = {.tables = tables,
                     .is_phase5 = is_phase5,
                     .view = tables->views.of_rotation[rotation],
                     .limit = radius + 1};
    const Cube solved = cube_solved(3);
    const uint64_t goal = visit_of(&census, &solved, 1, 0).position;
    visit_all(&census, &solved, AXIS_COUNT, 0);
    assert_true(census.count > 500);
    qsort(census.visits, census.count, sizeof(Visit), compare_visits);
    for (const Visit *visit = census.visits; visit < census.visits + census.count; visit++) {
        const int known =
            (int)(visit->entry >> COST_FIELD_BITS * axial_axis(visit->table_move) & COST_BEYOND);
        if (visit->position == goal)
            assert_int_equal(visit->entry, 0);
        else if (visit == census.visits || visit[-1].position != visit->position ||
                 visit[-1].axis != visit->axis)
            assert_int_equal(known, visit->cost <= radius ? visit->cost : COST_BEYOND);
        if (visit->cost <= radius)
            assert_true(cost_entry_moves(visit->entry, visit->cost) >> visit->table_move & 1);
    }
    free(census.visits);
}

TEST(a_map_has_the_least_cost_and_the_first_moves_of_every_position_within_its_radius)
{
    CostTables *tables = small_cost_tables(costs_of_faces(2, 3, FACE_U, 1), 20, 60);
    assert_int_equal(tables->views.count, 1);
    check_map(tables, false, 0);
    check_map(tables, true, 0);
    free(tables);
}

TEST(a_slow_face_has_its_own_costs_on_every_axis)
{
    CostTables *tables = small_cost_tables(costs_of_faces(1, 2, FACE_D, 2), 120, 600);
    assert_int_equal(tables->views.count, FACE_COUNT);
    for (int rotation = 0; rotation < AXIS_COUNT; rotation++) {
        check_map(tables, false, rotation);
        check_map(tables, true, rotation);
    }
    free(tables);
}

static const CostTables *hold(CostCache *cache, const TableStore *store, int half)
{
    const CostRecipe recipe = {test_tables_for(TABLES_3X3X3), costs_of_faces(1, half, FACE_U, 1),
                               SYMMETRY_COUNT, SYMMETRY_COUNT};
    const CostTables *held = NULL;
    assert_ok(cost_cache_hold(cache, store, &recipe, &held, &error));
    if (held)
        assert_memory_equal(&held->views.costs[0], &recipe.costs, sizeof recipe.costs);
    return held;
}

static void on_notice(void *notices, const char *message)
{
    assert_non_null(strstr(message, "truncated; building it again"));
    ++*(int *)notices;
}

TEST(tables_are_found_again_by_their_costs_and_one_models_are_held_at_a_time)
{
    int notices = 0;
    const TableStore finding = {
        .folder = scratch_folder(), .on_notice = on_notice, .context = &notices};
    const TableStore building = {.folder = finding.folder, .must_save = true};
    CostCache *cache = cost_cache_new(&error);
    assert_false(tables_may_have_costs(&finding));
    assert_null(hold(cache, &finding, 2));
    assert_non_null(hold(cache, &building, 2));
    assert_true(tables_may_have_costs(&finding));
    char pattern[PATH_MAX];
    snprintf(pattern, sizeof pattern, "%s/costs-*.table", finding.folder);
    glob_t files;
    assert_int_equal(glob(pattern, 0, NULL, &files), 0);

    assert_null(hold(cache, &building, 1));
    assert_non_null(hold(cache, &finding, 2));
    assert_int_equal(atomic_exchange(&cache->holders, 0), 2);
    assert_null(hold(cache, &finding, 1));
    assert_non_null(hold(cache, &building, 1));
    atomic_store(&cache->holders, 0);
    assert_int_equal(truncate(files.gl_pathv[0], 1000), 0);
    assert_non_null(hold(cache, &finding, 2));
    assert_int_equal(notices, 1);
    atomic_store(&cache->holders, 0);
    assert_non_null(hold(cache, &finding, 1));
    assert_int_equal(cache->summary.built, 3);
    globfree(&files);
    cost_cache_free(cache);
}

RUN_TESTS(CASE(a_map_has_the_least_cost_and_the_first_moves_of_every_position_within_its_radius),
          CASE(a_slow_face_has_its_own_costs_on_every_axis),
          CASE(tables_are_found_again_by_their_costs_and_one_models_are_held_at_a_time))
