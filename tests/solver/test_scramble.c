// Tests of the WCA's least distances, and of scrambles that no solution undoes.
#include "common/puzzle/pieces.h"
#include "solver/scramble.h"
#include "tests/support/support.h"

static bool solve(void *context, const Cube *cube, Solution *solution, Error *failure)
{
    (void)context;
    return search_solve(test_tables_for(tables_of_cube(cube->size)), cube,
                        &(SearchOptions){.threads = 1, .nodes = 1}, solution, failure);
}

TEST(the_distance_of_a_2x2x2_is_that_of_its_shortest_solution)
{
    Random random = {.state = 1};
    for (int i = 0; i < 24; i++) {
        Cube cube = cube_solved(2);
        for (int moves = i % 8; moves > 0; moves--)
            cube_turn(&cube, random_turn(&random, 2));
        Solution solution;
        assert_ok(solve(NULL, &cube, &solution, &error));
        assert_int_equal(scramble_distance(&cube), solution.length < 4 ? solution.length : 4);
    }
}

TEST(an_outer_block_turn_is_one_move_and_an_inner_slice_two)
{
    static const char *const moves[] = {"x y", "Lw'", "z D2", "2R", "R U"};
    static const int distances[] = {0, 1, 1, 2, 2};
    for (size_t i = 0; i < COUNT_OF(moves); i++) {
        const Cube cube = scrambled(moves[i]);
        assert_int_equal(scramble_distance(&cube), distances[i]);
    }
}

TEST(a_cube_that_is_too_near_solved_is_drawn_again)
{
    enum { NEAR_SEED = 8873 };
    const Cube near = pieces_random_cube(2, &(Random){.state = NEAR_SEED});
    const Cube drawn = scramble_draw_cube(2, &(Random){.state = NEAR_SEED});
    assert_true(scramble_distance(&near) < 4);
    assert_int_equal(scramble_distance(&drawn), 4);
}

TEST(a_scramble_reaches_its_cube_by_another_way_than_the_solution_leaves_it)
{
    Random random = {.state = 2};
    for (int i = 0; i < 9; i++) {
        const int size = i ? 2 + i % 2 : 4;
        const Cube cube = scramble_draw_cube(size, &random);
        Scramble scramble;
        Solution solution;
        assert_ok(scramble_find(&cube, true, solve, NULL, &scramble, &error));
        assert_ok(solve(NULL, &cube, &solution, &error));
        assert_memory_equal(scramble_result(&scramble, size).colour, cube.colour,
                            (size_t)sticker_count(size));
        // Had the solution begun by undoing the scramble, their twists would cancel.
        Twist twists[SCRAMBLE_MAX];
        const int scrambling = moves_to_twists(scramble.turns, scramble.count, size, twists);
        const int solving = moves_to_twists(solution.turns, solution.length, size, twists);
        for (int turn = 0; turn < solution.length; turn++)
            scramble.turns[scramble.count++] = solution.turns[turn];
        assert_true(moves_to_twists(scramble.turns, scramble.count, size, twists) >=
                    scrambling + solving - 6);
        assert_true(size > 2 || scrambling > 11);
    }
}

RUN_TESTS(CASE(the_distance_of_a_2x2x2_is_that_of_its_shortest_solution),
          CASE(an_outer_block_turn_is_one_move_and_an_inner_slice_two),
          CASE(a_cube_that_is_too_near_solved_is_drawn_again),
          CASE(a_scramble_reaches_its_cube_by_another_way_than_the_solution_leaves_it))
