// Only the light's level in each frame, and its colour over the whole look, are fitted.
#include "vision/calibrated/known_colours.h"

#include "vision/fit/assign.h"

#include <math.h>

enum { ROUNDS = 3, FREEDOM = 4 }; // the noise has Student's tails, of this many degrees

static const double LEAST_NOISE = 2.5;
static const double MOST_ODDS = 1e-4;
static const double RIVAL_MARGIN = 20;
static const double MOST_MISS = 2.5; // over all readings, in times the noise

typedef struct {
    const Sightings *sightings;
    double cast[3], level[READINGS_FRAMES_MAX];
    StickerCosts costs;
    Cube cube;
    double cost, odds;
} Known;

static const float *learnt(const Known *known, const Reading *reading, int colour)
{
    const Sightings *sightings = known->sightings;
    const int area = sightings->rig->kinematics.size * sightings->rig->kinematics.size;
    return sightings->optics->cameras[sightings->camera[reading->frame]]
        .colours[sightings->face[reading->frame] * area + reading->place][colour];
}

static double squared_miss(const Known *known, const Reading *reading, int colour)
{
    double squares = 0;
    for (int channel = 0; channel < 3; channel++) {
        const double expected = fmin(255, learnt(known, reading, colour)[channel] *
                                              known->cast[channel] * known->level[reading->frame]);
        squares += (reading->rgb[channel] - expected) * (reading->rgb[channel] - expected);
    }
    return squares;
}

static int nearest(const Known *known, const Reading *reading)
{
    int best = 0;
    for (int colour = 1; colour < COLOUR_COUNT; colour++)
        best = squared_miss(known, reading, colour) < squared_miss(known, reading, best) ? colour
                                                                                         : best;
    return best;
}

// Least squares, for the cast or for the levels. A little of the old value keeps it in bounds.
static void refit(Known *known, bool of_cast)
{
    const Readings *readings = &known->sightings->readings;
    double products[READINGS_FRAMES_MAX] = {0};
    double squares[READINGS_FRAMES_MAX] = {0};
    for (const Reading *reading = readings->items; reading < readings->items + readings->count;
         reading++) {
        const float *colour = learnt(known, reading, nearest(known, reading));
        for (int channel = 0; channel < 3; channel++) {
            const double expected =
                colour[channel] * known->cast[channel] * known->level[reading->frame];
            const int index = of_cast ? channel : reading->frame;
            products[index] += reading->rgb[channel] < 254 ? reading->rgb[channel] * expected : 0;
            squares[index] += reading->rgb[channel] < 254 ? expected * expected : 0;
        }
    }
    for (int i = 0; i < (of_cast ? 3 : readings->frames); i++)
        (of_cast ? known->cast : known->level)[i] *= (products[i] + 1000) / (squares[i] + 1000);
}

static double cost_of(const Known *known, const Cube *cube)
{
    double cost = 0;
    for (int sticker = 0; sticker < sticker_count(cube->size); sticker++)
        cost += known->costs.cost[sticker][cube->colour[sticker]];
    return cost;
}

static void count_rival(void *context, const Cube *rival)
{
    Known *known = context;
    known->odds += exp(known->cost - cost_of(known, rival));
}

bool known_colours_resolve(const Sightings *sightings, Scan *scan, double *drift)
{
    const Readings *readings = &sightings->readings;
    const Reading *end = readings->items + readings->count;
    const double noise = fmax(LEAST_NOISE, sightings->optics->noise);
    Known known = {.sightings = sightings, .cast = {1, 1, 1}, .costs.size = readings->size};
    for (int frame = 0; frame < readings->frames; frame++)
        known.level[frame] = 1;
    for (int round = 0; round < 2 * ROUNDS; round++)
        refit(&known, round % 2 == 0);
    for (const Reading *reading = readings->items; reading < end; reading++)
        for (int colour = 0; colour < COLOUR_COUNT; colour++)
            known.costs.cost[reading->sticker][colour] +=
                (FREEDOM + 3) / 2.0 *
                log1p(squared_miss(&known, reading, colour) / (FREEDOM * noise * noise));
    const Scheme scheme = {{0, 1, 2, 3, 4, 5}};
    known.cost = assign_cube(&known.costs, scheme, INFINITY, &known.cube);
    assign_rivals(&known.costs, scheme, RIVAL_MARGIN, count_rival, &known);

    double misses = 0;
    double changes = 0;
    double levels = 0;
    bool overruled = false;
    for (const Reading *reading = readings->items; reading < end; reading++) {
        const int colour = known.cube.colour[reading->sticker];
        const float *expected = learnt(&known, reading, colour);
        overruled |= nearest(&known, reading) != colour;
        misses += squared_miss(&known, reading, colour);
        changes += pow(optics_distance(reading->rgb, expected), 2);
        levels += pow(optics_distance((float[3]){0}, expected), 2);
    }
    *drift = sqrt(changes / fmax(1, levels));
    *scan = (Scan){.cube = known.cube, .confidence = 1 / (1 + known.odds)};
    return !overruled && known.odds < MOST_ODDS &&
           misses < 3 * readings->count * pow(MOST_MISS * noise, 2);
}
