// The cost models of rigs, and the search with small cost tables.
#include "tests/support/cost_tables.h"
#include "tests/support/support.h"

#include "controller/rig_score.h"
#include "solver/search/cost_model.h"
#include "solver/search/cost_search.h"
#include "solver/search/stages/stage3_finish.h"
#include "solver/vector/dispatch.h"

#include <xxhash.h>

#define DIRECT "[rig]\nversion = 1\nname = own\npuzzle = 3x3x3\nmechanism = direct\n"
#define SKETCH                                                                                     \
    "[rig]\nversion = 1\nname = own\npuzzle = 3x3x3\nmechanism = sketch\n[move_ms]\n"              \
    "R = 100\nR2 = 200\nL = 100\nL2 = 200\nF = 100\nF2 = 200\nB = 100\nB2 = 200\n"

typedef struct {
    Rig rig;
    Planner *planner;
    RigScore score;
    SearchOptions options;
} RigSearch;

static void begin(RigSearch *search, Rig rig)
{
    *search = (RigSearch){.rig = rig};
    assert_ok(search->planner = planner_new(&search->rig.kinematics, &error));
    rig_score_attach(&search->score, search->planner,
                     &(RigState){mechanism_start_pose(&rig.kinematics), 0}, &search->options);
    cost_model_learn(&search->score.costs, search->options.score, search->options.score_context);
}

static AxialCosts model_of(Rig rig)
{
    RigSearch search;
    begin(&search, rig);
    planner_free(search.planner);
    return search.score.costs.axial;
}

static void assert_model(Rig rig, AxialCosts expected)
{
    const AxialCosts learnt = model_of(rig);
    assert_memory_equal(&learnt, &expected, sizeof learnt);
}

TEST(a_rigs_costs_follow_the_proportions_of_its_times)
{
    assert_model(rig_named("direct"), costs_of_faces(2, 3, FACE_U, 1));
    assert_model(rig_written(DIRECT "[turn]\nquarter_ms = 200\nhalf_ms = 300\nsettle_ms = 0\n"),
                 costs_of_faces(2, 3, FACE_U, 1));
    assert_model(rig_written(DIRECT "[turn]\nquarter_ms = 40\nhalf_ms = 80\nsettle_ms = 0\n"),
                 costs_of_faces(1, 2, FACE_U, 1));
    // The wait before each change of axis counts too.
    assert_model(rig_written(DIRECT "[turn]\nquarter_ms = 40\nhalf_ms = 80\nsettle_ms = 40\n"),
                 costs_of_faces(2, 3, FACE_U, 1));
    assert_model(rig_written(DIRECT "arms = R L F U D\n[turn]\nquarter_ms = 40\nhalf_ms = 80\n"
                                    "settle_ms = 0\n"),
                 costs_of_faces(1, 2, FACE_B, 0));
}

TEST(a_sketch_pays_for_its_slow_face_and_for_opposite_faces_one_after_the_other)
{
    enum { R = 1, R2 = 2, RL = 5, U = 17, U2 = 18, D = 20, UD = 21 };
    const AxialCosts costs = model_of(rig_written(SKETCH "U = 300\nU2 = 400\nD = 100\nD2 = 200\n"));
    assert_memory_equal(((uint8_t[]){costs.of[R], costs.of[R2], costs.of[RL], costs.of[U],
                                     costs.of[U2], costs.of[D], costs.of[UD]}),
                        ((uint8_t[]){1, 2, 2, 3, 4, 1, 4}), 7);
}

TEST(a_very_slow_face_is_underpriced)
{
    const AxialCosts costs =
        model_of(rig_written(SKETCH "U = 4000\nU2 = 5000\nD = 4000\nD2 = 5000\n"));
    assert_int_equal(costs.of[1], 1);
    assert_int_equal(costs.of[AXIAL_PER_AXIS + 1], 5);
}

