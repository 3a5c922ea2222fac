// Runs the steps from readings to a scan, and gives the six colours their usual names.
#include "vision/resolve.h"

#include "common/base/memory.h"
#include "vision/inference/confidence.h"
#include "vision/refusal/refusal.h"

#include <math.h>

VisionTuning vision_tuning_default(void)
{
    return (VisionTuning){.least_confidence = 0.998, .most_overruled = 4};
}

// Returns the cube with its colours named after the usual cube's faces. Of the 24 namings that keep
// the colour scheme the usual one, it takes the nearest in hue.
static Cube with_usual_names(const Hypothesis *hypothesis, const PreparedReadings *prepared)
{
    Cube named = hypothesis->cube;
    double least = INFINITY;
    for (int rotation = 0; rotation < ROTATION_COUNT; rotation++) {
        uint8_t names[COLOUR_COUNT] = {0};
        double unlikeness = 0;
        for (Face face = FACE_U; face < FACE_COUNT; face++) {
            const int colour = hypothesis->mapping.scheme.colour[face];
            names[colour] = (uint8_t)symmetry_move_face((Symmetry)rotation, face);
            double ratio[3];
            for (int channel = 0; channel < 3; channel++)
                ratio[channel] = log(
                    (exp(hypothesis->model.colour[colour].at[channel]) + prepared->curve.floor) /
                    (CUBE_STANDARD_RGB[names[colour]][channel] + 25));
            for (int channel = 0; channel < 3; channel++)
                unlikeness += pow(ratio[channel] - ratio[(channel + 1) % 3], 2);
        }
        if (unlikeness < least) {
            least = unlikeness;
            named = hypothesis->cube;
            cube_recolour(&named, names);
        }
    }
    return named;
}

// Fills the scan from the best hypothesis, with no sticker in doubt yet.
static void describe_best(const Hypotheses *hypotheses, const AlternativeOdds *odds_against,
                          Scan *scan)
{
    const Hypothesis *best = hypotheses->best;
    *scan = (Scan){.cube = with_usual_names(best, &hypotheses->prepared),
                   .confidence = 1 / (1 + odds_against->total),
                   .rests_on_upright = odds_against->rests_on_upright,
                   .rests_on_order = odds_against->rests_on_order};
    for (Face face = FACE_U; face < FACE_COUNT; face++)
        scan->turns.quarters[face] =
            (uint8_t)(best->mapping.turns.quarters[face] % turns_period(&best->seen, face));
}

static bool resolve(const Readings *readings, CaptureMethod capture, const VisionTuning *tuning,
                    Scan *scan, Error *error)
{
    *scan = (Scan){0};
    Hypotheses *hypotheses = memory_new(1, sizeof *hypotheses, error);
    if (!hypotheses)
        return false;
    AlternativeOdds odds_against;
    hypotheses_search(hypotheses, readings, capture);
    bool sure = confidence_compute_odds(hypotheses, &odds_against, error);
    if (sure) {
        describe_best(hypotheses, &odds_against, scan);
        sure = refusal_check(hypotheses, &odds_against, tuning, scan, error);
    }
    free(hypotheses);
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
