// Alternates between the colour model and the legal cube that it likes best, from many starts.
#include "vision/resolve.h"

#include "common/base/memory.h"
#include "common/puzzle/legality.h"
#include "vision/colour/model.h"

#include <math.h>
#include <string.h>

enum { STARTS_MAX = 40, AGREEING_STARTS = 5, ROUNDS_MAX = 12, DOUBTS_NAMED_MAX = 24 };

// A sticker is overruled if it fits another colour better by this much, in natural log odds.
static const double OVERRULED = 3;
static const double CLOSE_MARGIN = 20;

typedef struct {
    ColourModel model;
    StickerCosts costs;
    Scheme scheme;
    Cube cube;
    double cost;
} Fit;

typedef struct {
    Evidence evidence;
    int count;
    Fit fits[STARTS_MAX];
} Fits;

VisionTuning vision_tuning_default(void)
{
    return (VisionTuning){.least_confidence = 0.99, .most_overruled = 4};
}

static void settle(Fit *fit, const Evidence *evidence)
{
    for (int round = 0; round < ROUNDS_MAX; round++) {
        const Cube before = fit->cube;
        if (round > 0)
            model_fit(&fit->model, evidence, &fit->cube);
        model_costs(&fit->model, evidence, &fit->costs);
        if (round < 3)
            fit->scheme = assign_scheme(&fit->costs);
        fit->cost = assign_cube(&fit->costs, fit->scheme, &fit->cube) +
                    model_light_cost(&fit->model, evidence);
        if (round >= 3 && memcmp(before.colour, fit->cube.colour, sizeof before.colour) == 0)
            break;
    }
}

static const Fit *find_best(Fits *fits)
{
    Random random = {.state = 1}; // the same readings always give the same answer
    const Fit *best = fits->fits;
    for (int agreeing = 0; fits->count < STARTS_MAX && agreeing < AGREEING_STARTS;) {
        Fit *fit = &fits->fits[fits->count++];
        model_guess(&fit->model, &fits->evidence, &random);
        settle(fit, &fits->evidence);
        best = fit->cost < best->cost ? fit : best;
        agreeing = 0;
        for (int i = 0; i < fits->count; i++)
            agreeing += cube_is_alike(&fits->fits[i].cube, &best->cube);
    }
    return best;
}

// Another start may have found another cube, with colours of its own, that is nearly as likely.
static void lower_by_rival(const Fit *best, const Fit *rival, double *margins)
{
    const int count = sticker_count(best->cube.size);
    int shared[COLOUR_COUNT][COLOUR_COUNT] = {0};
    for (int sticker = 0; sticker < count; sticker++)
        shared[best->cube.colour[sticker]][rival->cube.colour[sticker]]++;
    for (int sticker = 0; sticker < count; sticker++)
        if (2 * COLOUR_COUNT * shared[best->cube.colour[sticker]][rival->cube.colour[sticker]] <=
            count)
            margins[sticker] = fmin(margins[sticker], rival->cost - best->cost);
}

typedef struct {
    const Evidence *evidence;
    const Fit *best;
    double best_cost; // after as much more fitting as a rival gets
    double *margins;
} Contest;

static double cost_when_fitted_to(const Contest *contest, const Cube *cube)
{
    ColourModel model = contest->best->model;
    StickerCosts costs;
    model_fit(&model, contest->evidence, cube);
    model_costs(&model, contest->evidence, &costs);
    double cost = model_light_cost(&model, contest->evidence);
    for (int sticker = 0; sticker < sticker_count(cube->size); sticker++)
        cost += costs.cost[sticker][cube->colour[sticker]];
    return cost;
}

// The model was fitted to the best cube and so favours it. A close rival gets a fit of its own.
static void lower_by_near_rival(void *context, const Cube *rival, double margin)
{
    const Contest *contest = context;
    if (margin < CLOSE_MARGIN)
        margin = fmin(margin, cost_when_fitted_to(contest, rival) - contest->best_cost);
    for (int sticker = 0; sticker < sticker_count(rival->size); sticker++)
        if (rival->colour[sticker] != contest->best->cube.colour[sticker])
            contest->margins[sticker] = fmin(contest->margins[sticker], margin);
}

