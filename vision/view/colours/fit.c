// Fits a hierarchical model by expectation-maximisation.
//
// A place's palette is the tones of its six colours. Fifteen examples show a place each colour two
// or three times, and some colour never. So the palettes are taken to come from one Gaussian, whose
// mean and covariance all places teach. A place that is shaded or glaring for the colours that it
// has shown is then expected to be so for the others. Each colour's noise is shared likewise.
#include "vision/view/colours/fit.h"

#include "common/base/memory.h"
#include "vision/view/colours/light.h"

#include <string.h>

enum { ROUNDS = 4, PALETTE = 3 * COLOUR_COUNT };

// Standard deviations of a change in the light: in the log of its level, in the log of each
// channel's gain, and in its glare. `tone` is of each channel's tone on its own.
typedef struct {
    double level, cast, glare, tone;
} Spread;

// What is expected before any example, and how many observations that counts for.
static const Spread PLACE_PRIOR = {.level = 0.25, .cast = 0.06, .glare = 0.4};
static const Spread SHADE_PRIOR = {.level = 0.04, .glare = 0.05, .tone = 0.02};
static const Spread NOISE_PRIOR = {.level = 0.06, .glare = 0.1, .tone = 0.017};
static const double PRIOR_PLACES = 10;
static const double PRIOR_READINGS = 6;
// These are added to what the examples show, since later pictures vary more than a calibration's.
static const Spread PICTURE_FLOOR = {.level = 0.3, .cast = 0.2, .glare = 0.18};
static const Spread FACE_FLOOR = {.level = 0.1, .cast = 0.02, .glare = 0.1};
static const Spread NOISE_FLOOR = {.level = 0.02, .glare = 0.03, .tone = 0.007};
static const double CLIPPED_DOUBT = 0.04; // of a tone that the examples only bound from below
static const double FIXED_SHARE = 0.8; // of the examples, in which fixed centres are as usual

typedef struct {
    uint8_t colours[STICKERS_MAX]; // hidden where the view sees nothing
    Light light;
    Triple tones[STICKERS_MAX]; // as they would be in the usual light
    double weights[STICKERS_MAX];
} FitExample;

typedef struct {
    Appearance *appearance;
    const bool *sees;
    FitExample *examples;
    int count;
    Triple usual[COLOUR_COUNT]; // the mean palette
    double palette_covariance[PALETTE][PALETTE];
    Matrix3 noise[COLOUR_COUNT];
    double place_noise[STICKERS_MAX]; // a factor on `noise`
} Fit;

// What the places teach of the shared parameters in one round.
typedef struct {
    Matrix3 noise_precision[COLOUR_COUNT];
    double palette_precision[PALETTE][PALETTE];
    double places, offsets[PALETTE], products[PALETTE][PALETTE];
    double readings[COLOUR_COUNT];
    Matrix3 misses[COLOUR_COUNT];
} Round;

// Returns how far glare of TONE_FLOOR levels raises a tone. The log of the gain raises it by the
// rest of 1.
static Triple glare_of(Triple tone)
{
    Triple glare;
    for (int i = 0; i < 3; i++)
        glare.at[i] = fmin(1, TONE_FLOOR * exp(-tone.at[i]));
    return glare;
}

// Returns the covariance of two tones under one change of light.
static Matrix3 covariance_under(Spread spread, Triple one, Triple other)
{
    const Triple first = glare_of(one);
    const Triple second = glare_of(other);
    Matrix3 covariance;
    for (int i = 0; i < 3; i++)
        for (int j = 0; j < 3; j++)
            covariance.at[i][j] =
                (spread.level * spread.level + (i == j) * spread.cast * spread.cast) *
                    (1 - first.at[i]) * (1 - second.at[j]) +
                spread.glare * spread.glare * first.at[i] * second.at[j] +
                (i == j) * spread.tone * spread.tone;
    return covariance;
}

// Returns the covariance of two terms of the light.
static double term_covariance(Spread spread, int one, int other)
{
    if (one == LIGHT_GLARE || other == LIGHT_GLARE)
        return (one == other) * spread.glare * spread.glare;
    return spread.level * spread.level + (one == other) * spread.cast * spread.cast;
}

