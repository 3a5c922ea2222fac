// Tests of solving to a target: the moves that solve the relabelled puzzle must lead there.
#include "common/puzzle/domino/domino.h"
#include "common/puzzle/legality.h"
#include "common/puzzle/pieces.h"
#include "common/puzzle/target.h"
#include "tests/support/support.h"

enum { TRIALS = 40, TURNS = 12 };

TEST(the_moves_to_a_target_solve_the_relabelled_cube)
{
    Random random = {.state = 1};
    for (int trial = 0; trial < TRIALS; trial++) {
        const int size = 2 + trial % 2;
        const Cube cube = pieces_random_cube(size, &random);
        Turn turns[TURNS];
        for (int i = 0; i < TURNS; i++)
            turns[i] = random_turn(&random, size);
        Cube target = cube;
        cube_apply(&target, turns, TURNS);
        assert_true(target_has_same_colours(&cube, &target));
        Cube relabelled = target_relabel(&cube, &target);
        assert_true(legality_check(&relabelled, NULL, &(Error){0}));
        assert_false(target_is_reached(&cube, &target));
        cube_apply(&relabelled, turns, TURNS);
        assert_true(cube_is_solved(&relabelled));
    }
}

TEST(a_target_in_another_colour_scheme_gives_its_pattern)
{
    static const uint8_t mirrored[COLOUR_COUNT] = {0, 4, 2, 3, 1, 5};
    Random random = {.state = 3};
    for (int size = SIZE_SMALLEST; size <= SIZE_LARGEST; size++) {
        const Cube cube = pieces_random_cube(size, &random);
        Cube target = pieces_random_cube(size, &random);
        cube_recolour(&target, mirrored);
        assert_false(target_has_same_colours(&cube, &target));
        const Cube pattern = target_in_colours_of(&cube, &target);
        assert_true(target_has_same_colours(&cube, &pattern));
        assert_true(cube_equals_up_to_colours(&pattern, &target));
    }
}

TEST(the_moves_to_a_target_solve_the_relabelled_domino)
{
    Random random = {.state = 4};
    for (int trial = 0; trial < TRIALS; trial++) {
        Domino domino = domino_random(true, &random);
        Turn turns[TURNS];
        for (int i = 0; i < TURNS; i++) {
            const Face face = (Face)random_below(&random, FACE_COUNT);
            turns[i] = turn_make(face, 1, random_below(&random, 4) ? 1 : DOMINO_WIDTH,
                                 face_axis(face) == AXIS_Y ? 1 : 2);
        }
        domino_apply(&domino, turns, trial % TURNS); // which may turn it over
        Domino target = domino;
        domino_apply(&target, turns, TURNS);
        Domino relabelled = domino_relabel(&domino, &target);
        assert_true(relabelled.has_pictures);
        assert_false(domino_is_solved(&relabelled));
        domino_apply(&relabelled, turns, TURNS);
        assert_true(domino_is_solved(&relabelled));
    }
}

RUN_TESTS(CASE(the_moves_to_a_target_solve_the_relabelled_cube),
          CASE(a_target_in_another_colour_scheme_gives_its_pattern),
          CASE(the_moves_to_a_target_solve_the_relabelled_domino))
