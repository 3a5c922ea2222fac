// Tests of whole searches of the 4x4x4, through solver/search.h.
#include "common/puzzle/pieces.h"
#include "solver/coordinates/move_set.h"
#include "solver/target_search.h"
#include "tests/support/support.h"

#include <string.h>
#include <unistd.h>

static const SearchOptions FIRST = {.nodes = 1};
static const SearchOptions ENDLESS = {.threads = 2, .time_ms = 3600000};

static void check_solves(Cube cube, const Solution *solution)
{
    cube_apply(&cube, solution->turns, solution->length);
    assert_true(cube_is_solved(&cube));
    assert_int_equal(moves_length(solution->turns, solution->length, 4), solution->length);
}

static Solution solve(const Cube *cube, const SearchOptions *options)
{
    Solution solution;
    assert_ok(search_solve(test_tables(), cube, options, &solution, &error));
    check_solves(*cube, &solution);
    return solution;
}

TEST(random_cubes_are_solved_in_any_scheme_on_any_number_of_threads)
{
    Random random = {.state = 1};
    for (int i = 0; i < 24; i++) {
        Cube cube = pieces_random_cube(4, &random);
        uint8_t colours[] = {0, 1, 2, 3, 4, 5};
        random_shuffle(&random, colours, 6);
        cube_recolour(&cube, colours);
        assert_in_range(solve(&cube, &(SearchOptions){.threads = 1 + i % 4}).length, 30, 56);
    }
}

TEST(cubes_with_only_some_kinds_of_piece_mixed_are_solved)
{
    Random random = {.state = 2};
    for (int i = 0; i < 21; i++) {
        const Cube mixed = pieces_random_cube(4, &random);
        Cube cube = cube_solved(4);
        for (OrbitKind kind = ORBIT_CORNERS; kind <= ORBIT_CENTRES; kind++) {
            const Arrangement arrangement = pieces_read(&mixed, kind);
            if ((1 + i % 7) >> kind & 1)
                pieces_paint(&cube, kind, &arrangement);
        }
        assert_false(solve(&cube, &FIRST).is_shortest);
    }
}

TEST(parities_and_patterns_are_solved)
{
    static const char *const scrambles[] = {
        "2R2 B2 U2 2L U2 2R' U2 2R U2 F2 2R F2 2L' B2 2R2", "2R2 U2 2R2 Uw2 2R2 Uw2",
        "U R2 F B R B2 R U2 L B2 R U' D' R2 F R' L B2 U2 F2", "2R 2U 2R' 2U'", "R U R' U R U2 R'"};
    for (size_t i = 0; i < COUNT_OF(scrambles); i++) {
        const Cube cube = scrambled(scrambles[i]);
        assert_in_range(solve(&cube, &(SearchOptions){.nodes = 500000}).length, 7, 40);
    }
}

TEST(the_superflip_has_a_first_solution_soon)
{
    const Cube cube = scrambled("U R2 F B R B2 R U2 L B2 R U' D' R2 F R' L B2 U2 F2");
    assert_in_range(solve(&cube, &FIRST).nodes, 1, 10000000);
}

static bool has_solution_within(const Cube *cube, int moves, int last)
{
    for (int move = 0; moves > 0 && move < MOVE_COUNT; move++) {
        Cube next = *cube;
        cube_turn(&next, move_to_turn(move));
        if (move / 3 != last / 3 && has_solution_within(&next, moves - 1, move))
            return true;
    }
    return cube_is_solved(cube);
}

TEST(a_cube_within_six_moves_gets_a_shortest_answer)
{
    Random random = {.state = 3};
    for (int i = 0; i < 70; i++) {
        Cube cube = cube_solved(4);
        for (int k = 0; k < i % 7; k++) {
            const int move = random_below(&random, MOVE_IMAGES);
            cube_turn(&cube, move_to_turn(move));
        }
        cube_rotate(&cube, (Symmetry)(i % ROTATION_COUNT));
        const Solution solution = solve(&cube, &ENDLESS);
        assert_true(solution.is_shortest);
        assert_in_range(solution.length, 0, i % 7);
        if (solution.length > 0 && solution.length <= 4)
            assert_false(has_solution_within(&cube, solution.length - 1, MOVE_NONE));
    }
    const Cube disguised = scrambled("(R U R' U')5 x");
    assert_int_equal(solve(&disguised, &ENDLESS).length, 4);
}

TEST(a_budget_of_nodes_repeats_and_more_of_them_shorten_solutions)
{
    Random random = {.state = 4};
    int saved = 0;
    for (int i = 0; i < 4; i++) {
        const Cube cube = pieces_random_cube(4, &random);
        const SearchOptions options = {.threads = 2, .nodes = 2000000};
        const Solution one = solve(&cube, &options);
        const Solution other = solve(&cube, &options);
        assert_int_equal(one.nodes, other.nodes);
        assert_memory_equal(one.turns, other.turns, (size_t)one.length * sizeof(Turn));
        saved += solve(&cube, &FIRST).length - one.length;
    }
    assert_true(saved > 0);
}

static int64_t count_f_turns(void *context, const Turn *turns, int count, int committed)
{
    (void)context;
    (void)committed;
    int64_t found = 0;
    for (int i = 0; i < count; i++)
        found += turns[i].face == FACE_F;
    return found;
}

static int64_t charge_f_turns(void *context, const Turn *turns, int count, int committed)
{
    return 10 * (count + count_f_turns(context, turns, count, committed));
}

