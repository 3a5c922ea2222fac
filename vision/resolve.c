// Runs the steps from readings to a scan.
#include "vision/resolve.h"

#include "common/base/memory.h"
#include "vision/inference/colour_names.h"
#include "vision/inference/confidence.h"
#include "vision/photos/arrangement.h"
#include "vision/refusal/refusal.h"

VisionTuning vision_tuning_default(void)
{
    return (VisionTuning){.least_confidence = 0.998, .most_overruled = 4};
}

// Fills the scan from the best hypothesis, with no sticker in doubt yet.
static void describe_best(const Hypotheses *hypotheses, const AlternativeOdds *odds_against,
                          Scan *scan)
{
    const Hypothesis *best = hypotheses->best;
    *scan = (Scan){.cube = colour_names_apply(best, &hypotheses->prepared),
                   .confidence = 1 / (1 + odds_against->total),
                   .turns.order = best->mapping.turns.order,
                   .rests_on_upright = odds_against->rests_on_upright,
                   .has_mirrored_colours =
                       colour_names_scheme(&best->model, best->mapping.scheme,
                                           &hypotheses->prepared) == SCHEME_MIRRORED,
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
    if (capture == CAPTURE_UNNAMED)
        arrangement_choose(hypotheses);
    bool sure = confidence_compute_odds(hypotheses, &odds_against, error);
    if (sure) {
        describe_best(hypotheses, &odds_against, scan);
        sure = refusal_check(hypotheses, &odds_against, tuning, scan, error);
        if (capture == CAPTURE_UNNAMED)
            sure = arrangement_check(hypotheses, &odds_against, sure, scan, error);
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

bool resolve_unnamed_cube(const Readings *readings, const VisionTuning *tuning, Scan *scan,
                          Error *error)
{
    return resolve(readings, CAPTURE_UNNAMED, tuning, scan, error);
}
