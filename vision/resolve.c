// Names the colours of the best fit, and accepts it or says what is in doubt.
#include "vision/resolve.h"

#include "common/base/memory.h"
#include "common/puzzle/legality.h"
#include "vision/colour/spots.h"
#include "vision/fit/contest/contest.h"
#include "vision/fit/mistakes/advice.h"

#include <math.h>

enum { DOUBTS_NAMED_MAX = 24 };

// A sticker is overruled if it fits another colour better by this much, in natural log odds.
static const double OVERRULED = 3;
// A sticker with greater odds than this of being another colour is named as in doubt.
static const double DOUBTFUL_ODDS = 1.0 / 99;
// With lower odds than this, a mistake is named only as something to try after a second scan.
static const double SURE_MISTAKE_ODDS = 3;

VisionTuning vision_tuning_default(void)
{
    return (VisionTuning){.least_confidence = 0.998, .most_overruled = 4};
}

// Marks them as doubtful too.
static int count_overruled(const Fit *fit, const Evidence *evidence, bool *doubtful)
{
    bool overruled[STICKERS_MAX] = {0};
    for (int i = 0; i < evidence->readings->count; i++) {
        const int sticker = evidence->readings->items[i].sticker;
        overruled[sticker] |= evidence->sightings[sticker] == 1 &&
                              model_is_far_off(&fit->model, evidence, i, fit->seen.colour[sticker]);
    }
    int count = 0;
    for (int sticker = 0; sticker < sticker_count(fit->seen.size); sticker++) {
        const double *costs = fit->costs.cost[sticker];
        for (int colour = 0; colour < COLOUR_COUNT; colour++)
            overruled[sticker] |= costs[colour] + OVERRULED < costs[fit->seen.colour[sticker]];
        doubtful[sticker] |= overruled[sticker];
        count += overruled[sticker];
    }
    return count;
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
            const int colour = fit->layout.scheme.colour[face];
            names[colour] = (uint8_t)symmetry_move_face((Symmetry)rotation, face);
            double ratio[3];
            for (int channel = 0; channel < 3; channel++)
                ratio[channel] =
                    log((exp(fit->model.colour[colour].at[channel]) + evidence->curve.floor) /
                        (CUBE_STANDARD_RGB[names[colour]][channel] + 25));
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

void scan_name_doubts(const Scan *scan, Error *error)
{
    const int size = scan->cube.size;
    int count = 0;
    for (int sticker = 0; sticker < sticker_count(size); sticker++)
        if (scan->doubtful[sticker] && count++ < DOUBTS_NAMED_MAX)
            error_append(error, "%s %s", count == 1 ? "; stickers in doubt:" : "",
                         sticker_name(size, sticker).text);
    if (count > DOUBTS_NAMED_MAX)
        error_append(error, " and %d more", count - DOUBTS_NAMED_MAX);
}

static bool name_turns(const FindingStatus *verdict, double most_odds, Error *error)
{
    error_record(error, ERROR_FAILED,
                 "the photos are not all upright, and different cubes fit, "
                 "depending on how these are turned:");
    for (Face face = FACE_U; face < FACE_COUNT; face++)
        if (verdict->turn_odds[face] > most_odds)
            error_append(error, " %c", FACE_LETTERS[face]);
    error_append(error, ". Take all six upright, as in the net");
    return false;
}

// Pictures of one plain face, in changing light, would pass for several faces of a solved cube. One
// repeat does no harm: five plain faces leave the sixth no choice. Marks them if there are more.
static bool has_repeated_faces(const Fits *fits, Scan *scan)
{
    const Cube *seen = &fits->best->seen;
    const int area = seen->size * seen->size;
    bool suspect[FACE_COUNT] = {0};
    int repeats = 0;
    for (Face face = FACE_U; face < FACE_COUNT; face++) {
        for (Face other = FACE_U; other < face; other++)
            if (fit_is_plain(seen, face) && fit_is_plain(seen, other) &&
                model_may_be_one_colour(&fits->best->model, &fits->evidence,
                                        seen->colour[face * (size_t)area],
                                        seen->colour[other * (size_t)area]))
                suspect[face] = suspect[other] = true;
        repeats += suspect[face];
    }
    for (int sticker = 0; repeats > 1 && sticker < sticker_count(seen->size); sticker++)
        scan->doubtful[sticker] |= suspect[sticker / area];
    return repeats > 1;
}

// Six faces of four stickers, each turned any way, make a legal cube by chance too easily for one
// that does not fit to be let through.
static int most_overruled(const Fit *fit, const VisionTuning *tuning)
{
    if (fit->cube.size == SIZE_SMALLEST && !turns_are_upright(fit->layout.turns))
        return 0;
    return tuning->most_overruled * sticker_count(fit->cube.size) / STICKERS_MAX;
}

// Whatever is wrong with a scan, some mistake tends to fit it a little better. So one is named only
// if it has most of the odds, and explains the readings as well as an accepted cube must.
static bool has_likely_mistake(const Fits *fits, const FindingStatus *verdict, const VisionTuning *tuning)
{
    const Fit *fit = &verdict->mistaken;
    return fit->layout.mistake.kind != MISTAKE_NONE &&
           verdict->mistaken_odds >
               fmax((verdict->odds + verdict->harmless_odds) / 2, 1 - tuning->least_confidence) &&
           count_overruled(fit, &fits->evidence, (bool[STICKERS_MAX]){0}) <=
               most_overruled(fit, tuning);
}

static void name_next_step(const Fits *fits, const FindingStatus *verdict, const VisionTuning *tuning,
                           Error *error)
{
    const char *faces = fits->capture == CAPTURE_UPRIGHT
                            ? ", that each face is upright and in its place,"
                        : fits->capture == CAPTURE_PHOTOS ? ", that each face is in its place,"
                                                          : "";
    if (!has_likely_mistake(fits, verdict, tuning)) {
        error_append(error, ". Check the light%s and that no piece is twisted", faces);
        return;
    }
    advice_append(verdict->mistaken.layout, &verdict->mistaken.cube,
                  verdict->mistaken_odds > SURE_MISTAKE_ODDS, error);
}

static double most_of(const double *values, int count)
{
    double most = 0;
    for (int i = 0; i < count; i++)
        most = fmax(most, values[i]);
    return most;
}

static bool judge(const Fits *fits, const FindingStatus *verdict, const VisionTuning *tuning, Scan *scan,
                  Error *error)
{
    const Fit *best = fits->best;
    const int count = sticker_count(best->cube.size);
    *scan = (Scan){.cube = with_usual_names(best, &fits->evidence),
                   .confidence = 1 / (1 + verdict->odds),
                   .rests_on_upright = verdict->rests_on_upright,
                   .rests_on_order = verdict->rests_on_order};
    for (Face face = FACE_U; face < FACE_COUNT; face++)
        scan->turns.quarters[face] =
            (uint8_t)(best->layout.turns.quarters[face] % turns_period(&best->seen, face));
    // Many slight doubts can add up to a refusal, and the worst of them are then named.
    const bool unsure = scan->confidence < tuning->least_confidence;
    const double worst = most_of(verdict->sticker_odds, count);
    const double most_odds = fmin(DOUBTFUL_ODDS, unsure ? worst / 2 : INFINITY);
    for (int sticker = 0; sticker < count; sticker++)
        scan->doubtful[sticker] = verdict->sticker_odds[sticker] > most_odds;
    const int overruled = count_overruled(best, &fits->evidence, scan->doubtful);
    const double worst_turn = most_of(verdict->turn_odds, FACE_COUNT);
    if (has_repeated_faces(fits, scan))
        error_record(error, ERROR_FAILED, "several faces look the same");
    else if (spots_mark(fits->evidence.readings, &best->seen, scan->doubtful))
        error_record(error, ERROR_FAILED, "a face that seems plain has stickers that stand out");
    else if (overruled > most_overruled(best, tuning) || (verdict->mistake_odds > 1 && worst > 1))
        error_record(error, ERROR_FAILED, "the colours seen make no legal cube");
    else if (unsure && worst_turn > fmax(worst, verdict->mistake_odds) &&
             !verdict->rests_on_upright)
        return name_turns(verdict, worst_turn / 100, error);
    else if (unsure)
        error_record(error, ERROR_FAILED, "the scan is too unsure (confidence %.3f)",
                     scan->confidence);
    else
        return true;
    scan_name_doubts(scan, error);
    name_next_step(fits, verdict, tuning, error);
    return false;
}

static bool resolve(const Readings *readings, Capture capture, const VisionTuning *tuning,
                    Scan *scan, Error *error)
{
    *scan = (Scan){0};
    Fits *fits = memory_new(1, sizeof *fits, error);
    if (!fits)
        return false;
    FindingStatus verdict;
    fits_search(fits, readings, capture);
    const bool sure =
        contest_judge(fits, &verdict, error) && judge(fits, &verdict, tuning, scan, error);
    free(fits);
    return sure;
}

bool resolve_cube(const Readings *readings, const VisionTuning *tuning, Scan *scan, Error *error)
{
    return resolve(readings, CAPTURE_ROBOT, tuning, scan, error);
}

bool resolve_upright_cube(const Readings *readings, const VisionTuning *tuning, Scan *scan,
                          Error *error)
{
    return resolve(readings, CAPTURE_UPRIGHT, tuning, scan, error);
}

bool resolve_turned_cube(const Readings *readings, const VisionTuning *tuning, Scan *scan,
                         Error *error)
{
    return resolve(readings, CAPTURE_PHOTOS, tuning, scan, error);
}
