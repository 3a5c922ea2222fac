#include "common/puzzle/legality.h"
#include "common/puzzle/pieces.h"
#include "tests/support/support.h"
#include "vision/resolve.h"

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
        photograph(&cube, CUBE_USUAL_RGB, 0.3 + 0.04 * i, &random);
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
        assert_true(cube_is_alike(&scan.cube, &cube));
    }
}

TEST(a_washed_out_sticker_is_known_from_its_piece)
{
    Random random = {.state = 3};
    const Cube cube = pieces_random_cube(4, &random);
    photograph(&cube, CUBE_USUAL_RGB, 0.8, &random);
    for (int channel = 0; channel < 3; channel++)
        readings.items[33].rgb[channel] = 255;
    assert_ok(resolve());
    assert_true(cube_is_alike(&scan.cube, &cube));
}

TEST(two_stickers_that_could_be_either_way_are_named)
{
    Random random = {.state = 4};
    const Cube cube = scrambled("Rw");
    photograph(&cube, CUBE_USUAL_RGB, 0.8, &random);
    for (int channel = 0; channel < 3; channel++)
        readings.items[5].rgb[channel] = readings.items[6].rgb[channel] = 100;
    assert_refused(resolve(), "stickers in doubt: U6 U7.");
}

TEST(colours_that_cannot_be_told_apart_are_never_guessed)
{
    uint8_t palette[6][3];
    Random random = {.state = 5};
    for (int i = 0; i < 24; i++) {
        memcpy(palette, CUBE_USUAL_RGB, sizeof palette);
        memcpy(palette[FACE_L], palette[FACE_R], 3);
        palette[FACE_L][1] = (uint8_t)(palette[FACE_L][1] + i / 2);
        const Cube cube = pieces_random_cube(4, &random);
        photograph(&cube, (const uint8_t(*)[3])palette, 0.8, &random);
        assert_true(resolve() ? i > 1 && cube_is_alike(&scan.cube, &cube)
                              : strstr(error.message, "in doubt") != NULL);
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
        photograph(&cube, CUBE_USUAL_RGB, 0.8, &random);
        assert_refused(resolve(), "in doubt");
    }
    for (int i = 0; i < 3 * 96; i++)
        readings.items[i / 3].rgb[i % 3] = 0;
    assert_refused(resolve(), "in doubt");
}

TEST(a_bad_file_of_readings_is_refused_with_the_cause)
{
    assert_refused(readings_parse("[1, 2", &readings, &error), "line 1: not JSON");
    assert_refused(readings_parse("{}", &readings, &error), "expected {");
    assert_refused(readings_parse("{\"size\": 4, \"rgb\": [[1, 2, 3]]}", &readings, &error),
                   "has 1 readings");
    static char deep[5000];
    memset(deep, '[', sizeof deep - 1);
    assert_refused(readings_parse(deep, &readings, &error), "nested too deeply");
}

RUN_TESTS(CASE(the_usual_cube_is_read_and_named_in_dim_and_bright_light),
          CASE(no_colour_and_no_scheme_is_built_in),
          CASE(a_washed_out_sticker_is_known_from_its_piece),
          CASE(two_stickers_that_could_be_either_way_are_named),
          CASE(colours_that_cannot_be_told_apart_are_never_guessed),
          CASE(what_is_no_legal_cube_is_refused),
          CASE(a_bad_file_of_readings_is_refused_with_the_cause))
