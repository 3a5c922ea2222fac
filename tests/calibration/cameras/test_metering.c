// The exposure loop, on a model of how cameras turn light into levels. The model's steps are those
// of the Raspberry Pi's image pipeline; its numbers are drawn from about the range of the tuning
// files of the five Raspberry Pi cameras.
#include "calibration/cameras/exposure/metering.h"
#include "tests/support/support.h"

#include <math.h>
#include <stdlib.h>

enum { SIDE = 24, PIXELS = SIDE * SIDE, COLOURS = 6, SWEEP = 400 };

typedef enum {
    KIND_PI,
    KIND_USB, // white balance by temperature alone, and a gain whose scale is not true
    KIND_PLAIN_USB, // no white balance and no gain
    KIND_LINEAR, // as the twin's: no matrix, no curve and no boost
} Kind;

// In linear sRGB, with white first.
static const double STICKERS[COLOURS][3] = {{0.80, 0.80, 0.80}, {0.78, 0.68, 0.04},
                                            {0.55, 0.03, 0.03}, {0.85, 0.20, 0.02},
                                            {0.02, 0.40, 0.10}, {0.02, 0.10, 0.52}};

typedef struct {
    Kind kind;
    Random random;
    int size; // of the cube
    int face[16];
    double background; // how much light it gives, as a sticker's channel does
    double light; // what white gives in the sensor's green in 1 ms
    double warmth; // 0 is 7500 K, and 1 is 2300 K
    double red_sensitivity, matrix_strength, most_gain;
    RigCamera settings, applied;
    int trials;
} MeteredScene;

// Each row sums to 1, and warm light needs the stronger matrix.
static void fill_matrix(const MeteredScene *scene, double warmth, double matrix[3][3])
{
    const double taken[3][3] = {{0, 0.9 - 0.3 * warmth, 0.3 + 0.3 * warmth},
                                {0.6 + 0.25 * warmth, 0, 0.9},
                                {0.25, 0.5 + 0.75 * warmth, 0}};
    for (int row = 0; row < 3; row++) {
        double sum = 0;
        for (int column = 0; column < 3; column++)
            sum += matrix[row][column] = -scene->matrix_strength * taken[row][column];
        matrix[row][row] = 1 - sum;
    }
}

// What the sensor's channels see of white, over its green.
static void fill_cast(const MeteredScene *scene, double warmth, double cast[3])
{
    cast[0] = scene->red_sensitivity * exp(0.85 * (warmth - 1));
    cast[1] = 1;
    cast[2] = 0.8 * exp(-1.05 * warmth);
}

// The sensor sees the colour that the matrix for this light turns back into the sticker's.
static void sense(const MeteredScene *scene, const double sticker[3], double raw[3])
{
    double matrix[3][3];
    fill_matrix(scene, scene->warmth, matrix);
    memcpy(raw, sticker, 3 * sizeof *raw);
    for (int i = 0; i < 60; i++) {
        const int row = i % 3;
        raw[row] = (sticker[row] - matrix[row][(row + 1) % 3] * raw[(row + 1) % 3] -
                    matrix[row][(row + 2) % 3] * raw[(row + 2) % 3]) /
                   matrix[row][row];
    }
    double cast[3];
    fill_cast(scene, scene->warmth, cast);
    for (int channel = 0; channel < 3; channel++)
        raw[channel] *= cast[channel] / STICKERS[0][1];
}

// Gives the colour gains in effect, and returns the warmth that the camera then takes the light
// for.
static double fill_gains(const MeteredScene *scene, double gains[3])
{
    gains[0] = scene->applied.red_gain / 100.0;
    gains[1] = 1;
    gains[2] = scene->applied.blue_gain / 100.0;
    double cast[3];
    fill_cast(scene, 0, cast);
    double warmth = fmax(0, fmin(1, log(gains[2] * cast[2] / (gains[0] * cast[0])) / 1.9));
    if (scene->kind == KIND_USB || scene->kind == KIND_PLAIN_USB) {
        warmth = scene->kind == KIND_USB ? warmth : scene->warmth;
        fill_cast(scene, warmth, cast);
        gains[0] = 1 / cast[0];
        gains[1] = 1.1; // a tint that no temperature takes away
        gains[2] = 1 / cast[2];
    }
    const double least = scene->kind == KIND_PI ? fmax(0.1, fmin(1, fmin(gains[0], gains[2]))) : 1;
    for (int channel = 0; channel < 3; channel++)
        gains[channel] /= least;
    return warmth;
}

