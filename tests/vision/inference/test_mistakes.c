// Tests that a person's mistakes are refused and named, and never read as another cube.
#include "common/puzzle/legality.h"
#include "common/puzzle/pieces.h"
#include "tests/support/support.h"
#include "tests/vision/synthetic/synthetic.h"

static Readings readings;
static Scan scan;

static bool resolve(Resolver *resolver)
{
    const VisionTuning tuning = vision_tuning_default();
    return resolver(&readings, &tuning, &scan, &error);
}

static void read_as(const Cube *cube, double difficulty, Random *random)
{
    SyntheticCube synthetic = synthetic_cube(cube->size, BODY_BLACK, random);
    synthetic.cube = *cube;
    synthetic_readings(&synthetic, difficulty, random, &readings);
}

static void assert_named(Resolver *resolver, int size, UserMistake mistake, Random *random)
{
    const Cube cube = pieces_random_cube(size, random);
    MistakenCube mistaken;
    assert_true(synthetic_make_mistake(&cube, mistake, random, &mistaken));
    read_as(&mistaken.seen, 0.15, random);
    assert_refused(resolve(resolver), mistaken.words);
    assert_non_null(strstr(error.message, "and scan again"));
    assert_true(scan.confidence < 0.9);
}

TEST(every_mistake_is_named_on_every_size)
{
    Random random = {.state = 1};
    for (int size = SIZE_SMALLEST; size <= SIZE_LARGEST; size++)
        for (UserMistake mistake = 0; mistake < USER_MISTAKE_COUNT; mistake++) {
            if (!synthetic_mistake_applies(mistake, size))
                continue;
            assert_named(resolve_upright_cube, size, mistake, &random);
            if (mistake != USER_TURNED_FACE)
                assert_named(resolve_turned_cube, size, mistake, &random);
            if (mistake < USER_SWAPPED_FACES)
                assert_named(resolve_cube, size, mistake, &random);
        }
}

// The 2x2x2 has the fewest stickers to contradict a wrong cube, above all if its photos are turned.
TEST(no_mistake_gives_another_2x2x2)
{
    Random random = {.state = 2};
    for (int i = 0; i < 60; i++) {
        const Cube cube = pieces_random_cube(2, &random);
        const UserMistake mistake =
            i % 5 ? (UserMistake)(USER_SWAPPED_FACES + i % 5 - 1) : USER_TWISTED_CORNER;
        MistakenCube mistaken;
        assert_true(synthetic_make_mistake(&cube, mistake, &random, &mistaken));
        FaceTurns turns = {0};
        for (Face face = FACE_U; i % 2 && face < FACE_COUNT; face++)
            turns.quarters[face] = (uint8_t)random_below(&random, 4);
        const Cube seen = turns_as_seen(&mistaken.seen, turns);
        read_as(&seen, 0.3, &random);
        if (resolve(resolve_turned_cube))
            assert_true(mistake != USER_TWISTED_CORNER &&
                        cube_equals_up_to_colours(&scan.cube, &cube));
    }
}

TEST(the_advice_for_a_twisted_corner_mends_the_cube)
{
    Random random = {.state = 3};
    for (int i = 0; i < 6; i++) {
        Cube cube = pieces_random_cube(2 + i % 3, &random);
        // Seen from outside, the corner's stickers on U, R and F run clockwise.
        const int area = cube.size * cube.size;
        const int corner[] = {area - 1, area, 2 * area + cube.size - 1};
        MistakenCube mistaken;
        assert_true(synthetic_make_mistake(&cube, USER_TWISTED_CORNER, &random, &mistaken));
        read_as(&mistaken.seen, 0.1, &random);
        assert_refused(resolve(resolve_cube), "Twist any one corner");
        const int thirds = strstr(error.message, "anticlockwise") ? 2 : 1;
        cube = mistaken.seen;
        for (int facet = 0; facet < 3; facet++)
            cube.colour[corner[(facet + thirds) % 3]] = mistaken.seen.colour[corner[facet]];
        assert_ok(legality_check(&cube, NULL, &error));
    }
}

TEST(a_flipped_wing_is_named_with_the_one_that_looks_the_same)
{
    Random random = {.state = 4};
    Cube cube = cube_solved(4);
    cube.colour[13] = FACE_F;
    cube.colour[33] = FACE_U;
    read_as(&cube, 0.1, &random);
    assert_refused(resolve(resolve_turned_cube), "an edge wing is flipped");
    assert_true(strstr(error.message, "F2") && strstr(error.message, "F3"));
}

TEST(two_swapped_stickers_are_named)
{
    Random random = {.state = 5};
    Cube cube = scrambled("Rw U Fw' D2 Lw");
    const uint8_t first = cube.colour[0];
    int other = 21; // a centre
    while (cube.colour[other] == first)
        other += 16;
    cube.colour[0] = cube.colour[other];
    cube.colour[other] = first;
    read_as(&cube, 0.1, &random);
    assert_refused(resolve(resolve_cube), "the stickers U1 and");
}

TEST(no_mistake_is_blamed_for_a_jumble)
{
    Random random = {.state = 6};
    for (int size = 3; size <= SIZE_LARGEST; size++) {
        Cube cube = cube_solved(size);
        random_shuffle(&random, cube.colour, sticker_count(size));
        read_as(&cube, 0.1, &random);
        assert_refused(resolve(resolve_upright_cube), "Check the light");
    }
}

// After U, swapping R and L shows the cube after U'. No picture could tell the two apart.
TEST(a_legal_upright_cube_is_taken_as_it_is)
{
    Random random = {.state = 7};
    const Cube cube = scrambled("U");
    read_as(&cube, 0.1, &random);
    assert_ok(resolve(resolve_upright_cube));
    assert_true(cube_equals_up_to_colours(&scan.cube, &cube) && scan.rests_on_order);
}

// The benchmark's harsh readings at these seeds have glare, clipping or noise that suits a wrong
// cube.
TEST(readings_that_suit_a_wrong_cube_never_give_it)
{
    static const uint64_t seeds[] = {10063, 12183, 14732, 17334, 17718, 17782, 18444, 19064, 50932};
    for (size_t i = 0; i < COUNT_OF(seeds); i++) {
        Random random = {.state = seeds[i]};
        const SyntheticCube synthetic =
            synthetic_cube(SIZE_SMALLEST + random_below(&random, 3), BODY_BLACK, &random);
        synthetic_readings(&synthetic, random_between(&random, 0, 1), &random, &readings);
        assert_true(!resolve(resolve_upright_cube) ||
                    cube_equals_up_to_colours(&scan.cube, &synthetic.cube));
    }
}

RUN_TESTS(CASE(every_mistake_is_named_on_every_size), CASE(no_mistake_gives_another_2x2x2),
          CASE(the_advice_for_a_twisted_corner_mends_the_cube),
          CASE(a_flipped_wing_is_named_with_the_one_that_looks_the_same),
          CASE(two_swapped_stickers_are_named), CASE(no_mistake_is_blamed_for_a_jumble),
          CASE(a_legal_upright_cube_is_taken_as_it_is),
          CASE(readings_that_suit_a_wrong_cube_never_give_it))
