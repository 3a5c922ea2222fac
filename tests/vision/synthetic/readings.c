// Generates random cubes, photo conditions and readings.
#include "common/puzzle/pieces.h"
#include "tests/vision/synthetic/synthetic.h"

#include <math.h>

SyntheticCube synthetic_cube(int size, Body body, Random *random)
{
    SyntheticCube synthetic = {.cube = pieces_random_cube(size, random), .body = body};
    if (random_below(random, 6) == 0) {
        synthetic.cube = cube_solved(size);
        for (int moves = random_below(random, 4); moves > 0; moves--) {
            const Face face = (Face)random_below(random, FACE_COUNT);
            const Cube before = synthetic.cube;
            for (int sticker = 0; sticker < sticker_count(size); sticker++)
                if (sticker_layer(size, sticker, face) == 1)
                    synthetic.cube
                        .colour[symmetry_move_sticker(symmetry_about(face, 1), size, sticker)] =
                        before.colour[sticker];
        }
    }
    uint8_t scheme[] = {0, 1, 2, 3, 4, 5};
    random_shuffle(random, scheme, COLOUR_COUNT);
    cube_recolour(&synthetic.cube, scheme);
    for (int colour = 0; colour < COLOUR_COUNT; colour++)
        for (int channel = 0; channel < 3; channel++)
            synthetic.rgb[colour][channel] =
                CUBE_STANDARD_RGB[colour][channel] + random_between(random, -15, 15);
    synthetic.sticker_width = body == BODY_STICKERLESS ? random_between(random, 0.95, 0.98)
                                                       : random_between(random, 0.74, 0.88);
    synthetic.corner_radius = random_between(random, 0.04, 0.25);
    synthetic.logo_sticker =
        random_below(random, FACE_COUNT) * size * size + (size - 1) / 2 * (size + 1);
    return synthetic;
}

void synthetic_gain(double exposure, double cast, Random *random, double gain[3])
{
    const double shared = exposure * random_normal(random);
    for (int channel = 0; channel < 3; channel++)
        gain[channel] = exp(shared + cast * random_normal(random));
}

PhotoConditions synthetic_conditions(Random *random)
{
    PhotoConditions conditions = {.side = 120 + random_below(random, 240)};
    conditions.face_width = random_between(random, 0.4, 0.65);
    conditions.roll = random_between(random, -0.5, 0.5);
    conditions.tilt = random_between(random, 0, 0.55);
    conditions.tilt_towards = random_between(random, 0, 2 * M_PI);
    synthetic_gain(0.25, 0.05, random, conditions.gain);
    for (int channel = 0; channel < 3; channel++)
        conditions.gain[channel] *= 0.85;
    conditions.glare = fmax(0, random_between(random, -0.8, 0.8));
    conditions.blur_pixels = random_between(random, 0.5, 1.1);
    conditions.noise_levels = random_between(random, 1, 4);
    return conditions;
}

void synthetic_readings(const SyntheticCube *synthetic, double difficulty, Random *random,
                        Readings *readings)
{
    const int size = readings->size = synthetic->cube.size;
    const int area = size * size;
    readings->frames = FACE_COUNT;
    readings->count = sticker_count(size);
    double lamp[3];
    double gain[3] = {0};
    double slope[2] = {0};
    synthetic_gain(0.4 * difficulty, 0.15 * difficulty, random, lamp);
    const double haze = random_between(random, 0, 0.4 * difficulty);
    const double redness = random_between(random, 0, 0.9 * difficulty); // of orange
    for (int sticker = 0; sticker < readings->count; sticker++) {
        const int place = sticker % area;
        if (place == 0) {
            synthetic_gain(0.1 + 0.25 * difficulty, 0.02 + 0.05 * difficulty, random, gain);
            slope[0] = 0.25 * difficulty * random_normal(random) / size;
            slope[1] = 0.25 * difficulty * random_normal(random) / size;
        }
        const int row = place / size;
        const double shade =
            exp(slope[0] * (place % size - (size - 1) / 2.0) + slope[1] * (row - (size - 1) / 2.0) +
                0.05 * difficulty * random_normal(random));
        const double glare =
            random_between(random, 0, 1) < 0.06 * difficulty ? random_between(random, 0, 180) : 0;
        const int colour = synthetic->cube.colour[sticker];
        Reading *reading = &readings->items[sticker];
        *reading = (Reading){(uint8_t)sticker, (uint8_t)(sticker / area), (uint8_t)place, {0}};
        for (int channel = 0; channel < 3; channel++) {
            double level = synthetic->rgb[colour][channel];
            level += colour == FACE_L ? redness * (synthetic->rgb[FACE_R][channel] - level) : 0;
            level = (0.8 * (level + haze * (200 - level)) * shade + glare) * lamp[channel] *
                    gain[channel];
            reading->rgb[channel] = (float)fmin(
                255, fmax(0, round(level + (1 + 3 * difficulty) * random_normal(random))));
        }
    }
}

Cube synthetic_alike_readings(Random *random, Readings *readings)
{
    SyntheticCube synthetic =
        synthetic_cube(SIZE_SMALLEST + random_below(random, 3), BODY_BLACK, random);
    const double redness = random_between(random, 0.6, 1);
    for (int channel = 0; channel < 3; channel++)
        synthetic.rgb[FACE_L][channel] +=
            redness * (synthetic.rgb[FACE_R][channel] - synthetic.rgb[FACE_L][channel]);
    synthetic_readings(&synthetic, random_between(random, 0, 0.6), random, readings);
    return synthetic.cube;
}

void synthetic_hide_stickers(int count, Random *random, Readings *readings)
{
    for (; count > 0; count--) {
        Reading *hidden = &readings->items[random_below(random, readings->count)];
        *hidden = readings->items[--readings->count];
    }
}