// Steep in the dark and flat near white, more so than sRGB's.
static double tone_curve(double value)
{
    return 4.6 * value / (1 + 3.6 * value);
}

static int compare(const void *one, const void *other)
{
    return (*(const double *)one > *(const double *)other) -
           (*(const double *)one < *(const double *)other);
}

// The Pi stretches each frame's contrast: it holds the median, and moves the darkest hundredth
// down and the brightest twentieth up, each by a limited amount.
static void stretch(double pixels[PIXELS][3])
{
    double lumas[PIXELS];
    for (int i = 0; i < PIXELS; i++)
        lumas[i] = 0.3 * pixels[i][0] + 0.59 * pixels[i][1] + 0.11 * pixels[i][2];
    qsort(lumas, PIXELS, sizeof *lumas, compare);
    const double middle = fmax(0.024, fmin(0.91, lumas[PIXELS / 2]));
    const double from[] = {0, fmax(0.015, fmin(0.0226, lumas[PIXELS / 100])), middle,
                           fmin(0.95, fmax(0.9195, lumas[PIXELS * 95 / 100])), 1};
    const double to[] = {0, 0.015, middle, 0.95, 1};
    for (int i = 0; i < 3 * PIXELS; i++) {
        double *value = &pixels[i / 3][i % 3];
        int at = 0;
        while (at < 3 && *value > from[at + 1])
            at++;
        *value = to[at] + (to[at + 1] - to[at]) * (*value - from[at]) / (from[at + 1] - from[at]);
    }
}

// What the applied settings make of the light.
typedef struct {
    double light, gains[3], matrix[3][3];
} Pipeline;

static Pipeline pipeline_of(const MeteredScene *scene)
{
    const double gain = fmin(scene->most_gain, scene->applied.gain / 100.0);
    Pipeline pipeline = {.light = scene->light * scene->applied.exposure_ms *
                                  (scene->kind == KIND_USB ? pow(gain, 1.6) : gain)};
    fill_matrix(scene, fill_gains(scene, pipeline.gains), pipeline.matrix);
    return pipeline;
}

static void expose(const MeteredScene *scene, const Pipeline *pipeline, const double sticker[3],
                   double shade, double pixel[3])
{
    const double(*matrix)[3] = pipeline->matrix;
    double balanced[3];
    for (int channel = 0; channel < 3; channel++) {
        const double sensed = shade * pipeline->light * sticker[channel];
        balanced[channel] = fmin(1, pipeline->gains[channel] *
                                        (scene->kind == KIND_LINEAR ? sensed : fmin(1, sensed)));
    }
    for (int row = 0; row < 3; row++)
        pixel[row] = fmax(0, fmin(1, matrix[row][0] * balanced[0] + matrix[row][1] * balanced[1] +
                                         matrix[row][2] * balanced[2]));
}

