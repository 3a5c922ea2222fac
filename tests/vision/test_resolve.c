// Tests the way from readings to a cube or a refusal.
#include "common/puzzle/legality.h"
#include "common/puzzle/pieces.h"
#include "tests/support/support.h"
#include "tests/vision/synthetic/synthetic.h"

#include <math.h>

static Readings readings;
static Scan scan;

// Each face has an exposure, a cast and a slope of light of its own.
static void photograph(const Cube *cube, const uint8_t palette[6][3], double light, Random *random)
{
    readings = (Readings){.size = 4, .frames = 6, .count = 96};
    for (uint8_t face = 0; face < 6; face++) {
        const double exposure = light * exp(0.2 * random_normal(random));
        const double slope = 0.03 * random_normal(random);
        double gain[3];
        for (int channel = 0; channel < 3; channel++)
            gain[channel] = exposure * exp(0.04 * random_normal(random));
        for (uint8_t place = 0; place < 16; place++) {
            const uint8_t sticker = (uint8_t)(16 * face + place);
            readings.items[sticker] = (Reading){sticker, face, place, {0}};
            for (int channel = 0; channel < 3; channel++) {
                const double level = palette[cube->colour[sticker]][channel] * gain[channel] *
                                     (1 + slope * (place % 4));
                readings.items[sticker].rgb[channel] =
                    (float)fmin(255, fmax(0, level + 2 * random_normal(random)));
            }
        }
    }
}

static bool resolve(void)
{
    const VisionTuning tuning = vision_tuning_default();
    return resolve_cube(&readings, &tuning, &scan, &error);
}

TEST(the_usual_cube_is_read_and_named_in_dim_and_bright_light)
{
    Random random = {.state = 1};
    for (int i = 0; i < 20; i++) {
        const Cube cube = i < 3 ? scrambled(i == 0   ? ""
                                            : i == 1 ? "x U"
                                                     : "2R2 U2 2R2 Uw2 2R2 Uw2")
                                : pieces_random_cube(4, &random);
        photograph(&cube, CUBE_STANDARD_RGB, 0.3 + 0.04 * i, &random);
        assert_ok(resolve());
        assert_memory_equal(scan.cube.colour, cube.colour, 96);
        assert_true(scan.confidence >= 0.99 && scan.confidence <= 1);
    }
}

TEST(no_colour_and_no_scheme_is_built_in)
{
    static const uint8_t pastel[6][3] = {{240, 150, 190}, {120, 60, 160}, {30, 30, 30},
                                         {90, 200, 200},  {140, 100, 50}, {170, 220, 120}};
    Random random = {.state = 2};
    for (int i = 0; i < 10; i++) {
        Cube cube = pieces_random_cube(4, &random);
        uint8_t colours[] = {0, 1, 2, 3, 4, 5};
        random_shuffle(&random, colours, 6);
        cube_recolour(&cube, colours);
        photograph(&cube, pastel, 0.8, &random);
        assert_ok(resolve());
        assert_true(cube_equals_up_to_colours(&scan.cube, &cube));
    }
}

TEST(a_washed_out_sticker_is_known_from_its_piece)
{
    Random random = {.state = 3};
    const Cube cube = pieces_random_cube(4, &random);
    photograph(&cube, CUBE_STANDARD_RGB, 0.8, &random);
    for (int channel = 0; channel < 3; channel++)
        readings.items[33].rgb[channel] = 255;
    assert_ok(resolve());
    assert_true(cube_equals_up_to_colours(&scan.cube, &cube));
}

// In these readings, glare has turned a coloured sticker pure white, and a white one is a little
// off.
TEST(a_washed_out_sticker_is_not_mistaken_for_the_least_white_one)
{
    static const uint64_t seeds[] = {51903, 56234, 59826};
    const VisionTuning tuning = vision_tuning_default();
    for (size_t i = 0; i < COUNT_OF(seeds); i++) {
        Random random = {.state = seeds[i]};
        const SyntheticCube synthetic =
            synthetic_cube(SIZE_SMALLEST + random_below(&random, 3), BODY_BLACK, &random);
        synthetic_readings(&synthetic, random_between(&random, 0, 1), &random, &readings);
        assert_refused(resolve_upright_cube(&readings, &tuning, &scan, &error), "in doubt");
    }
}