static bool is_overruled(const Fit *fit, int sticker)
{
    const double *costs = fit->costs.cost[sticker];
    for (int colour = 0; colour < COLOUR_COUNT; colour++)
        if (costs[colour] + OVERRULED < costs[fit->cube.colour[sticker]])
            return true;
    return false;
}

// Of the 24 namings that keep the cube's scheme the usual one, the nearest in hue.
static Cube with_usual_names(const Fit *fit, const Evidence *evidence)
{
    Cube named = fit->cube;
    double least = INFINITY;
    for (int rotation = 0; rotation < ROTATION_COUNT; rotation++) {
        uint8_t names[COLOUR_COUNT] = {0};
        double unlikeness = 0;
        for (Face face = FACE_U; face < FACE_COUNT; face++) {
            const int colour = fit->scheme.colour[face];
            names[colour] = (uint8_t)symmetry_move_face((Symmetry)rotation, face);
            double ratio[3];
            for (int channel = 0; channel < 3; channel++)
                ratio[channel] =
                    log((exp(fit->model.colour[colour].at[channel]) + evidence->floor) /
                        (CUBE_USUAL_RGB[names[colour]][channel] + 25));
            for (int channel = 0; channel < 3; channel++)
                unlikeness += pow(ratio[channel] - ratio[(channel + 1) % 3], 2);
        }
        if (unlikeness < least) {
            least = unlikeness;
            named = fit->cube;
            cube_recolour(&named, names);
        }
    }
    return named;
}

static bool name_doubts(const bool *doubtful, int size, Error *error)
{
    int count = 0;
    for (int sticker = 0; sticker < sticker_count(size); sticker++)
        if (doubtful[sticker] && count++ < DOUBTS_NAMED_MAX)
            error_append(error, " %s", sticker_name(size, sticker).text);
    if (count > DOUBTS_NAMED_MAX)
        error_append(error, " and %d more", count - DOUBTS_NAMED_MAX);
    error_append(error, ". Check the light, that each face is upright and in its place, and that "
                        "no piece is twisted");
    return false;
}

static bool judge(const Fits *fits, const Fit *best, const VisionTuning *tuning, Scan *scan,
                  Error *error)
{
    const int size = best->cube.size;
    double margins[STICKERS_MAX];
    for (int sticker = 0; sticker < STICKERS_MAX; sticker++)
        margins[sticker] = INFINITY;
    Contest contest = {&fits->evidence, best, 0, margins};
    contest.best_cost = cost_when_fitted_to(&contest, &best->cube);
    assign_rivals(&best->costs, best->scheme, &best->cube, lower_by_near_rival, &contest);
    for (int i = 0; i < fits->count; i++)
        lower_by_rival(best, &fits->fits[i], margins);
    *scan = (Scan){with_usual_names(best, &fits->evidence), 1};
    bool doubtful[STICKERS_MAX] = {0};
    int overruled = 0;
    for (int sticker = 0; sticker < sticker_count(size); sticker++) {
        const double confidence = 1 / (1 + exp(-margins[sticker]));
        scan->confidence = fmin(scan->confidence, confidence);
        overruled += is_overruled(best, sticker);
        doubtful[sticker] = confidence < tuning->least_confidence || is_overruled(best, sticker);
    }
    if (overruled > tuning->most_overruled)
        error_record(error, ERROR_FAILED,
                     "the colours seen make no legal cube; stickers in doubt:");
    else if (scan->confidence < tuning->least_confidence)
        error_record(
            error, ERROR_FAILED,
            "the scan is too unsure (confidence %.3f); stickers in doubt:", scan->confidence);
    else
        return true;
    return name_doubts(doubtful, size, error);
}

bool resolve_cube(const Readings *readings, const VisionTuning *tuning, Scan *scan, Error *error)
{
    Fits *fits = memory_new(1, sizeof *fits, error);
    if (!fits)
        return false;
    evidence_init(&fits->evidence, readings);
    const bool sure = judge(fits, find_best(fits), tuning, scan, error);
    free(fits);
    return sure;
}
