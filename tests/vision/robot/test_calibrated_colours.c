// Tests the resolving of a robot's readings by its calibrated colours.
#include "common/puzzle/pieces.h"
#include "tests/support/support.h"
#include "tests/vision/synthetic/synthetic.h"
#include "vision/robot/observations.h"

static Rig rig;
static VisionCalibration calibration = {.has_colours = true, .noise = 3};
static Observations observations;
static Scan scan;
static double drift;

// One camera sees each face in turn, in the light that it was calibrated in.
static void look_at(const Cube *cube, Random *random)
{
    const int area = cube->size * cube->size;
    rig.kinematics.size = cube->size;
    observations = (Observations){.rig = &rig, .calibration = &calibration};
    Readings *readings = &observations.readings;
    readings->size = cube->size;
    readings->frames = FACE_COUNT;
    readings->count = sticker_count(cube->size);
    for (int sticker = 0; sticker < readings->count; sticker++) {
        Reading *reading = &readings->items[sticker];
        *reading =
            (Reading){(uint8_t)sticker, (uint8_t)(sticker / area), (uint8_t)(sticker % area), {0}};
        float(*learnt)[3] = calibration.cameras[0].colours[reading->place];
        for (int channel = 0; channel < 3; channel++) {
            for (int colour = 0; colour < COLOUR_COUNT; colour++)
                learnt[colour][channel] = 20 + 0.8F * (float)CUBE_STANDARD_RGB[colour][channel];
            reading->rgb[channel] =
                learnt[cube->colour[sticker]][channel] + (float)(2 * random_normal(random));
        }
    }
}

static bool resolve(void)
{
    const VisionTuning tuning = vision_tuning_default();
    return observations_resolve(&observations, &tuning, &scan, &drift, &error);
}

static CalibratedResult resolve_quickly(void)
{
    return calibrated_colours_resolve(&observations.readings, observations.sources, &calibration,
                                      &scan, &drift, &error);
}

static void hide_last_corner(int size, int facets)
{
    bool hidden[STICKERS_MAX] = {0};
    for (int facet = 0; facet < facets; facet++)
        hidden[orbit_of(size, ORBIT_CORNERS)->sticker[7][facet]] = true;
    observations_forget(&observations, hidden);
}

TEST(a_legal_cube_needs_no_full_model_even_with_a_corner_hidden)
{
    Random random = {.state = 1};
    for (int i = 0; i < 12; i++) {
        const Cube cube = pieces_random_cube(2 + i % 3, &random);
        look_at(&cube, &random);
        hide_last_corner(cube.size, i % 4);
        assert_int_equal(resolve_quickly(), CALIBRATED_SURE);
        assert_memory_equal(scan.cube.colour, cube.colour, (size_t)sticker_count(cube.size));
    }
}

TEST(a_misbuilt_cube_is_refused_and_named)
{
    Random random = {.state = 2};
    for (int i = 0; i < 18; i++)
        for (UserMistake mistake = 0; mistake < USER_SWAPPED_FACES; mistake++) {
            const Cube cube = pieces_random_cube(2 + i % 3, &random);
            MistakenCube mistaken;
            if (!synthetic_make_mistake(&cube, mistake, &random, &mistaken))
                continue;
            look_at(&mistaken.seen, &random);
            // One sticker of the last corner is enough.
            hide_last_corner(cube.size, mistake == USER_TWISTED_CORNER && i >= 9 ? 2 : 0);
            assert_int_equal(resolve_quickly(), CALIBRATED_MISBUILT);
            assert_refused(resolve(), mistaken.words);
            assert_true(scan.confidence < 0.01 && drift < DRIFT_WARNING);
        }
}

TEST(a_twisted_corner_is_named_when_the_learnt_colours_no_longer_fit)
{
    Random random = {.state = 3};
    for (int size = SIZE_SMALLEST; size <= SIZE_LARGEST; size++) {
        const Cube cube = pieces_random_cube(size, &random);
        MistakenCube mistaken;
        assert_true(synthetic_make_mistake(&cube, USER_TWISTED_CORNER, &random, &mistaken));
        look_at(&mistaken.seen, &random);
        for (int i = 0; i < observations.readings.count; i++)
            observations.readings.items[i].rgb[2] = 255 - observations.readings.items[i].rgb[2];
        assert_int_equal(resolve_quickly(), CALIBRATED_UNSURE);
        assert_refused(resolve(), mistaken.words);
    }
}

RUN_TESTS(CASE(a_legal_cube_needs_no_full_model_even_with_a_corner_hidden),
          CASE(a_misbuilt_cube_is_refused_and_named),
          CASE(a_twisted_corner_is_named_when_the_learnt_colours_no_longer_fit))