TEST(two_stickers_that_could_be_either_way_are_named)
{
    Random random = {.state = 4};
    const Cube cube = scrambled("Rw");
    // In brighter light some whites clip, and could then be green under glare.
    photograph(&cube, CUBE_STANDARD_RGB, 0.6, &random);
    for (int channel = 0; channel < 3; channel++)
        readings.items[5].rgb[channel] = readings.items[6].rgb[channel] = 100;
    assert_refused(resolve(), "stickers in doubt: U6 U7.");
}

TEST(colours_that_cannot_be_told_apart_are_never_guessed)
{
    uint8_t palette[6][3];
    Random random = {.state = 5};
    for (int i = 0; i < 24; i++) {
        memcpy(palette, CUBE_STANDARD_RGB, sizeof palette);
        memcpy(palette[FACE_L], palette[FACE_R], 3);
        palette[FACE_L][1] = (uint8_t)(palette[FACE_L][1] + i / 2);
        const Cube cube = pieces_random_cube(4, &random);
        photograph(&cube, (const uint8_t(*)[3])palette, 0.8, &random);
        assert_true(resolve() ? i > 1 && cube_equals_up_to_colours(&scan.cube, &cube)
                              : strstr(error.message, "in doubt") != NULL);
    }
}

// At these seeds, a model that is fitted to a wrong cube finds that its orange and red differ.
TEST(chance_differences_between_alike_colours_decide_nothing)
{
    static const uint64_t seeds[] = {559, 1242, 1405, 1635, 2318};
    for (size_t i = 0; i < COUNT_OF(seeds); i++) {
        synthetic_alike_readings(&(Random){.state = seeds[i]}, &readings);
        assert_refused(resolve(), "too unsure");
    }
}

TEST(what_is_no_legal_cube_is_refused)
{
    Random random = {.state = 6};
    for (int i = 0; i < 12; i++) {
        const Cube legal = pieces_random_cube(4, &random);
        Cube cube = legal;
        const uint8_t *corner = orbit_of(4, ORBIT_CORNERS)->sticker[i % 8];
        for (int k = 0; k < 16 && i % 3 == 0; k++) // one photo upside down
            cube.colour[32 + k] = legal.colour[47 - k];
        for (int k = 0; k < 3 && i % 3 == 1; k++) // a twisted corner
            cube.colour[corner[k]] = legal.colour[corner[(k + 1) % 3]];
        if (i % 3 == 2)
            random_shuffle(&random, cube.colour, 96);
        photograph(&cube, CUBE_STANDARD_RGB, 0.8, &random);
        assert_refused(resolve(), "in doubt");
    }
    for (int i = 0; i < 3 * 96; i++)
        readings.items[i / 3].rgb[i % 3] = 0;
    assert_refused(resolve(), "in doubt");
}

static bool resolve_turned(void)
{
    const VisionTuning tuning = vision_tuning_default();
    return resolve_turned_cube(&readings, &tuning, &scan, &error);
}

static void read_as(const Cube *cube, Random *random)
{
    SyntheticCube synthetic = synthetic_cube(cube->size, BODY_BLACK, random);
    synthetic.cube = *cube;
    synthetic_readings(&synthetic, 0.1, random, &readings);
}