// The face fills the middle of the picture, and the light falls off to one side.
static bool take_picture(void *context, Picture *picture)
{
    MeteredScene *scene = context;
    double raw[COLOURS + 1][3];
    for (int colour = 0; colour <= COLOURS; colour++)
        sense(scene,
              colour < COLOURS
                  ? STICKERS[colour]
                  : (double[]){scene->background, scene->background, scene->background},
              raw[colour]);
    const double flicker = 1 + 0.015 * random_normal(&scene->random);
    const Pipeline pipeline = pipeline_of(scene);
    double pixels[PIXELS][3];
    for (int i = 0; i < PIXELS; i++) {
        const int x = i % SIDE - 4;
        const int y = i / SIDE - 4;
        const bool is_cube = x >= 0 && x < 16 && y >= 0 && y < 16;
        const int colour =
            is_cube ? scene->face[y * scene->size / 16 * 4 + x * scene->size / 16] : COLOURS;
        expose(scene, &pipeline, raw[colour], flicker * (1 - 0.01 * x), pixels[i]);
    }
    if (scene->kind == KIND_PI)
        stretch(pixels);
    assert_ok(picture_create(picture, SIDE, SIDE, &error));
    for (int i = 0; i < 3 * PIXELS; i++) {
        const double value = pixels[i / 3][i % 3];
        const double level = 255 * (scene->kind == KIND_LINEAR ? value : tone_curve(value));
        picture_at(picture, i / 3 % SIDE, i / 3 / SIDE)[i % 3] =
            (uint8_t)fmax(0, fmin(255, level + random_between(&scene->random, -1, 2)));
    }
    return true;
}

static bool apply(void *context)
{
    MeteredScene *scene = context;
    scene->applied = scene->settings;
    scene->trials++;
    return true;
}

static bool shuffle(void *context)
{
    MeteredScene *scene = context;
    for (int i = 0; i < 16; i++)
        scene->face[i] = random_below(&scene->random, COLOURS);
    return true;
}

// From a light that needs all of the gain to one that needs an exposure of about 2 ms.
static MeteredScene random_scene(Kind kind, uint64_t seed)
{
    MeteredScene scene = {
        .kind = kind, .random.state = seed, .background = 0.05, .settings.fps = 30};
    Random *random = &scene.random;
    scene.size = seed % 2 ? 4 : 3;
    scene.warmth = random_between(random, 0, 1);
    scene.red_sensitivity = random_between(random, 0.55, 1.25);
    scene.matrix_strength = kind == KIND_LINEAR ? 0 : random_between(random, 0.5, 1.05);
    scene.most_gain = kind == KIND_USB         ? 4
                      : kind == KIND_PLAIN_USB ? 1
                                               : random_between(random, 10, 16);
    const double longest = kind == KIND_PLAIN_USB ? 25 : 150;
    scene.light =
        (kind == KIND_LINEAR ? 0.8 : 0.45) / exp(random_between(random, log(2.5), log(longest)));
    shuffle(&scene);
    return scene;
}

static Metered run(MeteredScene *scene)
{
    const Meter meter = {apply,
                         take_picture,
                         shuffle,
                         scene,
                         scene->kind == KIND_USB         ? BALANCE_TEMPERATURE
                         : scene->kind == KIND_PLAIN_USB ? BALANCE_NONE
                                                         : BALANCE_GAINS,
                         scene->most_gain,
                         50};
    Metered metered;
    assert_true(metering_run(&meter, &scene->settings, &metered));
    assert_memory_equal(&scene->settings, &scene->applied, sizeof scene->settings);
    return metered;
}

// Of a face with all six colours.
static void find_top_levels(MeteredScene *scene, int *dimmest, int *brightest)
{
    scene->size = 4;
    for (int i = 0; i < 16; i++)
        scene->face[i] = i % COLOURS;
    Picture picture;
    take_picture(scene, &picture);
    *dimmest = 255;
    *brightest = 0;
    for (int channel = 0; channel < 3; channel++) {
        int top = 0;
        for (int i = 0; i < 16 * 16; i++) {
            const int level = picture_at(&picture, 4 + i % 16, 4 + i / 16)[channel];
            top = level > top ? level : top;
        }
        *dimmest = top < *dimmest ? top : *dimmest;
        *brightest = top > *brightest ? top : *brightest;
    }
    picture_release(&picture);
}

