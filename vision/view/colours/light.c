// Estimates a picture's light by Bayesian linear regression. Readings follow Student's t, so each
// round weighs them anew. A reading is judged by the leave-one-out estimate, with its uncertainty.
//
// Light multiplies a shade's levels and adds glare. Each round linearises that about the last
// estimate (Gauss-Newton).
#include "vision/view/colours/light.h"

#include <string.h>

static const double SENSOR_NOISE = 0.005; // in tone; unlike the rest, it stays when the light dims

// What the other readings say of the light at a place.
typedef struct {
    double covariance[LIGHT_TERMS][LIGHT_TERMS];
    double mean[LIGHT_TERMS];
    Triple gains; // of each channel, from `mean`
} FaceLight;

// A shade in some light, and the derivatives of its tone.
typedef struct {
    Triple tone;
    Triple by_gain, by_glare;
    Triple by_shade; // by the shade's own tone, which scales its noise
} LitShade;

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

static Triple gains_of(const double terms[LIGHT_TERMS])
{
    return (Triple){{exp(terms[0]), exp(terms[1]), exp(terms[2])}};
}

static FaceLight light_without(const Light *light, int place)
{
    LightEvidence others = light->of_face[sticker_face(light->appearance->size, place)];
    add_evidence(&others, -1, &light->of_place[place]);
    FaceLight face;
    memcpy(face.covariance, others.precision, sizeof face.covariance);
    invert_definite((double *)face.covariance, LIGHT_TERMS);
    multiply((double *)face.covariance, others.shift, LIGHT_TERMS, face.mean);
    face.gains = gains_of(face.mean);
    return face;
}

static LitShade lit_by(const Shade *shade, Triple gains, double glare)
{
    LitShade lit;
    for (int i = 0; i < 3; i++) {
        const double level = gains.at[i] * shade->level.at[i] + TONE_FLOOR * glare;
        const double raised = TONE_FLOOR + (level > 0 ? level : 0);
        lit.tone.at[i] = log(raised);
        lit.by_gain.at[i] = gains.at[i] * shade->level.at[i] / raised;
        lit.by_glare.at[i] = TONE_FLOOR / raised;
        lit.by_shade.at[i] = lit.by_gain.at[i] + gains.at[i] * lit.by_glare.at[i];
    }
    return lit;
}

// Returns how far a change of the light's terms moves a lit shade's tone.
static Triple effect_on(const LitShade *lit, const double terms[LIGHT_TERMS])
{
    Triple effect;
    for (int i = 0; i < 3; i++)
        effect.at[i] = lit->by_gain.at[i] * terms[i] + lit->by_glare.at[i] * terms[LIGHT_GLARE];
    return effect;
}

static Matrix3 noise_of(const Light *light, const Shade *shade, const LitShade *lit)
{
    Matrix3 noise = matrix_of_noise(SENSOR_NOISE, 0);
    const Matrix3 scaled = matrix_scaled_by(&shade->scatter, lit->by_shade);
    matrix_add(&noise, light->noise, &scaled);
    return noise;
}

static ColourMatch match_in(const Light *light, const FaceLight *face, const Shade *shade,
                            Triple tone)
{
    const LitShade lit = lit_by(shade, face->gains, face->mean[LIGHT_GLARE]);
    const Triple with_glare = effect_on(&lit, face->covariance[LIGHT_GLARE]);
    Matrix3 scatter = noise_of(light, shade, &lit);
    for (int i = 0; i < 3; i++) {
        const Triple with_gain = effect_on(&lit, face->covariance[i]);
        for (int j = 0; j < 3; j++)
            scatter.at[i][j] +=
                lit.by_gain.at[i] * with_gain.at[j] + lit.by_glare.at[i] * with_glare.at[j];
    }
    return colour_match(tone, lit.tone, scatter);
}

static int match_all_in(const Light *light, const FaceLight *face, int place, Triple tone,
                        ColourMatch *matches)
{
    int best = 0;
    for (int colour = 0; colour < COLOUR_COUNT; colour++) {
        matches[colour] = match_in(light, face, &light->appearance->shades[place][colour], tone);
        best = matches[colour].likelihood > matches[best].likelihood ? colour : best;
    }
    return best;
}

ColourMatch light_match(const Light *light, int place, int colour)
{
    const FaceLight face = light_without(light, place);
    return match_in(light, &face, &light->appearance->shades[place][colour], light->tones[place]);
}

int light_match_tone(const Light *light, int place, Triple tone, ColourMatch matches[COLOUR_COUNT])
{
    const FaceLight face = light_without(light, place);
    return match_all_in(light, &face, place, tone, matches);
}

int light_match_all(const Light *light, int place, ColourMatch matches[COLOUR_COUNT])
{
    return light_match_tone(light, place, light->tones[place], matches);
}

// Adds what a reading says of its face's light if it has this shade, which has this probability.
static void add_reading(const Light *light, const FaceLight *face, const Shade *shade,
                        const ColourMatch *match, double probability, LightEvidence *evidence)
{
    const LitShade lit = lit_by(shade, face->gains, face->mean[LIGHT_GLARE]);
    Matrix3 noise = noise_of(light, shade, &lit);
    for (int i = 0; i < 3; i++)
        noise.at[i][i] += match->is_open[i];
    Matrix3 precision;
    matrix_invert(&noise, &precision);
    const double weight = probability * match->weight;
    const Triple change = triple_plus(match->miss, 1, effect_on(&lit, face->mean));
    Triple slopes[LIGHT_TERMS] = {[LIGHT_GLARE] = lit.by_glare};
    for (int i = 0; i < 3; i++)
        slopes[i].at[i] = lit.by_gain.at[i];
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
        const ColourMatch match = match_in(light, &face, &shades[colour], light->tones[place]);
        add_reading(light, &face, &shades[colour], &match, 1, &evidence);
        return evidence;
    }
    ColourMatch matches[COLOUR_COUNT];
    match_all_in(light, &face, place, light->tones[place], matches);
    double total = 0;
    for (int i = 0; i < COLOUR_COUNT; i++)
        total += matches[i].likelihood;
    for (int i = 0; i < COLOUR_COUNT; i++)
        if (matches[i].likelihood > least_probability * total)
            add_reading(light, &face, &shades[i], &matches[i], matches[i].likelihood / total,
                        &evidence);
    return evidence;
}

void light_update(Light *light, const uint8_t colours[STICKERS_MAX])
{
    for (int place = 0; place < sticker_count(light->appearance->size); place++)
        if (colours[place] != VIEW_HIDDEN)
            light->of_place[place] = evidence_of(light, place, colours[place]);
    combine(light, colours);
}

Triple light_transfer(const Light *light, int place, int colour, const ColourMatch *match,
                      const double *terms)
{
    const Appearance *appearance = light->appearance;
    const Shade *shade = &appearance->shades[place][colour];
    const int first = appearance->first_term[sticker_face(appearance->size, place)];
    const LitShade own =
        lit_by(shade, gains_of(&light->terms[first]), light->terms[first + LIGHT_GLARE]);
    LitShade other = lit_by(shade, gains_of(&terms[first]), terms[first + LIGHT_GLARE]);
    for (int i = 0; i < 3; i++)
        other.tone.at[i] += match->miss.at[i] * other.by_shade.at[i] / own.by_shade.at[i];
    return other.tone;
}
