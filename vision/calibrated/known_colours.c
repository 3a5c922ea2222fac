// Only the light's level in each frame, and its colour over the whole look, are fitted.
#include "vision/calibrated/known_colours.h"

#include "vision/fit/mistakes/advice.h"
#include "vision/fit/mistakes/search.h"

#include <math.h>

enum { ROUNDS = 3, FREEDOM = 4 }; // the noise has Student's tails, of this many degrees

static const double LEAST_NOISE = 2.5;
static const double MOST_ODDS = 1e-4;
static const double RIVAL_MARGIN = 20;
static const double MOST_MISS = 2.5; // over all readings, in times the noise

typedef struct {
    const Observations *sightings;
    double cast[3], level[READINGS_FRAMES_MAX];
    StickerCosts costs;
    Cube cube;
    double cost, odds;
    struct {
        Layout layout;
        Cube cube;
        double cost;
    } mistaken; // the cheapest rival with a mistake
} Known;

static const float *learnt(const Known *known, const Reading *reading, int colour)
{
    const Observations *sightings = known->sightings;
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

static void count_rival(void *context, const Cube *rival)
{
    Known *known = context;
    known->odds += exp(known->cost - costs_of_cube(&known->costs, rival));
}

// A mistake that changes only stickers that were not seen is left to the look that confirms.
static void count_mistake(MistakeSearch *search, Layout layout, const Cube *cube, double cost)
{
    Known *known = search->context;
    const Readings *readings = &known->sightings->readings;
    const Cube seen = layout_as_seen(cube, layout);
    bool shows = false;
    for (int i = 0; i < readings->count; i++) {
        const int sticker = readings->items[i].sticker;
        shows |= seen.colour[sticker] != known->cube.colour[sticker];
    }
    if (!shows)
        return;
    known->odds += exp(known->cost - cost);
    if (cost < known->mistaken.cost) {
        known->mistaken.layout = layout;
        known->mistaken.cube = *cube;
        known->mistaken.cost = cost;
    }
}

static double noise_of(const Known *known)
{
    return fmax(LEAST_NOISE, known->sightings->optics->noise);
}

static void price_stickers(Known *known)
{
    const Readings *readings = &known->sightings->readings;
    const double noise = noise_of(known);
    for (int frame = 0; frame < readings->frames; frame++)
        known->level[frame] = 1;
    for (int round = 0; round < 2 * ROUNDS; round++)
        refit(known, round % 2 == 0);
    for (const Reading *reading = readings->items; reading < readings->items + readings->count;
         reading++)
        for (int colour = 0; colour < COLOUR_COUNT; colour++)
            known->costs.cost[reading->sticker][colour] +=
                (FREEDOM + 3) / 2.0 *
                log1p(squared_miss(known, reading, colour) / (FREEDOM * noise * noise));
}

static void weigh_cubes(Known *known)
{
    const Layout layout = {.scheme = {{0, 1, 2, 3, 4, 5}}};
    known->cost = assign_cube(&known->costs, layout.scheme, INFINITY, &known->cube);
    assign_rivals(&known->costs, layout.scheme, RIVAL_MARGIN, count_rival, known);
    known->mistaken.cost = INFINITY;
    MistakeSearch search = {&known->costs, known->cost + RIVAL_MARGIN, count_mistake, known, true};
    mistakes_search_assembly(&search, layout);
    mistakes_search_near(&search, layout, &known->cube);
}

// Whether every reading is nearest to its sticker's colour, and they are near enough on the whole.
static bool explains_readings(const Known *known, const Cube *seen, double *drift)
{
    const Readings *readings = &known->sightings->readings;
    double misses = 0;
    double changes = 0;
    double levels = 0;
    bool overruled = false;
    for (const Reading *reading = readings->items; reading < readings->items + readings->count;
         reading++) {
        const int colour = seen->colour[reading->sticker];
        const float *expected = learnt(known, reading, colour);
        overruled |= nearest(known, reading) != colour;
        misses += squared_miss(known, reading, colour);
        changes += pow(rgb_distance(reading->rgb, expected), 2);
        levels += pow(rgb_distance((float[3]){0}, expected), 2);
    }
    *drift = sqrt(changes / fmax(1, levels));
    return !overruled && misses < 3 * readings->count * pow(MOST_MISS * noise_of(known), 2);
}

KnownResult known_colours_resolve(const Observations *sightings, Scan *scan, double *drift,
                                  Error *error)
{
    Known known = {
        .sightings = sightings, .cast = {1, 1, 1}, .costs.size = sightings->readings.size};
    price_stickers(&known);
    weigh_cubes(&known);
    *scan = (Scan){.cube = known.cube, .confidence = 1 / (1 + known.odds)};
    if (known.mistaken.cost >= known.cost)
        return explains_readings(&known, &known.cube, drift) && known.odds < MOST_ODDS
                   ? KNOWN_SURE
                   : KNOWN_UNSURE;
    const Cube seen = layout_as_seen(&known.mistaken.cube, known.mistaken.layout);
    if (!explains_readings(&known, &seen, drift))
        return KNOWN_UNSURE;
    for (int sticker = 0; sticker < sticker_count(seen.size); sticker++)
        scan->doubtful[sticker] = seen.colour[sticker] != known.cube.colour[sticker];
    error_record(error, ERROR_FAILED, "the colours seen make no legal cube");
    scan_name_doubts(scan, error);
    advice_append(known.mistaken.layout, &known.mistaken.cube, true, error);
    return KNOWN_MISBUILT;
}
