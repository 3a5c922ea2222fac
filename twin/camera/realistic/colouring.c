// Colours a realistic picture.
//
// The camera is linear up to its gamma. So a frame's light, gains and colour matrix go into a small
// palette, and a pixel is only a weighted sum of three of its entries.
#include "twin/camera/realistic/colouring.h"

#include "common/base/clock.h"

// How far each drifts either way, as the logarithm of a factor.
static const double DRIFT_SIZES[DRIFT_COUNT] = {
    [DRIFT_LAMP] = 0.3, [DRIFT_DAYLIGHT] = 0.4, [DRIFT_REFLECTIONS] = 0.5,
    [DRIFT_RED] = 0.12, [DRIFT_BLUE] = 0.18,
};

static const double WINDOW_BRIGHTNESS = 5; // seen directly; a white sticker has 1

// Red, green and blue in steps of the gamma curve. The fourth makes it one vector register.
typedef float Levels __attribute__((vector_size(16)));

// For each material, what one part of a surface's three amounts adds.
typedef struct {
    Levels lamp[MATERIAL_COUNT], daylight[MATERIAL_COUNT], gloss[MATERIAL_COUNT];
} Palette;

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
    for (int step = 0; step < TONE_STEPS; step++)
        colouring->tones[step] = (uint8_t)lround(255 * pow(step / (TONE_STEPS - 1.0), 1 / gamma));
}

void colouring_choose(Colouring *colouring, const SceneColours *colours, Random *random)
{
    FloatRgb *materials = colouring->materials;
    for (int colour = 0; colour < COLOUR_COUNT; colour++)
        materials[MATERIAL_BRIGHT_PART + colour] = colouring->stickers[colour] =
            to_linear(colours->stickers[colour]);
    materials[MATERIAL_BLACK] = to_linear((FloatRgb){{36, 36, 40}});
    materials[MATERIAL_GREY] = to_linear((FloatRgb){{190, 192, 200}});
    materials[MATERIAL_WINDOW] = (FloatRgb){{1, 1, 1}};
    materials[MATERIAL_BODY] = to_linear(colours->body);
    materials[MATERIAL_FINGER] = to_linear(colours->finger);
    colouring->lamp = tinted(random_between(random, -0.05, 0.25));
    colouring->daylight = tinted(random_between(random, -0.25, 0));
    choose_response(colouring, random);
    for (int drift = 0; drift < DRIFT_COUNT; drift++)
        colouring->drift_period_s[drift] = random_between(random, 40, 120);
    colouring->seed = random_next(random);
}

// Returns the camera's answer to a material under a light.
static Levels respond(const Colouring *colouring, FloatRgb material, FloatRgb light, FloatRgb gains,
                      double strength)
{
    Levels levels = {0};
    for (int row = 0; row < 3; row++)
        for (int i = 0; i < 3; i++)
            levels[row] += colouring->matrix[row][i] * material.at[i] * light.at[i] * gains.at[i];
    return levels * (float)(strength * TONE_STEPS / SURFACE_FULL_LIGHT);
}

// Each drift is a sine. It starts at another phase for each cube, as if much time had passed.
static void mix_palette(const Colouring *colouring, const Moment *moment, const Cube *cube,
                        Random *of_load, Palette *palette)
{
    double drifts[DRIFT_COUNT];
    for (int drift = 0; drift < DRIFT_COUNT; drift++) {
        const double turns = random_between(of_load, 0, 1) + (double)moment->time_ns /
                                                                 NS_PER_SECOND /
                                                                 colouring->drift_period_s[drift];
        drifts[drift] = exp(DRIFT_SIZES[drift] * sin(2 * M_PI * turns));
    }
    FloatRgb gains = moment->gains;
    gains.at[0] *= (float)drifts[DRIFT_RED];
    gains.at[2] *= (float)drifts[DRIFT_BLUE];
    for (int material = 0; material < MATERIAL_COUNT; material++) {
        FloatRgb colour = colouring->materials[material];
        if (material < sticker_count(cube->size))
            colour = colouring->stickers[cube->colour[material]];
        if (material == MATERIAL_PASSER_BY)
            colour = random_colour(of_load);
        const double shine = material == MATERIAL_WINDOW ? WINDOW_BRIGHTNESS : 1;
        palette->lamp[material] =
            respond(colouring, colour, colouring->lamp, gains, drifts[DRIFT_LAMP]);
        palette->daylight[material] =
            respond(colouring, colour, colouring->daylight, gains, shine * drifts[DRIFT_DAYLIGHT]);
        palette->gloss[material] =
            respond(colouring, colour, colouring->daylight, gains, drifts[DRIFT_REFLECTIONS]);
    }
}

static int clamp_below(int value, int end)
{
    return value < 0 ? 0 : value < end ? value : end - 1;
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
            const Surface surface = row[clamp_below(x + nudge_x, width)];
            const Levels levels = palette.lamp[surface.material] * (float)surface.lamp +
                                  palette.daylight[surface.material] * (float)surface.daylight +
                                  palette.gloss[surface.reflected] * (float)surface.gloss;
            for (int channel = 0; channel < 3; channel++)
                bytes[channel] = colouring->tones[clamp_below((int)levels[channel], TONE_STEPS)];
        }
    }
}
