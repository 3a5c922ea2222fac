// The stages of the search for tolerances.
#include "calibration/overlap/search.h"

// A step is this share of the value so far, but at least half of a degree or of a percent.
enum { STEP_PERCENT = 12, LEAST_STEP_HUNDREDTHS = 50 };
// The share of the last good value that is kept after a fault. Not every trial meets the worst
// case.
enum { KEPT_PERCENT = 85 };
enum { RETREATS_MAX = 2 };

static bool is_sought(const OverlapSearch *search, int kind)
{
    return search->ceilings.hundredths[kind] >= 0;
}

OverlapSearch overlap_search_start(const Tolerances *present, const Tolerances *ceilings)
{
    OverlapSearch search = {.stage = STAGE_BASELINE, .ceilings = *ceilings, .best = *present};
    for (int kind = 0; kind < TOLERANCE_COUNT; kind++)
        if (is_sought(&search, kind))
            search.best.hundredths[kind] = 0;
    return search;
}

Tolerances overlap_search_next(const OverlapSearch *search)
{
    Tolerances next = search->best;
    if (search->stage != STAGE_CLIMB)
        return next;
    int *value = &next.hundredths[search->kind];
    const int step = *value * STEP_PERCENT / 100;
    *value += step > LEAST_STEP_HUNDREDTHS ? step : LEAST_STEP_HUNDREDTHS;
    if (*value > search->ceilings.hundredths[search->kind])
        *value = search->ceilings.hundredths[search->kind];
    // A reverse cut is never wider than the turn's tolerance, so that climbs with it.
    if (search->kind == TOLERANCE_REVERSE)
        next.hundredths[TOLERANCE_TURN] = *value;
    return next;
}

// Goes on with the first tolerance that can still climb.
static void choose_kind(OverlapSearch *search)
{
    for (int kind = 0; kind < TOLERANCE_COUNT; kind++) {
        if (search->faults.hundredths[kind])
            continue;
        if (search->best.hundredths[kind] >= search->ceilings.hundredths[kind])
            continue;
        search->stage = STAGE_CLIMB;
        search->kind = (ToleranceKind)kind;
        return;
    }
    search->stage = STAGE_CONFIRM;
}

void overlap_search_pass(OverlapSearch *search)
{
    if (search->stage == STAGE_CONFIRM) {
        search->stage = STAGE_DONE;
        return;
    }
    search->best = overlap_search_next(search);
    choose_kind(search);
}

static void back_off(OverlapSearch *search, ToleranceKind kind)
{
    const int kept = search->best.hundredths[kind] * KEPT_PERCENT / 100;
    search->best.hundredths[kind] = kept - kept % 10;
}

void overlap_search_fault(OverlapSearch *search)
{
    if (search->stage == STAGE_CLIMB) {
        search->faults.hundredths[search->kind] =
            overlap_search_next(search).hundredths[search->kind];
        back_off(search, search->kind);
        if (search->kind == TOLERANCE_REVERSE)
            back_off(search, TOLERANCE_TURN);
        choose_kind(search);
        return;
    }
    if (search->stage == STAGE_BASELINE || search->retreats == RETREATS_MAX) {
        search->stage = STAGE_GIVEN_UP;
        return;
    }
    search->retreats++;
    for (int kind = 0; kind < TOLERANCE_COUNT; kind++)
        if (is_sought(search, kind))
            back_off(search, (ToleranceKind)kind);
}