// In every light, nothing clips and each channel reaches `least_level`.
static void sweep(Kind kind, int least_level)
{
    int failures = 0;
    int trials = 0;
    for (uint64_t seed = 1; seed <= SWEEP; seed++) {
        MeteredScene scene = random_scene(kind, seed);
        const Metered metered = run(&scene);
        int dimmest = 0;
        int brightest = 0;
        find_top_levels(&scene, &dimmest, &brightest);
        trials += scene.trials;
        if (metered.is_settled && dimmest >= least_level && brightest < 250)
            continue;
        failures++;
        print_message("seed %d, warmth %.2f: levels %d to %d after %d trials, at %d ms and gains "
                      "%d, %d, %d\n",
                      (int)seed, scene.warmth, dimmest, brightest, scene.trials,
                      scene.settings.exposure_ms, scene.settings.gain, scene.settings.red_gain,
                      scene.settings.blue_gain);
    }
    print_message("%d of %d lights failed, with %.1f trials each\n", failures, SWEEP,
                  (double)trials / SWEEP);
    assert_int_equal(failures, 0);
}

TEST(a_pi_camera_settles_in_every_light)
{
    sweep(KIND_PI, 175);
}

TEST(a_usb_camera_settles_by_colour_temperature)
{
    sweep(KIND_USB, 160);
}

// Its exposure can only be 10, 20 or 30 ms, so it may get half of the light.
TEST(a_camera_with_only_an_exposure_settles_below_the_target)
{
    sweep(KIND_PLAIN_USB, 128);
}

TEST(a_linear_camera_settles_too)
{
    sweep(KIND_LINEAR, 160);
}

TEST(a_first_face_of_one_colour_misleads_nothing)
{
    for (int colour = 0; colour < COLOURS; colour++)
        for (uint64_t seed = 1; seed <= 20; seed++) {
            MeteredScene scene = random_scene(KIND_PI, seed);
            for (int i = 0; i < 16; i++)
                scene.face[i] = colour;
            assert_true(run(&scene).is_settled);
            int dimmest = 0;
            int brightest = 0;
            find_top_levels(&scene, &dimmest, &brightest);
            assert_in_range(dimmest, 175, 249);
            assert_in_range(brightest, 175, 249);
        }
}

TEST(a_background_far_brighter_than_the_cube_misleads_nothing)
{
    static const double backgrounds[] = {2, 10, 60};
    for (uint64_t seed = 1; seed <= 60; seed++) {
        MeteredScene scene = random_scene(seed % 4 < 2 ? KIND_PI : KIND_LINEAR, seed);
        scene.background = backgrounds[seed % COUNT_OF(backgrounds)];
        const Metered metered = run(&scene);
        const MaskBounds box = cube_mask_bounds(&metered.mask, &(Picture){SIDE, SIDE, 0, NULL});
        assert_true(box.left >= 4 && box.top >= 4 && box.right <= 20 && box.bottom <= 20);
        int dimmest = 0;
        int brightest = 0;
        find_top_levels(&scene, &dimmest, &brightest);
        assert_in_range(dimmest, 160, 249);
        assert_in_range(brightest, 160, 249);
    }
}

TEST(a_light_beyond_the_cameras_range_leaves_it_at_its_limit)
{
    MeteredScene scene = random_scene(KIND_PI, 1);
    scene.light = 1e-5;
    assert_true(run(&scene).level < METERING_TARGET / 2.0);
    assert_int_equal(scene.settings.exposure_ms, 30);
    assert_int_equal(scene.settings.gain, lround(100 * scene.most_gain));
    scene.light = 10;
    assert_true(run(&scene).level >= 254);
    assert_int_equal(scene.settings.exposure_ms, 1);
    assert_int_equal(scene.settings.gain, 100);
}

RUN_TESTS(CASE(a_pi_camera_settles_in_every_light),
          CASE(a_usb_camera_settles_by_colour_temperature),
          CASE(a_camera_with_only_an_exposure_settles_below_the_target),
          CASE(a_linear_camera_settles_too), CASE(a_first_face_of_one_colour_misleads_nothing),
          CASE(a_background_far_brighter_than_the_cube_misleads_nothing),
          CASE(a_light_beyond_the_cameras_range_leaves_it_at_its_limit))
