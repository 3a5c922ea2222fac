// Estimates a picture's light by Bayesian linear regression. Readings follow Student's t, so each
// round weighs them anew. A reading is judged by the leave-one-out estimate, with its uncertainty.
#include "vision/view/colours/light.h"

#include <string.h>

enum { NOISE_DEGREES = 7 }; // of freedom

// The likelihood of a reading that shows no sticker, such as a finger: 1 reading in 10,000,
// anywhere in the space of tones.
static const double STRAY_LIKELIHOOD = 1e-4 / 2.2;
static const double T_CONSTANT = 0.07; // of Student's t in three dimensions, for NOISE_DEGREES

static const double CLIPPED_MISS = 0.015;

#define DARKEST log(TONE_FLOOR)
#define BRIGHTEST log(TONE_FLOOR + 255)

typedef struct {
    double covariance[LIGHT_TERMS][LIGHT_TERMS];
    double mean[LIGHT_TERMS];
} FaceLight;

static void add_evidence(LightEvidence *sum, double scale, const LightEvidence *evidence)
{
    for (int i = 0; i < LIGHT_TERMS; i++) {
        sum->shift[i] += scale * evidence->shift[i];
        for (int j = 0; j < LIGHT_TERMS; j++)
            sum->precision[i][j] += scale * evidence->precision[i][j];
    }
}

static void multiply(const double *matrix, const double *vector, int rows, double *product)
{
    for (int i = 0; i < rows; i++) {
        product[i] = 0;
        for (int j = 0; j < rows; j++)
            product[i] += matrix[i * rows + j] * vector[j];
    }
}

// Joins the evidence of all places with what the examples say of the light.
static void combine(Light *light, const uint8_t *colours)
{
    const Appearance *appearance = light->appearance;
    const int terms = appearance->terms;
    double matrix[LIGHT_TERMS_MAX * LIGHT_TERMS_MAX];
    double shift[LIGHT_TERMS_MAX] = {0};
    bool is_used[FACE_COUNT] = {0};
    memcpy(matrix, appearance->light_precision, sizeof matrix);
    for (int place = 0; place < sticker_count(appearance->size); place++) {
        if (colours[place] == VIEW_HIDDEN)
            continue;
        const Face face = sticker_face(appearance->size, place);
        const int first = appearance->first_term[face];
        is_used[face] = true;
        for (int i = 0; i < LIGHT_TERMS; i++) {
            shift[first + i] += light->of_place[place].shift[i];
            for (int j = 0; j < LIGHT_TERMS; j++)
                matrix[(first + i) * terms + first + j] += light->of_place[place].precision[i][j];
        }
    }
    invert_definite(matrix, terms);
    multiply(matrix, shift, terms, light->terms);
    for (Face face = FACE_U; face < FACE_COUNT; face++) {
        if (!is_used[face])
            continue;
        const int first = appearance->first_term[face];
        LightEvidence *own = &light->of_face[face];
        for (int i = 0; i < LIGHT_TERMS; i++)
            for (int j = 0; j < LIGHT_TERMS; j++)
                own->precision[i][j] = matrix[(first + i) * terms + first + j];
        invert_definite((double *)own->precision, LIGHT_TERMS);
        multiply((double *)own->precision, &light->terms[first], LIGHT_TERMS, own->shift);
    }
}

void light_start(Light *light, const Appearance *appearance, const ViewSample *sample,
                 const uint8_t colours[STICKERS_MAX])
{
    *light = (Light){.appearance = appearance, .noise = 1};
    for (int place = 0; place < sticker_count(appearance->size); place++)
        if (colours[place] != VIEW_HIDDEN)
            light->tones[place] = tone_of(sample->rgb[place]);
    combine(light, colours);
}

static FaceLight light_without(const Light *light, int place)
{
    LightEvidence others = light->of_face[sticker_face(light->appearance->size, place)];
    add_evidence(&others, -1, &light->of_place[place]);
    FaceLight face;
    memcpy(face.covariance, others.precision, sizeof face.covariance);
    invert_definite((double *)face.covariance, LIGHT_TERMS);
    multiply((double *)face.covariance, others.shift, LIGHT_TERMS, face.mean);
    return face;
}

Triple light_effect(const Shade *shade, const double terms[LIGHT_TERMS])
{
    Triple effect;
    for (int i = 0; i < 3; i++)
        effect.at[i] =
            (1 - shade->glare.at[i]) * terms[i] + shade->glare.at[i] * terms[LIGHT_GLARE];
    return effect;
}

