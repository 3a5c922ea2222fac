// Colours a realistic picture.
//
// The camera is linear up to its gamma. So a frame's light, gains and colour matrix go into a small
// palette, and a pixel is only a weighted sum of three of its entries.
#include "twin/camera/realistic/colouring.h"

#include "common/base/clock.h"

// How far each drifts either way, as the logarithm of a factor.
static const double LAMP_DRIFT = 0.5;
static const double DAYLIGHT_DRIFT = 0.5;
static const double SIDE_DRIFT =
    0.8; // of the daylight on one face, and of the wall that it reflects
static const double WINDOW_DRIFT = 0.75;
static const double RED_DRIFT = 0.18;
static const double BLUE_DRIFT = 0.28;

static const FloatRgb WHITE = {{1, 1, 1}};
static const float WINDOW_BRIGHTNESS = 5; // seen directly; a white sticker has 1

// Red, green and blue in steps of the gamma curve. The fourth makes it one vector register.
typedef float Levels __attribute__((vector_size(16)));
typedef int32_t ToneSteps __attribute__((vector_size(16)));

_Static_assert((TONE_STEPS & (TONE_STEPS - 1)) == 0, "steps are clipped with a mask");

// For each material, what one part of a surface's three amounts adds.
typedef struct {
    Levels lamp[MATERIAL_COUNT], daylight[MATERIAL_COUNT], gloss[MATERIAL_COUNT];
    Levels flare; // added to every pixel
} Palette;

// Gives out drifts, which are the same ones in the same order for every frame.
typedef struct {
    Random periods; // the camera's own
    Random *phases; // the cube's own
    double time_s;
} Drifts;

static FloatRgb to_linear(FloatRgb colour)
{
    for (int i = 0; i < 3; i++)
        colour.at[i] = powf(colour.at[i] / 255, 2.2F);
    return colour;
}

static FloatRgb tinted(double warmth)
{
    return (FloatRgb){{(float)exp(warmth), 1, (float)exp(-warmth)}};
}

static FloatRgb random_colour(Random *random)
{
    FloatRgb colour;
    for (int i = 0; i < 3; i++)
        colour.at[i] = (float)random_between(random, 20, 200);
    return to_linear(colour);
}

// Each row of the matrix adds up to 1, so that grey stays grey.
static void choose_response(Colouring *colouring, Random *random)
{
    for (int row = 0; row < 3; row++) {
        colouring->matrix[row][row] = 1;
        for (int step = 1; step < 3; step++) {
            const float leak = (float)random_between(random, -0.05, 0.09);
            colouring->matrix[row][(row + step) % 3] = leak;
            colouring->matrix[row][row] -= leak;
        }
    }
    const double gamma = random_between(random, 1.7, 2.4);
    const double contrast = random_between(random, 0.2, 0.7);
    for (int step = 0; step < TONE_STEPS; step++) {
        const double tone = pow(step / (TONE_STEPS - 1.0), 1 / gamma);
        const double s_curve = tone * tone * (3 - 2 * tone);
        colouring->tones[step] = (uint8_t)lround(255 * (tone + contrast * (s_curve - tone)));
    }
}

void colouring_choose(Colouring *colouring, const SceneColours *colours, Random *random)
{
    FloatRgb *materials = colouring->materials;
    for (int colour = 0; colour < COLOUR_COUNT; colour++)
        materials[MATERIAL_BRIGHT_PART + colour] = colouring->stickers[colour] =
            to_linear(colours->stickers[colour]);
    materials[MATERIAL_BLACK] = to_linear((FloatRgb){{36, 36, 40}});
    materials[MATERIAL_GREY] = to_linear((FloatRgb){{190, 192, 200}});
    materials[MATERIAL_BODY] = to_linear(colours->body);
    materials[MATERIAL_FINGER] = to_linear(colours->finger);
    colouring->lamp = tinted(random_between(random, -0.05, 0.25));
    colouring->daylight = tinted(random_between(random, -0.25, 0));
    choose_response(colouring, random);
    colouring->flare = random_between(random, 0.002, 0.012);
    colouring->seed = random_next(random);
}

// Returns the camera's answer to one part of a material under a light, which has the gains in it.
static Levels respond(const Colouring *colouring, FloatRgb material, FloatRgb light,
                      double strength)
{
    Levels levels = {0};
    for (int row = 0; row < 3; row++) {
        double level = 0;
        for (int i = 0; i < 3; i++)
            level += colouring->matrix[row][i] * material.at[i] * light.at[i];
        // One part can already saturate a pixel. With more, a pixel's sum could overflow.
        levels[row] =
            (float)(TONE_STEPS * fmax(-1, fmin(1, level * strength / SURFACE_FULL_LIGHT)));
    }
    return levels;
}