TEST(a_rig_that_turns_the_whole_cube_has_the_same_costs_on_every_axis)
{
    const AxialCosts costs = model_of(rig_named("quad"));
    for (int axial = 0; axial < AXIAL_PER_AXIS; axial++)
        for (Symmetry symmetry = 0; symmetry < SYMMETRY_COUNT; symmetry++)
            assert_int_equal(costs.of[axial_conjugate(axial, symmetry)], costs.of[axial]);
    assert_in_range(costs.of[5], costs.of[1] + 1, 2 * costs.of[1]);
}

// Those of the rig `direct`.
static const CostTables *direct_tables(void)
{
    static CostTables *tables;
    if (!tables)
        tables = small_cost_tables(costs_of_faces(2, 3, FACE_U, 1), 30000, 20000);
    return tables;
}

static Cube cube_after(const char *text)
{
    const Moves *moves = moves_of(text);
    Cube cube = cube_solved(3);
    cube_apply(&cube, moves->turns, moves->count);
    return cube;
}

// Returns the time of the solution that the search finds, once it has been checked.
static int solve(const RigSearch *search, Cube cube, Solution *solution)
{
    assert_ok(search_solve(test_tables(), &cube, &search->options, solution, &error));
    cube_apply(&cube, solution->turns, solution->length);
    assert_true(cube_is_solved(&cube));
    return planner_ms(search->planner, search->score.states, solution->turns, solution->length,
                      &error);
}

TEST(with_cost_tables_the_search_takes_more_moves_where_they_are_quicker)
{
    RigSearch search;
    begin(&search, rig_named("direct"));
    search.options.nodes = 100000;
    const Cube cube = cube_after("U D' R2 U F2 B2 U' D F R L' U F B R U' D F' B R L");
    Solution solution;
    assert_true(solve(&search, cube, &solution) > 11 * 45 + 2 * 65);
    search.score.costs.tables = direct_tables();
    search.options.nodes = 1000000;
    assert_in_range(solve(&search, cube, &solution), 1, 11 * 45 + 2 * 65);
    assert_true(solution.length > 18);
    assert_int_equal(solve(&search, cube_solved(3), &solution), 0);
    assert_int_equal(solve(&search, cube_after("U D2"), &solution), 60);
    assert_int_equal(solve(&search, cube_after("R U F2 L' R"), &solution), 3 * 45 + 60);
    planner_free(search.planner);
}

TEST(a_search_with_cost_tables_repeats_and_keeps_the_committed_moves)
{
    RigSearch search;
    begin(&search, rig_named("direct"));
    search.score.costs.tables = direct_tables();
    search.options.nodes = 1;
    const Cube cube = cube_after("R U2 F' L D");
    Solution first;
    solve(&search, cube, &first);

    search.options.keeps_running = true;
    Search *running = search_start(test_tables(), &cube, &search.options, &error);
    assert_true(search_wait(running, 60000));
    Solution best;
    assert_true(search_best(running, &best));
    assert_int_equal(best.nodes, first.nodes);
    // Its first move is a wasted one, and the six pairs do nothing.
    const Moves *moves = moves_of("F (R2 U2)6 F' D' L' F U2 R'");
    Solution wasteful = {.length = moves->count};
    memcpy(wasteful.turns, moves->turns, (size_t)moves->count * sizeof(Turn));
    search.score.states[1] = search.score.states[0];
    search_commit_to(running, &wasteful, 1);
    search_add_nodes(running, 100000);
    assert_true(search_wait(running, 60000));
    search_cancel(running);
    assert_ok(search_finish(running, &best, &error));
    moves = moves_of("F F' D' L' F U2 R'");
    assert_int_equal(best.length, moves->count);
    assert_memory_equal(best.turns, moves->turns, (size_t)moves->count * sizeof(Turn));
    search_free(running);
    planner_free(search.planner);
}

typedef struct {
    SearchCandidate candidate;
    MoveMask moves; // of all solutions
    int count;
    uint64_t hashes[1000]; // of different solutions
} FoundSolutions;

