// Tests of which cubes are legal, and of how an illegal one is explained.
#include "common/puzzle/legality.h"
#include "common/puzzle/pieces.h"
#include "tests/support/support.h"

static void swap(Cube *cube, int one, int other)
{
    const uint8_t kept = cube->colour[one];
    cube->colour[one] = cube->colour[other];
    cube->colour[other] = kept;
}

static Cube in_any_scheme(int size, Random *random)
{
    Cube cube = pieces_random_cube(size, random);
    uint8_t colours[] = {0, 1, 2, 3, 4, 5};
    random_shuffle(random, colours, 6);
    cube_recolour(&cube, colours);
    return cube;
}

TEST(every_size_has_its_pieces)
{
    static const int slots[][ORBIT_COUNT] = {{8, 0, 0, 0, 0}, {8, 0, 0, 12, 6}, {8, 24, 24, 0, 0}};
    for (int size = 2; size <= 4; size++)
        for (OrbitKind kind = ORBIT_CORNERS; kind < ORBIT_COUNT; kind++)
            assert_int_equal(orbit_of(size, kind)->slots, slots[size - 2][kind]);
}

TEST(moves_keep_a_cube_legal_in_any_scheme)
{
    Random random = {.state = 1};
    for (int i = 0; i < 150; i++) {
        Cube cube = in_any_scheme(2 + i % 3, &random);
        for (int k = 0; k < 20; k++)
            cube_turn(&cube, random_turn(&random, cube.size));
        assert_ok(legality_check(&cube, NULL, &error));
        assert_true(legality_has_real_corners(&cube));
    }
}

TEST(a_tampered_piece_is_refused_with_its_stickers)
{
    Random random = {.state = 2};
    for (int i = 0; i < 48; i++) {
        const Cube legal = in_any_scheme(4, &random);
        const uint8_t *wing = orbit_of(4, ORBIT_WINGS)->sticker[i % 24];
        const uint8_t *corner = orbit_of(4, ORBIT_CORNERS)->sticker[i % 8];
        Cube cube = legal;
        swap(&cube, wing[0], wing[1]);
        assert_refused(legality_check(&cube, NULL, &error), "flipped");
        assert_non_null(strstr(error.message, sticker_name(4, wing[0]).text));
        cube = legal;
        swap(&cube, corner[0], corner[1]);
        assert_refused(legality_check(&cube, NULL, &error), "the corner at");
        assert_non_null(strstr(error.message, sticker_name(4, corner[0]).text));
        swap(&cube, corner[1], corner[2]);
        assert_refused(legality_check(&cube, NULL, &error), "twisted");
        assert_non_null(strstr(error.message, sticker_name(4, corner[0]).text));
        assert_int_equal(error.kind, ERROR_IMPOSSIBLE);
    }
}

TEST(the_one_twisted_corner_of_a_solved_cube_is_named_alone)
{
    Cube cube = scrambled("x y");
    swap(&cube, 15, 16); // U16, R1 and F4: the U colour moves on to R
    swap(&cube, 15, 35);
    assert_false(legality_check(&cube, NULL, &error));
    assert_string_equal(
        error.message,
        "impossible cube: a corner is twisted clockwise in its place; check U16-R1-F4");
    for (int sticker = 0; sticker < STICKERS_MAX; sticker++)
        assert_int_equal(error.stickers[sticker], sticker == 15 || sticker == 16 || sticker == 35);
}

TEST(five_centres_of_a_colour_are_listed)
{
    Cube cube = cube_solved(4);
    swap(&cube, 21, 1);
    assert_refused(legality_check(&cube, NULL, &error),
                   "5 centres are U, where a cube has 4: U6 U7 U10 U11 R6");
}

TEST(a_3x3x3_also_has_flip_and_swap_parity)
{
    const Orbit *edges = orbit_of(3, ORBIT_EDGES);
    Cube cube = cube_solved(3);
    swap(&cube, edges->sticker[0][0], edges->sticker[0][1]);
    assert_refused(legality_check(&cube, NULL, &error), "an edge is flipped");
    cube = cube_solved(3);
    swap(&cube, edges->sticker[0][1], edges->sticker[1][1]);
    assert_refused(legality_check(&cube, NULL, &error), "swapped");
}

RUN_TESTS(CASE(every_size_has_its_pieces), CASE(moves_keep_a_cube_legal_in_any_scheme),
          CASE(a_tampered_piece_is_refused_with_its_stickers),
          CASE(the_one_twisted_corner_of_a_solved_cube_is_named_alone),
          CASE(five_centres_of_a_colour_are_listed), CASE(a_3x3x3_also_has_flip_and_swap_parity))