TEST(every_size_is_read_in_poor_light_or_else_refused)
{
    Random random = {.state = 7};
    for (int size = SIZE_SMALLEST; size <= SIZE_LARGEST; size++) {
        int read = 0;
        for (int i = 0; i < 30; i++) {
            const SyntheticCube synthetic = synthetic_cube(size, BODY_BLACK, &random);
            synthetic_readings(&synthetic, i / 40.0, &random, &readings);
            const bool sure = resolve();
            assert_true(!sure || cube_equals_up_to_colours(&scan.cube, &synthetic.cube));
            assert_ok(legality_check(&scan.cube, NULL, &error));
            read += sure;
        }
        assert_in_range(read, 24, 30);
    }
}

TEST(a_misbuilt_cube_is_refused_and_not_mended)
{
    Random random = {.state = 8};
    for (int i = 0; i < 24; i++) {
        Cube cube = pieces_random_cube(i % 4 ? 3 : 2, &random);
        const OrbitKind kind = i % 4 < 2 ? ORBIT_CORNERS : ORBIT_EDGES;
        Arrangement pieces = pieces_read(&cube, kind);
        const uint8_t first = pieces.piece[0];
        if (i % 4 == 3) {
            pieces.piece[0] = pieces.piece[1];
            pieces.piece[1] = first;
        } else {
            pieces.twist[i % 8] =
                (uint8_t)((pieces.twist[i % 8] + 1) % orbit_of(cube.size, kind)->twists);
        }
        pieces_paint(&cube, kind, &pieces);
        read_as(&cube, &random);
        assert_refused(i < 12 ? resolve() : resolve_turned(), "no legal cube");
    }
}

TEST(parity_tells_apart_two_edges_that_look_alike)
{
    Random random = {.state = 9};
    const Cube cube = cube_solved(3);
    read_as(&cube, &random);
    // The UR and UL edges, but for their U stickers, are hidden.
    readings.items[10] = readings.items[--readings.count];
    readings.items[37] = readings.items[--readings.count];
    assert_ok(resolve());
    assert_true(cube_is_solved(&scan.cube));
}

TEST(the_unseen_stickers_that_a_refusal_asks_for_settle_the_cube)
{
    static Readings all;
    Random random = {.state = 13};
    const VisionTuning tuning = vision_tuning_default();
    for (int size = SIZE_SMALLEST; size <= SIZE_LARGEST; size++) {
        SyntheticCube synthetic = synthetic_cube(size, BODY_BLACK, &random);
        const Cube cube = synthetic.cube = pieces_random_cube(size, &random);
        synthetic_readings(&synthetic, 0, &random, &all);
        readings = all;
        synthetic_hide_stickers(size == 4 ? 24 : all.count / 2, &random, &readings);
        assert_refused(resolve_upright_cube(&readings, &tuning, &scan, &error),
                       "different cubes fit the stickers that were seen. Give readings for");
        error_append(&error, " ");
        for (int sticker = 0; sticker < all.count; sticker++) {
            char word[16];
            snprintf(word, sizeof word, " %s ", sticker_name(size, sticker).text);
            if (strstr(error.message, word))
                readings.items[readings.count++] = all.items[sticker];
        }
        assert_true(size == SIZE_SMALLEST || readings.count < all.count);
        assert_ok(resolve_upright_cube(&readings, &tuning, &scan, &error));
        assert_true(cube_equals_up_to_colours(&scan.cube, &cube));
    }
}

// No orange sticker was seen, and the white one at R4 is a little bluer than the other three.
TEST(an_odd_reading_does_not_stand_in_for_an_unseen_colour)
{
    static const uint8_t seen[][4] = {{2, 232, 213, 211}, {3, 221, 206, 209},  {5, 237, 216, 48},
                                      {7, 239, 233, 247}, {8, 32, 136, 67},    {9, 31, 137, 66},
                                      {10, 42, 80, 183},  {14, 171, 164, 179}, {15, 134, 27, 46},
                                      {16, 46, 89, 206},  {18, 51, 96, 226},   {19, 246, 218, 50},
                                      {20, 31, 153, 71},  {22, 47, 97, 210}};
    readings = (Readings){.size = 2, .frames = FACE_COUNT, .count = COUNT_OF(seen)};
    for (size_t i = 0; i < COUNT_OF(seen); i++)
        readings.items[i] = (Reading){
            seen[i][0], seen[i][0] / 4, seen[i][0] % 4, {seen[i][1], seen[i][2], seen[i][3]}};
    const VisionTuning tuning = vision_tuning_default();
    assert_refused(resolve_upright_cube(&readings, &tuning, &scan, &error), "too seldom");
}