static void add_block(double matrix[PALETTE][PALETTE], int row, int column, double scale,
                      const Matrix3 *block)
{
    for (int i = 0; i < 3; i++)
        for (int j = 0; j < 3; j++)
            matrix[3 * row + i][3 * column + j] += scale * block->at[i][j];
}

// Sets the shared parameters from their priors and from what the round has gathered.
static void update_shared(Fit *fit, const Round *round)
{
    const double places = PRIOR_PLACES + round->places;
    for (int i = 0; i < PALETTE; i++) {
        fit->usual[i / 3].at[i % 3] += round->offsets[i] / fmax(1, round->places);
        for (int j = 0; j < PALETTE; j++)
            fit->palette_covariance[i][j] = round->products[i][j] / places;
    }
    for (int colour = 0; colour < COLOUR_COUNT; colour++) {
        const Triple usual = fit->usual[colour];
        for (int other = 0; other < COLOUR_COUNT; other++) {
            const Matrix3 shared = covariance_under(PLACE_PRIOR, usual, fit->usual[other]);
            add_block(fit->palette_covariance, colour, other, PRIOR_PLACES / places, &shared);
        }
        const Matrix3 own = covariance_under(SHADE_PRIOR, usual, usual);
        add_block(fit->palette_covariance, colour, colour, PRIOR_PLACES / places, &own);
        const Matrix3 prior = covariance_under(NOISE_PRIOR, usual, usual);
        const double readings = PRIOR_READINGS + round->readings[colour];
        fit->noise[colour] = (Matrix3){0};
        matrix_add(&fit->noise[colour], PRIOR_READINGS / readings, &prior);
        matrix_add(&fit->noise[colour], 1 / readings, &round->misses[colour]);
    }
}

// Gives a place's palette less the usual one, and the covariance of that estimate.
static void estimate_palette(const Fit *fit, const Round *round, int place, double offsets[PALETTE],
                             double covariance[PALETTE][PALETTE])
{
    double weights[COLOUR_COUNT] = {0};
    Triple sums[COLOUR_COUNT] = {0};
    for (const FitExample *example = fit->examples; example < fit->examples + fit->count;
         example++) {
        const int colour = example->colours[place];
        if (colour == VIEW_HIDDEN)
            continue;
        const double weight = example->weights[place] / fit->place_noise[place];
        weights[colour] += weight;
        sums[colour] = triple_plus(sums[colour], weight,
                                   triple_plus(example->tones[place], -1, fit->usual[colour]));
    }
    memcpy(covariance, round->palette_precision, sizeof round->palette_precision);
    for (int colour = 0; colour < COLOUR_COUNT; colour++) {
        add_block(covariance, colour, colour, weights[colour], &round->noise_precision[colour]);
        sums[colour] = matrix_times(&round->noise_precision[colour], sums[colour]);
    }
    invert_definite((double *)covariance, PALETTE);
    for (int i = 0; i < PALETTE; i++) {
        offsets[i] = 0;
        for (int j = 0; j < PALETTE; j++)
            offsets[i] += covariance[i][j] * sums[j / 3].at[j % 3];
    }
}

// Adds a place's misses to the round, and sets how noisy the place is. The shades' scatter must be
// the uncertainty of their tones alone.
static void measure_noise(Fit *fit, Round *round, int place)
{
    double squares = 3 * PRIOR_READINGS;
    double readings = PRIOR_READINGS;
    for (const FitExample *example = fit->examples; example < fit->examples + fit->count;
         example++) {
        const int colour = example->colours[place];
        if (colour == VIEW_HIDDEN)
            continue;
        const Shade *shade = &fit->appearance->shades[place][colour];
        const double weight = example->weights[place];
        Matrix3 miss = matrix_outer(triple_plus(example->tones[place], -1, shade->tone));
        matrix_add(&miss, 1, &shade->scatter);
        matrix_add(&round->misses[colour], weight / fit->place_noise[place], &miss);
        round->readings[colour] += weight;
        for (int i = 0; i < 3; i++)
            for (int j = 0; j < 3; j++)
                squares += weight * round->noise_precision[colour].at[i][j] * miss.at[i][j];
        readings += weight;
    }
    fit->place_noise[place] = squares / (3 * readings);
}

