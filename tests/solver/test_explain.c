// Tests of the splitting of a solution into Tsai's six phases.
#include "common/puzzle/pieces.h"
#include "solver/explain.h"
#include "solver/search.h"
#include "tests/support/support.h"

// The worked example of Nyanyan's article on Tsai's method.
#define SCRAMBLE                                                                                   \
    "r2 b2 f2 d2 r2 b2 d f2 d' f2 d b' f' d' f2 r u f2 l d' rw2 fw2 u r' u' d2 fw2 f2 l uw2 d' "   \
    "l u2 fw' r uw2 u2 b l uw' d' rw uw2 b rw r"
#define PHASES_0_AND_1 "rw l' uw r' rw d fw  l2 d2 f rw f2 r2 b2 rw "
#define PHASES_2_AND_3 "d l2 uw2 rw2 d f' uw2 b  l2 u l2 u rw2 d fw2 l2 u b2 rw2 "
#define PHASES_4_AND_5 "d l' f' d r' l' u2 f' d r b  u r2 u l2 u2 l2 b2 u f2 u2 l2 b2 u'"

static void check_split(const Cube *cube, const Moves *moves, const int counts[6], int reached)
{
    Phase phases[PHASE_COUNT];
    assert_ok(explain_moves(cube, moves, phases, &error));
    for (int i = 0; i < PHASE_COUNT; i++) {
        assert_int_equal(phases[i].count, counts[i]);
        assert_int_equal(phases[i].reached, i < reached);
    }
}

TEST(the_worked_example_splits_as_published_however_it_is_held)
{
    static Moves held;
    for (int rotation = 0; rotation < ROTATION_COUNT; rotation++) {
        Cube cube = scrambled(SCRAMBLE);
        cube_rotate(&cube, (Symmetry)rotation);
        held = *moves_of(PHASES_0_AND_1 PHASES_2_AND_3 PHASES_4_AND_5);
        for (int i = 0; i < held.count; i++)
            held.turns[i] = turn_conjugate(held.turns[i], (Symmetry)rotation);
        check_split(&cube, &held, (int[]){7, 8, 8, 11, 11, 13}, 6);
    }
}

TEST(a_partial_or_wrong_solution_shows_where_it_stops)
{
    const Cube cube = scrambled(SCRAMBLE);
    check_split(&cube, moves_of(""), (int[]){0, 0, 0, 0, 0, 0}, 0);
    check_split(&cube, moves_of(PHASES_0_AND_1 "d l2"), (int[]){7, 8, 2, 0, 0, 0}, 2);
    check_split(&cube, moves_of(PHASES_0_AND_1 PHASES_2_AND_3), (int[]){7, 8, 8, 11, 0, 0}, 4);
    check_split(&cube, moves_of(PHASES_0_AND_1 PHASES_2_AND_3 PHASES_4_AND_5 " u"),
                (int[]){7, 8, 8, 11, 11, 14}, 5);
}

TEST(rotations_between_phases_do_not_hide_them)
{
    const Cube cube = scrambled(SCRAMBLE);
    check_split(&cube, moves_of(PHASES_0_AND_1 "y y' " PHASES_2_AND_3 "z z' " PHASES_4_AND_5 " x"),
                (int[]){7, 8, 10, 11, 13, 14}, 6);
}

TEST(parities_are_not_taken_for_a_reduced_cube)
{
    const Cube flipped = scrambled("2R2 B2 U2 2L U2 2R' U2 2R U2 F2 2R F2 2L' B2 2R2");
    const Cube swapped = scrambled("2R2 U2 2R2 Uw2 2R2 Uw2");
    check_split(&flipped, moves_of(""), (int[6]){0}, 1);
    check_split(&swapped, moves_of(""), (int[6]){0}, 3);
}

TEST(our_own_solutions_reach_all_six_goals)
{
    static Moves moves;
    Random random = {.state = 1};
    for (int i = 0; i < 10; i++) {
        const Cube cube = pieces_random_cube(4, &random);
        Solution solution;
        Phase phases[PHASE_COUNT];
        assert_ok(
            search_solve(test_tables(), &cube, &(SearchOptions){.nodes = 1}, &solution, &error));
        moves.count = solution.length;
        memcpy(moves.turns, solution.turns, sizeof solution.turns);
        assert_ok(explain_moves(&cube, &moves, phases, &error));
        for (int phase = 0; phase < PHASE_COUNT; phase++)
            assert_true(phases[phase].reached);
        assert_in_range(phases[2].first, 7, 14);
        assert_in_range(phases[4].first, 18, 32);
        assert_int_equal(phases[5].first + phases[5].count, solution.length);
    }
}

RUN_TESTS(CASE(the_worked_example_splits_as_published_however_it_is_held),
          CASE(a_partial_or_wrong_solution_shows_where_it_stops),
          CASE(rotations_between_phases_do_not_hide_them),
          CASE(parities_are_not_taken_for_a_reduced_cube),
          CASE(our_own_solutions_reach_all_six_goals))