TEST(a_score_chooses_among_solutions)
{
    MoveCosts costs = {0};
    costs_learn(&costs, 4, charge_f_turns, NULL);
    Random random = {.state = 5};
    int64_t saved = 0;
    for (int i = 0; i < 6; i++) {
        const Cube cube = pieces_random_cube(4, &random);
        const Solution plain = solve(&cube, &(SearchOptions){.nodes = 1500000});
        const Solution scored = solve(
            &cube, &(SearchOptions){.nodes = 1500000, .score = charge_f_turns, .costs = &costs});
        saved += count_f_turns(NULL, plain.turns, plain.length, 0) -
                 count_f_turns(NULL, scored.turns, scored.length, 0);
    }
    assert_true(saved > 0);
}

TEST(a_running_search_keeps_what_was_committed_and_can_be_cancelled)
{
    const Cube cube = pieces_random_cube(4, &(Random){.state = 6});
    Search *search = search_start(test_tables(), &cube, &ENDLESS, &error);
    assert_ok(search);
    Solution committed = {0};
    Solution best = {0};
    for (int count = 3; count <= 30; count += 9) {
        while (!search_best(search, &best))
            usleep(1000);
        search_commit_to(search, &best, count);
        assert_memory_equal(best.turns, committed.turns, (size_t)committed.length * sizeof(Turn));
        committed = best;
        committed.length = count;
        usleep(30000);
    }
    search_cancel(search);
    assert_ok(search_finish(search, &best, &error));
    search_free(search);
    assert_memory_equal(best.turns, committed.turns, (size_t)committed.length * sizeof(Turn));
    check_solves(cube, &best);
}

TEST(an_impossible_cube_is_refused_not_searched)
{
    Cube cube = cube_solved(4);
    cube.colour[0] = FACE_R;
    assert_refused(search_start(test_tables(), &cube, &ENDLESS, &error), "impossible cube");
}

// Returns how many solutions there are, after checking each and their order.
static int solve_several(const Cube *cube, int wanted, Solution *solutions)
{
    Search *search = search_start(test_tables(), cube,
                                  &(SearchOptions){.nodes = 1000000, .solutions = wanted}, &error);
    assert_ok(search && search_finish(search, &solutions[0], &error));
    const int count = 1 + search_runners_up(search, &solutions[1]);
    search_free(search);
    for (int i = 0; i < count; i++) {
        check_solves(*cube, &solutions[i]);
        for (int earlier = 0; earlier < i; earlier++) {
            assert_true(solutions[earlier].length <= solutions[i].length);
            assert_memory_not_equal(solutions[earlier].turns, solutions[i].turns,
                                    (size_t)solutions[earlier].length * sizeof(Turn));
        }
    }
    return count;
}

TEST(several_solutions_differ_by_more_than_the_order_of_opposite_turns)
{
    Solution solutions[8];
    const Cube mixed = pieces_random_cube(3, &(Random){.state = 8});
    assert_int_equal(solve_several(&mixed, COUNT_OF(solutions), solutions), COUNT_OF(solutions));
    const Cube large = scrambled("R L U D");
    const Cube cube = cube_reduce(&large);
    assert_int_equal(solve_several(&cube, 2, solutions), 2);
    assert_int_equal(solutions[0].length, 4);
    assert_true(solutions[1].length > 4);
}

static bool solve_quickly(void *calls, const Cube *cube, Solution *solution, Error *failure)
{
    ++*(int *)calls;
    return search_solve(test_tables(), cube, &FIRST, solution, failure);
}

// Returns the length of a solution, after checking that it ends at the target in its own colours.
static int reach(Cube cube, const Cube *target, int searches)
{
    Solution solution;
    int calls = 0;
    assert_ok(target_search(&cube, target, solve_quickly, &calls, &solution, &error));
    assert_int_equal(calls, searches);
    cube_apply(&cube, solution.turns, solution.length);
    bool is_there = false;
    for (Symmetry rotation = 0; rotation < ROTATION_COUNT; rotation++) {
        Cube held = *target;
        cube_rotate(&held, rotation);
        is_there |= memcmp(held.colour, cube.colour, sizeof cube.colour) == 0;
    }
    assert_true(is_there);
    return solution.length;
}

TEST(a_target_with_mixed_centres_is_reached_from_any_cube)
{
    Random random = {.state = 9};
    for (int i = 0; i < 3; i++) {
        const Cube target = pieces_random_cube(4, &random);
        assert_in_range(reach(pieces_random_cube(4, &random), &target, 2), 50, 90);
        assert_in_range(reach(scrambled("x R U F'"), &target, 2), 30, 56);
        Cube near = target;
        cube_apply(&near, (Turn[]){{FACE_L, 1, 2, 1}, {FACE_U, 1, 1, 2}}, i);
        assert_int_equal(reach(near, &target, 0), i);
    }
}

RUN_TESTS(CASE(a_target_with_mixed_centres_is_reached_from_any_cube),
          CASE(several_solutions_differ_by_more_than_the_order_of_opposite_turns),
          CASE(random_cubes_are_solved_in_any_scheme_on_any_number_of_threads),
          CASE(cubes_with_only_some_kinds_of_piece_mixed_are_solved),
          CASE(parities_and_patterns_are_solved), CASE(the_superflip_has_a_first_solution_soon),
          CASE(a_cube_within_six_moves_gets_a_shortest_answer),
          CASE(a_budget_of_nodes_repeats_and_more_of_them_shorten_solutions),
          CASE(a_score_chooses_among_solutions),
          CASE(a_running_search_keeps_what_was_committed_and_can_be_cancelled),
          CASE(an_impossible_cube_is_refused_not_searched))