// Returns the next drift, as a factor. It is a sine with a period of a minute or two. It starts at
// another phase for each cube, as if much time had passed.
static double next_drift(Drifts *drifts, double size)
{
    const double phase = random_between(drifts->phases, 0, 1);
    const double period_s = random_between(&drifts->periods, 40, 120);
    return exp(size * sin(2 * M_PI * (phase + drifts->time_s / period_s)));
}

static FloatRgb times(FloatRgb colour, FloatRgb gains, double factor)
{
    for (int i = 0; i < 3; i++)
        colour.at[i] *= gains.at[i] * (float)factor;
    return colour;
}

static void mix_palette(const Colouring *colouring, const Moment *moment, const Cube *cube,
                        Random *of_load, Palette *palette)
{
    Drifts drifts = {{.state = ~colouring->seed}, of_load, (double)moment->time_ns / NS_PER_SECOND};
    FloatRgb gains = moment->gains;
    gains.at[0] *= (float)next_drift(&drifts, RED_DRIFT);
    gains.at[2] *= (float)next_drift(&drifts, BLUE_DRIFT);
    const FloatRgb lamp = times(colouring->lamp, gains, next_drift(&drifts, LAMP_DRIFT));
    const FloatRgb sky = times(colouring->daylight, gains, next_drift(&drifts, DAYLIGHT_DRIFT));
    double sides[FACE_COUNT];
    for (Face face = FACE_U; face < FACE_COUNT; face++)
        sides[face] = next_drift(&drifts, SIDE_DRIFT);

    *palette =
        (Palette){.flare = respond(colouring, WHITE, sky, colouring->flare * SURFACE_FULL_LIGHT)};
    for (int material = 0; material < MATERIAL_WALL; material++) {
        const bool is_sticker = material < sticker_count(cube->size);
        const FloatRgb colour = is_sticker ? colouring->stickers[cube->colour[material]]
                                : material == MATERIAL_PASSER_BY ? random_colour(of_load)
                                                                 : colouring->materials[material];
        const double side = is_sticker ? sides[material / (cube->size * cube->size)] : 1;
        palette->lamp[material] = respond(colouring, colour, lamp, 1);
        palette->daylight[material] = palette->gloss[material] =
            respond(colouring, colour, sky, side);
    }
    palette->gloss[MATERIAL_LAMP] = respond(colouring, WHITE, lamp, 1);
    for (Face face = FACE_U; face < FACE_COUNT; face++)
        palette->gloss[MATERIAL_WALL + face] = respond(colouring, WHITE, sky, sides[face]);
    for (int window = MATERIAL_WINDOW; window < MATERIAL_COUNT; window++) {
        palette->gloss[window] = respond(colouring, WHITE, sky, next_drift(&drifts, WINDOW_DRIFT));
        palette->daylight[window] = palette->gloss[window] * WINDOW_BRIGHTNESS;
    }
}

static int clamp_below(int value, int end)
{
    return value < 0 ? 0 : value < end ? value : end - 1;
}

// A comparison of vectors gives all ones where it holds, so this clips without a branch.
static ToneSteps clip(Levels levels)
{
    const ToneSteps steps = __builtin_convertvector(levels, ToneSteps);
    return (steps | (steps >= TONE_STEPS)) & (steps > 0) & (TONE_STEPS - 1);
}

void colouring_paint(const Colouring *colouring, const Moment *moment, const Cube *cube,
                     const Surface *surfaces, Picture *picture)
{
    const int width = picture->width;
    const int height = picture->height;
    Random of_load = {.state = colouring->seed + moment->load};
    const int most_nudge = (width < height ? width : height) / 160;
    const int nudge_x = random_below(&of_load, 2 * most_nudge + 1) - most_nudge;
    const int nudge_y = random_below(&of_load, 2 * most_nudge + 1) - most_nudge;
    Palette palette;
    mix_palette(colouring, moment, cube, &of_load, &palette);
    for (int y = 0; y < height; y++) {
        const Surface *row = surfaces + (ptrdiff_t)clamp_below(y + nudge_y, height) * width;
        uint8_t *bytes = picture_at(picture, 0, y);
        for (int x = 0; x < width; x++, bytes += 3) {
            const Surface *surface = &row[clamp_below(x + nudge_x, width)];
            const ToneSteps steps =
                clip(palette.flare + palette.lamp[surface->material] * (float)surface->lamp +
                     palette.daylight[surface->material] * (float)surface->daylight +
                     palette.gloss[surface->reflected] * (float)surface->gloss);
            bytes[0] = colouring->tones[steps[0]];
            bytes[1] = colouring->tones[steps[1]];
            bytes[2] = colouring->tones[steps[2]];
        }
    }
}