static void update_place(Fit *fit, Round *round, int place)
{
    double offsets[PALETTE];
    double covariance[PALETTE][PALETTE];
    estimate_palette(fit, round, place, offsets, covariance);
    Shade *shades = fit->appearance->shades[place];
    round->places++;
    for (int i = 0; i < PALETTE; i++) {
        shades[i / 3].tone.at[i % 3] = fit->usual[i / 3].at[i % 3] + offsets[i];
        memcpy(shades[i / 3].scatter.at[i % 3], &covariance[i][i - i % 3], sizeof(Triple));
        round->offsets[i] += offsets[i];
        for (int j = 0; j < PALETTE; j++)
            round->products[i][j] += offsets[i] * offsets[j] + covariance[i][j];
    }
    measure_noise(fit, round, place);
}

static void update_places(Fit *fit)
{
    const int places = sticker_count(fit->appearance->size);
    Round round = {0};
    memcpy(round.palette_precision, fit->palette_covariance, sizeof round.palette_precision);
    invert_definite((double *)round.palette_precision, PALETTE);
    for (int colour = 0; colour < COLOUR_COUNT; colour++)
        matrix_invert(&fit->noise[colour], &round.noise_precision[colour]);
    for (int place = 0; place < places; place++)
        if (fit->sees[place])
            update_place(fit, &round, place);
    update_shared(fit, &round);
    for (int place = 0; place < places; place++)
        for (int colour = 0; fit->sees[place] && colour < COLOUR_COUNT; colour++) {
            Shade *shade = &fit->appearance->shades[place][colour];
            const Matrix3 least = covariance_under(NOISE_FLOOR, shade->tone, shade->tone);
            matrix_add(&shade->scatter, fit->place_noise[place], &fit->noise[colour]);
            matrix_add(&shade->scatter, 1, &least);
            for (int i = 0; i < 3; i++)
                shade->level.at[i] = exp(shade->tone.at[i]) - TONE_FLOOR;
        }
}

// Sets how the light varies, from the examples' lights about their mean.
static void update_light_precision(Fit *fit, const double *mean)
{
    const int terms = fit->appearance->terms;
    double *matrix = fit->appearance->light_precision;
    for (int i = 0; i < terms; i++)
        for (int j = 0; j < terms; j++) {
            double covariance = term_covariance(PICTURE_FLOOR, i % LIGHT_TERMS, j % LIGHT_TERMS);
            if (i / LIGHT_TERMS == j / LIGHT_TERMS)
                covariance += term_covariance(FACE_FLOOR, i % LIGHT_TERMS, j % LIGHT_TERMS);
            for (int k = 0; k < fit->count; k++) {
                const double *own = fit->examples[k].light.terms;
                covariance += (own[i] - mean[i]) * (own[j] - mean[j]) / fit->count;
            }
            matrix[i * terms + j] = covariance;
        }
    invert_definite(matrix, terms);
}

// Estimates each example's light, and brings its readings to the mean light of all.
static void update_lights(Fit *fit)
{
    const Appearance *appearance = fit->appearance;
    double mean[LIGHT_TERMS_MAX] = {0};
    for (FitExample *example = fit->examples; example < fit->examples + fit->count; example++) {
        light_update(&example->light, example->colours);
        for (int i = 0; i < appearance->terms; i++)
            mean[i] += example->light.terms[i] / fit->count;
    }
    for (FitExample *example = fit->examples; example < fit->examples + fit->count; example++)
        for (int place = 0; place < sticker_count(appearance->size); place++) {
            if (example->colours[place] == VIEW_HIDDEN)
                continue;
            const int colour = example->colours[place];
            const ColourMatch match = light_match(&example->light, place, colour);
            example->tones[place] = light_transfer(&example->light, place, colour, &match, mean);
            example->weights[place] = match.weight;
        }
    update_light_precision(fit, mean);
}