TEST(the_turns_of_the_faces_are_worked_out)
{
    Random random = {.state = 10};
    for (int i = 0; i < 12; i++) {
        const Cube cube = pieces_random_cube(2 + i % 3, &random);
        FaceTurns turns;
        Cube seen = cube;
        for (Face face = FACE_U; face < FACE_COUNT; face++)
            turns.quarters[face] = (uint8_t)random_below(&random, 4);
        for (int sticker = 0; sticker < sticker_count(cube.size); sticker++) {
            const Face face = sticker_face(cube.size, sticker);
            seen.colour[sticker] = cube.colour[symmetry_move_sticker(
                symmetry_about(face, turns.quarters[face]), cube.size, sticker)];
        }
        read_as(&seen, &random);
        assert_ok(resolve_turned());
        assert_true(cube_equals_up_to_colours(&scan.cube, &cube));
        for (Face face = FACE_U; face < FACE_COUNT; face++)
            assert_int_equal(scan.turns.quarters[face],
                             turns.quarters[face] % turns_period(&seen, face));
        assert_false(resolve());
    }
}

// After U, four pictures upside down show the cube after a turn of D.
TEST(where_turns_allow_two_cubes_only_upright_photos_are_accepted)
{
    Random random = {.state = 11};
    const Cube turned_once = scrambled("U");
    read_as(&turned_once, &random);
    assert_ok(resolve_turned());
    assert_true(cube_equals_up_to_colours(&scan.cube, &turned_once) && scan.rests_on_upright);
    const Cube seen = turns_as_seen(&turned_once, (FaceTurns){.quarters[FACE_R] = 1});
    read_as(&seen, &random);
    assert_refused(resolve_turned(),
                   "different cubes fit, depending on how these are turned: R F L B.");
}

TEST(a_few_plain_faces_shown_over_again_are_no_solved_cube)
{
    Random random = {.state = 12};
    for (int i = 0; i < 12; i++) {
        Cube cube = cube_solved(2 + i % 3);
        cube_recolour(&cube, i < 6 ? (const uint8_t[]){0, 1, 2, 0, 1, 5}
                                   : (const uint8_t[]){2, 2, 2, 2, 2, 2});
        read_as(&cube, &random);
        assert_refused(resolve(), "in doubt");
    }
}

RUN_TESTS(CASE(the_usual_cube_is_read_and_named_in_dim_and_bright_light),
          CASE(no_colour_and_no_scheme_is_built_in),
          CASE(a_washed_out_sticker_is_known_from_its_piece),
          CASE(a_washed_out_sticker_is_not_mistaken_for_the_least_white_one),
          CASE(two_stickers_that_could_be_either_way_are_named),
          CASE(colours_that_cannot_be_told_apart_are_never_guessed),
          CASE(chance_differences_between_alike_colours_decide_nothing),
          CASE(what_is_no_legal_cube_is_refused),
          CASE(every_size_is_read_in_poor_light_or_else_refused),
          CASE(a_misbuilt_cube_is_refused_and_not_mended),
          CASE(parity_tells_apart_two_edges_that_look_alike),
          CASE(the_unseen_stickers_that_a_refusal_asks_for_settle_the_cube),
          CASE(an_odd_reading_does_not_stand_in_for_an_unseen_colour),
          CASE(the_turns_of_the_faces_are_worked_out),
          CASE(where_turns_allow_two_cubes_only_upright_photos_are_accepted),
          CASE(a_few_plain_faces_shown_over_again_are_no_solved_cube))
