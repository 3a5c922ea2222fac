// Keeps the arrivals that are worth following.
#include "motion/plan/search/beam.h"

#include <string.h>

// A 4x4x4's search has thousands of leads to price, and gains more by speed than by precision.
enum { WIDTH_FOR_4X4X4 = 32 };

void beam_candidates_init(BeamCandidates *offers, const Routes *routes)
{
    offers->routes = routes;
    offers->width = routes->graph.kinematics->size == SIZE_4X4X4 ? WIDTH_FOR_4X4X4 : BEAM_MAX;
    offers->count = 0;
    memset(offers->index_of, 0, (size_t)routes->graph.pose_count * sizeof offers->index_of[0]);
}

static void set_index(BeamCandidates *offers, bool is_set)
{
    for (int i = 0; i < offers->count; i++)
        offers->index_of[offers->at[i].place.pose][offers->at[i].place.orientation] =
            (uint16_t)(is_set ? i + 1 : 0);
}

// Puts the quickest first, and drops those that it outruns. To try every pair saves no time.
static void drop_outrun(BeamCandidates *offers)
{
    Arrival *at = offers->at;
    int quickest = 0;
    for (int i = 1; i < offers->count; i++)
        quickest = at[i].ms < at[quickest].ms ? i : quickest;
    const Arrival first = at[quickest];
    at[quickest] = at[0];
    at[0] = first;
    int kept = 1;
    for (int i = 1; i < offers->count; i++) {
        at[kept] = at[i];
        kept += !routes_dominates(offers->routes, first, at[i]);
    }
    offers->count = kept;
}

// Sorting would take longer than all the rest, so they are counted in bands of time.
static void drop_slowest(BeamCandidates *offers)
{
    enum { BANDS = 64 };
    Arrival *at = offers->at;
    const int least = at[0].ms;
    int most = least;
    for (int i = 1; i < offers->count; i++)
        most = at[i].ms > most ? at[i].ms : most;
    int shift = 0;
    while ((most - least) >> shift >= BANDS)
        shift++;
    int room[BANDS] = {0};
    for (int i = 0; i < offers->count; i++)
        room[(at[i].ms - least) >> shift]++;
    for (int band = 0, left = offers->width; band < BANDS; left -= room[band++])
        room[band] = room[band] < left ? room[band] : left;
    int kept = 0;
    for (int i = 0; i < offers->count; i++) {
        at[kept] = at[i];
        kept += room[(at[i].ms - least) >> shift]-- > 0;
    }
    offers->count = kept;
}

// From the quickest on, so that each need only be tried against those kept.
static void drop_all_outrun(BeamCandidates *offers)
{
    Arrival *at = offers->at;
    for (int i = 1; i < offers->count; i++) {
        const Arrival next = at[i];
        int to = i;
        for (; to > 0 && at[to - 1].ms > next.ms; to--)
            at[to] = at[to - 1];
        at[to] = next;
    }
    int kept = 1;
    for (int i = 1; i < offers->count && kept < offers->width; i++) {
        int other = 0;
        while (other < kept && !routes_dominates(offers->routes, at[other], at[i]))
            other++;
        at[kept] = at[i];
        kept += other == kept;
    }
    offers->count = kept;
}

static void narrow(BeamCandidates *offers, bool is_thorough)
{
    set_index(offers, false);
    if (offers->count)
        drop_outrun(offers);
    if (offers->count && is_thorough)
        drop_all_outrun(offers);
    if (offers->count > offers->width)
        drop_slowest(offers);
}

void beam_candidates_prune(BeamCandidates *offers)
{
    narrow(offers, false);
    set_index(offers, true);
}

void beam_candidates_finish(BeamCandidates *offers, bool is_thorough, Beam *beam)
{
    narrow(offers, is_thorough);
    beam->count = offers->count;
    memcpy(beam->at, offers->at, (size_t)offers->count * sizeof(Arrival));
    offers->count = 0;
}