// Takes the examples' colours, and starts the usual palette at the mean of their readings. Returns
// whether they show every colour.
static bool take_examples(Fit *fit, const ViewExample *examples)
{
    double counts[COLOUR_COUNT] = {0};
    for (int i = 0; i < fit->count; i++)
        for (int place = 0; place < sticker_count(fit->appearance->size); place++) {
            const uint8_t colour = examples[i].colours[place];
            fit->examples[i].colours[place] = fit->sees[place] ? colour : VIEW_HIDDEN;
            if (fit->examples[i].colours[place] == VIEW_HIDDEN)
                continue;
            const Triple tone = tone_of(examples[i].sample.rgb[place]);
            fit->usual[colour] = triple_plus(fit->usual[colour], 1 / ++counts[colour],
                                             triple_plus(tone, -1, fit->usual[colour]));
        }
    for (int colour = 0; colour < COLOUR_COUNT; colour++)
        if (counts[colour] == 0)
            return false;
    return true;
}

static void note_centres(Appearance *appearance, const ViewExample *examples, int count)
{
    appearance->has_fixed_centres = appearance->size % 2;
    for (Face face = FACE_U; face < FACE_COUNT; face++) {
        int counts[VIEW_HIDDEN + 1] = {0};
        for (int i = 0; i < count; i++)
            counts[examples[i].colours[view_centre(appearance->size, face)]]++;
        int usual = (int)face;
        for (int colour = 0; colour < COLOUR_COUNT; colour++)
            usual = counts[colour] > counts[usual] ? colour : usual;
        appearance->centres[face] = (uint8_t)usual;
        appearance->has_fixed_centres &=
            counts[usual] >= FIXED_SHARE * (count - counts[VIEW_HIDDEN]);
    }
}

static void doubt_clipped_tones(Appearance *appearance)
{
    for (int i = 0; i < STICKERS_MAX * COLOUR_COUNT; i++) {
        Shade *shade = &appearance->shades[i / COLOUR_COUNT][i % COLOUR_COUNT];
        for (int channel = 0; channel < 3; channel++)
            if (shade->tone.at[channel] > TONE_CLIPPED)
                shade->scatter.at[channel][channel] += CLIPPED_DOUBT * CLIPPED_DOUBT;
    }
}

static void run(Fit *fit, const ViewExample *examples)
{
    Appearance *appearance = fit->appearance;
    bool in_view[FACE_COUNT] = {0};
    for (int place = 0; place < sticker_count(appearance->size); place++) {
        in_view[sticker_face(appearance->size, place)] |= fit->sees[place];
        fit->place_noise[place] = 1;
    }
    for (Face face = FACE_U; face < FACE_COUNT; face++) {
        appearance->first_term[face] = appearance->terms;
        appearance->terms += in_view[face] * LIGHT_TERMS;
    }
    // No reading has any weight yet, so this gives every place the priors.
    update_shared(fit, &(Round){0});
    update_places(fit);
    update_light_precision(fit, (double[LIGHT_TERMS_MAX]){0});
    for (int i = 0; i < fit->count; i++)
        light_start(&fit->examples[i].light, appearance, &examples[i].sample,
                    fit->examples[i].colours);
    for (int round = 0; round < ROUNDS; round++) {
        update_lights(fit);
        update_places(fit);
    }
    doubt_clipped_tones(appearance);
}

bool appearance_fit(Appearance *appearance, int size, const bool sees[STICKERS_MAX],
                    const ViewExample *examples, int count, Error *error)
{
    Fit fit = {.appearance = appearance,
               .sees = sees,
               .examples = memory_new((size_t)count + 1, sizeof(FitExample), error),
               .count = count};
    if (!fit.examples)
        return false;
    memset(appearance, 0, sizeof *appearance);
    appearance->size = size;
    note_centres(appearance, examples, count);
    appearance->has_colours = take_examples(&fit, examples);
    if (appearance->has_colours)
        run(&fit, examples);
    free(fit.examples);
    return true;
}