static ColourMatch match_in(const Light *light, const FaceLight *face, int place, int colour)
{
    const Shade *shade = &light->appearance->shades[place][colour];
    const Triple expected = triple_plus(shade->tone, 1, light_effect(shade, face->mean));
    const Triple with_glare = light_effect(shade, face->covariance[LIGHT_GLARE]);
    ColourMatch match;
    Matrix3 scatter;
    for (int i = 0; i < 3; i++) {
        const double clipped = expected.at[i] > BRIGHTEST ? BRIGHTEST
                               : expected.at[i] < DARKEST ? DARKEST
                                                          : expected.at[i];
        match.miss.at[i] = light->tones[place].at[i] - clipped;
        const Triple with_gain = light_effect(shade, face->covariance[i]);
        for (int j = 0; j < 3; j++)
            scatter.at[i][j] = light->noise * shade->scatter.at[i][j] +
                               (1 - shade->glare.at[i]) * with_gain.at[j] +
                               shade->glare.at[i] * with_glare.at[j];
    }
    Matrix3 precision;
    const double determinant = matrix_invert(&scatter, &precision);
    match.squares = matrix_squared_length(&precision, match.miss);
    const double near = NOISE_DEGREES / (NOISE_DEGREES + match.squares);
    _Static_assert(NOISE_DEGREES + 3 == 2 * 5, "the likelihood falls as the fifth power");
    const double likelihood = T_CONSTANT * near * near * near * near * near / sqrt(determinant);
    match.cost = -log(likelihood + STRAY_LIKELIHOOD);
    match.weight =
        near * (NOISE_DEGREES + 3) / NOISE_DEGREES * likelihood / (likelihood + STRAY_LIKELIHOOD);
    return match;
}

static int match_all_in(const Light *light, const FaceLight *face, int place, ColourMatch *matches)
{
    int best = 0;
    for (int colour = 0; colour < COLOUR_COUNT; colour++) {
        matches[colour] = match_in(light, face, place, colour);
        best = matches[colour].cost < matches[best].cost ? colour : best;
    }
    return best;
}

ColourMatch light_match(const Light *light, int place, int colour)
{
    const FaceLight face = light_without(light, place);
    return match_in(light, &face, place, colour);
}

int light_match_all(const Light *light, int place, ColourMatch matches[COLOUR_COUNT])
{
    const FaceLight face = light_without(light, place);
    return match_all_in(light, &face, place, matches);
}

// Adds what a reading says of its face's light if it has this shade, which has this probability.
static void add_reading(const Light *light, const FaceLight *face, const Shade *shade,
                        const ColourMatch *match, double probability, LightEvidence *evidence)
{
    const Triple effect = light_effect(shade, face->mean);
    Matrix3 scatter = shade->scatter;
    for (int i = 0; i < 3; i++) // a channel that clips as expected says nothing
        if (shade->tone.at[i] + effect.at[i] > BRIGHTEST && match->miss.at[i] > -CLIPPED_MISS)
            scatter.at[i][i] += 1;
    Matrix3 precision;
    matrix_invert(&scatter, &precision);
    const double weight = probability * match->weight / light->noise;
    const Triple change = triple_plus(match->miss, 1, effect);
    Triple slopes[LIGHT_TERMS] = {[LIGHT_GLARE] = shade->glare};
    for (int i = 0; i < 3; i++)
        slopes[i].at[i] = 1 - shade->glare.at[i];
    for (int i = 0; i < LIGHT_TERMS; i++) {
        const Triple row = matrix_times(&precision, slopes[i]);
        evidence->shift[i] += weight * triple_dot(row, change);
        for (int j = 0; j < LIGHT_TERMS; j++)
            evidence->precision[i][j] += weight * triple_dot(row, slopes[j]);
    }
}

static LightEvidence evidence_of(const Light *light, int place, int colour)
{
    const double least_probability = 0.01; // that is worth the time
    const Shade *shades = light->appearance->shades[place];
    const FaceLight face = light_without(light, place);
    LightEvidence evidence = {0};
    if (colour != LIGHT_ANY_COLOUR) {
        const ColourMatch match = match_in(light, &face, place, colour);
        add_reading(light, &face, &shades[colour], &match, 1, &evidence);
        return evidence;
    }
    ColourMatch matches[COLOUR_COUNT];
    match_all_in(light, &face, place, matches);
    double likelihoods[COLOUR_COUNT];
    double total = 0;
    for (int i = 0; i < COLOUR_COUNT; i++)
        total += likelihoods[i] = exp(-matches[i].cost);
    for (int i = 0; i < COLOUR_COUNT; i++)
        if (likelihoods[i] > least_probability * total)
            add_reading(light, &face, &shades[i], &matches[i], likelihoods[i] / total, &evidence);
    return evidence;
}

void light_update(Light *light, const uint8_t colours[STICKERS_MAX])
{
    for (int place = 0; place < sticker_count(light->appearance->size); place++)
        if (colours[place] != VIEW_HIDDEN)
            light->of_place[place] = evidence_of(light, place, colours[place]);
    combine(light, colours);
}
