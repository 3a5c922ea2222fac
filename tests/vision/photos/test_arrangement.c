// Tests the putting together of six photos that have no names.
#include "common/puzzle/pieces.h"
#include "tests/support/support.h"
#include "tests/vision/synthetic/synthetic.h"

static Scan scan;

static bool scan_shuffled(const Cube *cube, Random *random)
{
    static Readings readings;
    const VisionTuning tuning = vision_tuning_default();
    SyntheticCube synthetic = synthetic_cube(cube->size, BODY_BLACK, random);
    synthetic.cube = synthetic_shuffle_faces(cube, random);
    synthetic_readings(&synthetic, 0.05, random, &readings);
    if (!resolve_unnamed_cube(&readings, &tuning, &scan, &error))
        return false;
    const Cube seen = turns_as_seen(&scan.cube, scan.turns);
    assert_true(cube_equals_up_to_colours(&seen, &synthetic.cube));
    return true;
}

static Cube with_mistake(UserMistake mistake, Random *random)
{
    const Cube cube = pieces_random_cube(3, random);
    MistakenCube mistaken;
    assert_true(synthetic_make_mistake(&cube, mistake, random, &mistaken));
    return mistaken.seen;
}

TEST(every_size_is_read_in_any_order)
{
    Random random = {.state = 1};
    for (int size = SIZE_SMALLEST; size <= SIZE_LARGEST; size++) {
        const Cube cube = pieces_random_cube(size, &random);
        assert_ok(scan_shuffled(&cube, &random));
        assert_true(synthetic_is_same_cube(&scan.cube, &cube));
        assert_false(scan.rests_on_order);
    }
}

TEST(a_solved_cube_is_read_but_one_turn_needs_names)
{
    Random random = {.state = 2};
    Cube cube = cube_solved(3);
    assert_ok(scan_shuffled(&cube, &random));
    assert_true(cube_is_solved(&scan.cube) && !scan.rests_on_order);
    cube_turn(&cube, moves_of("U")->turns[0]);
    assert_refused(scan_shuffled(&cube, &random), "name the photos U, R, F, D, L and B");
    assert_int_equal(scan.cube.size, 0);
}

// Its four plain faces can change places, which gives the same pattern in another colour scheme.
TEST(a_pattern_that_fits_together_in_several_ways_is_one_cube)
{
    Random random = {.state = 5};
    Cube cube = cube_solved(4);
    for (int place = 0; place < 16; place++)
        if (place / 4 % 3 || place % 4 % 3) {
            cube.colour[16 * FACE_R + place] = FACE_L;
            cube.colour[16 * FACE_L + place] = FACE_R;
        }
    for (int i = 0; i < 3; i++) {
        assert_ok(scan_shuffled(&cube, &random));
        assert_true(synthetic_is_same_cube(&scan.cube, &cube) && !scan.rests_on_order);
    }
}

TEST(mirrored_photos_are_known_by_the_colour_scheme)
{
    Random random = {.state = 3};
    Cube cube = with_mistake(USER_ALL_MIRRORED, &random);
    assert_refused(scan_shuffled(&cube, &random), "mirror image");
    cube = pieces_random_cube(3, &random);
    cube_recolour(&cube, (uint8_t[]){FACE_R, FACE_U, FACE_F, FACE_D, FACE_L, FACE_B});
    assert_ok(scan_shuffled(&cube, &random));
    assert_true(scan.rests_on_order);
}

static Cube cube_of(const char *letters)
{
    Cube cube = {.size = SIZE_SMALLEST};
    for (int sticker = 0; letters[sticker]; sticker++)
        cube.colour[sticker] = (uint8_t)face_from_letter(letters[sticker]);
    return cube;
}

TEST(a_2x2x2_that_may_fit_by_chance_needs_names)
{
    Random random = {.state = 6};
    // One face is mirrored, and yet the six make one legal cube.
    Cube cube = cube_of("FFLDUUFRBFRLBUDBLDRLBDUR");
    assert_refused(scan_shuffled(&cube, &random), "different cubes fit");
    cube = cube_of("FRFURDLFBUDBLBDFURLRLUBD"); // legal, in a rare scheme
    assert_refused(scan_shuffled(&cube, &random), "unusual colour scheme");
}

TEST(mistakes_are_refused)
{
    Random random = {.state = 4};
    const struct {
        UserMistake mistake;
        const char *words;
    } cases[] = {{USER_TWISTED_CORNER, "a corner is twisted"},
                 {USER_MIRRORED_FACE, "is mirrored"},
                 {USER_REPEATED_FACE, "show the same face"}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        const Cube cube = with_mistake(cases[i].mistake, &random);
        assert_refused(scan_shuffled(&cube, &random), cases[i].words);
    }
}

RUN_TESTS(CASE(every_size_is_read_in_any_order),
          CASE(a_solved_cube_is_read_but_one_turn_needs_names),
          CASE(a_pattern_that_fits_together_in_several_ways_is_one_cube),
          CASE(mirrored_photos_are_known_by_the_colour_scheme),
          CASE(a_2x2x2_that_may_fit_by_chance_needs_names), CASE(mistakes_are_refused))