static void keep_candidate(IdaSearch *ida, const SearchCandidate *candidate)
{
    ((FoundSolutions *)ida->context)->candidate = *candidate;
}

static bool has_found(const FoundSolutions *found, uint64_t hash)
{
    return memmem(found->hashes, (size_t)found->count * sizeof hash, &hash, sizeof hash) != NULL;
}

static void keep_solution(IdaSearch *ida, const MovePath *solution)
{
    FoundSolutions *found = ida->context;
    const uint64_t hash = XXH3_64bits(solution->moves, (size_t)solution->length);
    assert_true(found->count < (int)COUNT_OF(found->hashes));
    const Cube end =
        near_cube_after(ida->tables->near, ida->cube, solution->moves, solution->length);
    assert_true(cube_is_solved(&end));
    for (int i = 0; i < solution->length; i++)
        found->moves |= 1U << solution->moves[i];
    if (!has_found(found, hash))
        found->hashes[found->count++] = hash;
}

// Runs all iterations up to a depth, and returns how many calls that took.
static int find_all(const CostTables *tables, int depth, const Kernels *kernels, int64_t nodes,
                    FoundSolutions *found)
{
    const Cube small = cube_after("R D F L' D2 B");
    const Cube cube = cube_expand_to_4x4x4(&small);
    IdaSearch ida = {.tables = test_tables(),
                     .kernels = kernels,
                     .cube = &cube,
                     .costs = &(MoveCosts){.unit = 1, .tables = tables},
                     .bound = 100,
                     .on_candidate = keep_candidate,
                     .on_solution = keep_solution,
                     .context = found};
    stage3_add_candidates(&ida, &(MovePath){0});
    ida.candidate = &found->candidate;
    int calls = 0;
    for (; ida.candidate->depth <= depth; calls++)
        cost_search_run(&ida, nodes);
    return calls;
}

TEST(the_portable_kernels_pausing_at_every_chance_find_the_same_solutions)
{
    FoundSolutions whole = {0};
    FoundSolutions paused = {0};
    const int calls = find_all(direct_tables(), 17, kernels_fastest(), INT32_MAX, &whole);
    const Kernels *kernels[KERNELS_MAX];
    kernels_available(kernels);
    assert_true(find_all(direct_tables(), 17, kernels[0], 1, &paused) > 2 * calls);
    assert_true(whole.count > 5);
    assert_int_equal(paused.count, whole.count);
    for (int i = 0; i < whole.count; i++)
        assert_true(has_found(&paused, whole.hashes[i]));
}

TEST(with_cost_tables_the_search_does_without_a_missing_face)
{
    RigSearch search;
    begin(&search, rig_named("rigs/five-motor-sketch.ini"));
    CostTables *tables = small_cost_tables(search.score.costs.axial, 6000, 6000);
    FoundSolutions found = {0};
    find_all(tables, 9, kernels_fastest(), INT32_MAX, &found);
    assert_true(found.count > 0);
    assert_int_equal(found.moves & search.score.costs.avoided_moves, 0);

    // These tables are too small to solve a random cube, so counting moves must.
    search.score.costs.tables = tables;
    search.options.nodes = 3200000;
    Solution solution;
    solve(&search, pieces_random_cube(3, &(Random){.state = 1}), &solution);
    free(tables);
    planner_free(search.planner);
}

RUN_TESTS(CASE(a_rigs_costs_follow_the_proportions_of_its_times),
          CASE(a_sketch_pays_for_its_slow_face_and_for_opposite_faces_one_after_the_other),
          CASE(a_very_slow_face_is_underpriced),
          CASE(a_rig_that_turns_the_whole_cube_has_the_same_costs_on_every_axis),
          CASE(with_cost_tables_the_search_takes_more_moves_where_they_are_quicker),
          CASE(with_cost_tables_the_search_does_without_a_missing_face),
          CASE(a_search_with_cost_tables_repeats_and_keeps_the_committed_moves),
          CASE(the_portable_kernels_pausing_at_every_chance_find_the_same_solutions))
