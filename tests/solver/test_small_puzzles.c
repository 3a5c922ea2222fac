// Tests of the solvers of the 3x3x3, the 2x2x2 and the Domino, and of the 2x2x2's census.
#include "common/puzzle/pieces.h"
#include "solver/census.h"
#include "solver/search.h"
#include "tests/support/support.h"

static Solution solve(Cube cube, int64_t nodes)
{
    Solution solution;
    assert_ok(search_solve(test_tables_for(tables_of_cube(cube.size)), &cube,
                           &(SearchOptions){.nodes = nodes}, &solution, &error));
    cube_apply(&cube, solution.turns, solution.length);
    assert_true(cube_is_solved(&cube));
    return solution;
}

static Cube held_any_way(int size, Random *random)
{
    Cube cube = pieces_random_cube(size, random);
    uint8_t colours[] = {0, 1, 2, 3, 4, 5};
    random_shuffle(random, colours, 6);
    cube_recolour(&cube, colours);
    cube_rotate(&cube, (Symmetry)random_below(random, ROTATION_COUNT));
    return cube;
}

TEST(a_3x3x3_is_solved_held_any_way_by_turns_of_its_faces)
{
    Random random = {.state = 1};
    for (int i = 0; i < 48; i++) {
        const Solution solution = solve(held_any_way(3, &random), 50000);
        assert_in_range(solution.length, 15, 23);
        for (int k = 0; k < solution.length; k++)
            assert_int_equal(solution.turns[k].last, 1);
    }
}

TEST(a_3x3x3_near_solved_gets_a_shortest_solution)
{
    Random random = {.state = 2};
    for (int i = 0; i < 40; i++) {
        Cube cube = cube_solved(3);
        Turn turns[4];
        for (size_t k = 0; k < COUNT_OF(turns); k++)
            cube_turn(&cube, turns[k] = random_turn(&random, 3));
        const Solution solution = solve(cube, INT32_MAX);
        assert_true(solution.is_shortest);
        assert_in_range(solution.length, 0, moves_length(turns, COUNT_OF(turns), 3));
    }
}

// Distances are the true ones if only solved is at 0, and each other position is one further than
// its nearest neighbour.
TEST(a_2x2x2_gets_a_shortest_solution)
{
    Random random = {.state = 3};
    for (int i = 0; i < 100; i++) {
        const Cube cube = held_any_way(2, &random);
        int nearest = SOLUTION_MAX;
        for (int move = 0; move < 3 * FACE_COUNT; move++) {
            Cube next = cube;
            cube_turn(&next, turn_make((Face)(move / 3), 1, 1, 1 + move % 3));
            const int length = solve(next, 1).length;
            nearest = length < nearest ? length : nearest;
        }
        assert_int_equal(solve(cube, 1).length, nearest + 1);
    }
    assert_int_equal(solve(cube_solved(2), 1).length, 0);
}

static int distance_of(Domino domino, Metric metric)
{
    const Solution solution = search_solve_domino(
        test_tables_for(tables_of_domino(domino.has_pictures, metric)), &domino, metric);
    domino_apply(&domino, solution.turns, solution.length);
    assert_true(domino_is_solved(&domino));
    return domino_length(solution.turns, solution.length, metric);
}

static void check_domino(const Domino *domino, Metric metric)
{
    int nearest = SOLUTION_MAX;
    for (int move = 0; move < 3 * FACE_COUNT; move++) {
        const Turn turn = turn_make((Face)(move / 3), 1, 1, 1 + move % 3);
        if (face_axis(turn.face) != AXIS_Y && turn.quarters != 2)
            continue;
        Domino next = *domino;
        domino_apply(&next, &turn, 1);
        const int length = domino_length(&turn, 1, metric) + distance_of(next, metric);
        nearest = length < nearest ? length : nearest;
    }
    assert_int_equal(distance_of(*domino, metric), nearest);
}

TEST(a_domino_gets_a_shortest_solution_in_either_metric_with_pictures_or_without)
{
    Random random = {.state = 4};
    for (int i = 0; i < 400; i++) {
        Domino domino = domino_random(i % 2, &random);
        domino_apply(&domino, (Turn[]){turn_make(FACE_R, 1, 3, 2)}, i / 4 % 2);
        check_domino(&domino, (Metric)(i / 2 % 2));
    }
    assert_int_equal(distance_of(domino_after("U2", false), METRIC_HALF_TURN), 1);
    assert_int_equal(distance_of(domino_after("U2", false), METRIC_QUARTER_TURN), 2);
    assert_int_equal(distance_of(domino_after("y x", true), METRIC_HALF_TURN), 0);
}

TEST(the_2x2x2_has_its_known_census)
{
    static const uint32_t known[DISTANCE_LEVELS] = {1,     9,      54,     321,     1847,   9992,
                                                    50136, 227536, 870072, 1887748, 623800, 2644};
    uint32_t counts[DISTANCE_LEVELS];
    assert_ok(census_of_pocket(counts, &error));
    assert_memory_equal(counts, known, sizeof known);
}

RUN_TESTS(CASE(a_3x3x3_is_solved_held_any_way_by_turns_of_its_faces),
          CASE(a_3x3x3_near_solved_gets_a_shortest_solution),
          CASE(a_2x2x2_gets_a_shortest_solution),
          CASE(a_domino_gets_a_shortest_solution_in_either_metric_with_pictures_or_without),
          CASE(the_2x2x2_has_its_known_census))
