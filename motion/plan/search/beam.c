// Chooses a beam from its candidates: it drops dominated arrivals first, and then the slowest.
#include "motion/plan/search/beam.h"

#include <limits.h>
#include <string.h>

// A 4x4x4's search has thousands of solutions to price, and gains more by speed than by precision.
enum { WIDTH_FOR_4X4X4 = 32 };
// With many poses, a wide beam would spend the solver's time on filling the estimator's cache. The
// candidates are then pruned sooner too.
enum { WIDTH_FOR_MANY_POSES = 32, WIDTH_FOR_VERY_MANY_POSES = 16, VERY_MANY_POSES = 192 };
enum { ROOM_IN_WIDTHS = 4 };

static bool has_many_poses(const PoseGraph *graph)
{
    return graph->pose_count > EXACT_POSES_MAX;
}

static int width_for(const PoseGraph *graph)
{
    if (graph->pose_count > VERY_MANY_POSES)
        return WIDTH_FOR_VERY_MANY_POSES;
    if (has_many_poses(graph))
        return WIDTH_FOR_MANY_POSES;
    return graph->kinematics->size == SIZE_4X4X4 ? WIDTH_FOR_4X4X4 : BEAM_MAX;
}

void beam_candidates_init(BeamCandidates *candidates, const Routes *routes)
{
    candidates->routes = routes;
    candidates->width = width_for(&routes->graph);
    candidates->room =
        has_many_poses(&routes->graph) ? ROOM_IN_WIDTHS * candidates->width : BEAM_CANDIDATES_MAX;
    candidates->cutoff_ms = INT_MAX;
    candidates->count = 0;
    memset(candidates->index_of, 0,
           (size_t)routes->graph.pose_count * sizeof candidates->index_of[0]);
}

static void set_index(BeamCandidates *candidates, bool is_set)
{
    for (int i = 0; i < candidates->count; i++)
        candidates->index_of[candidates->at[i].node.pose][candidates->at[i].node.orientation] =
            (uint16_t)(is_set ? i + 1 : 0);
}

// Puts the quickest first, and drops those that it dominates. To try every pair saves no time.
static void drop_dominated_by_quickest(BeamCandidates *candidates)
{
    Arrival *at = candidates->at;
    int quickest = 0;
    for (int i = 1; i < candidates->count; i++)
        quickest = at[i].ms < at[quickest].ms ? i : quickest;
    const Arrival first = at[quickest];
    at[quickest] = at[0];
    at[0] = first;
    int kept = 1;
    for (int i = 1; i < candidates->count; i++) {
        at[kept] = at[i];
        kept += !routes_dominates(candidates->routes, first, at[i]);
    }
    candidates->count = kept;
}

// Keeps the beam's width of the quickest, nearly. Sorting would take longer than all the rest of
// the search, so this makes a histogram of the times, and fills the beam from its first bands.
static void drop_slowest(BeamCandidates *candidates)
{
    enum { BANDS = 64 };
    Arrival *at = candidates->at;
    const int least = at[0].ms;
    int most = least;
    for (int i = 1; i < candidates->count; i++)
        most = at[i].ms > most ? at[i].ms : most;
    int shift = 0;
    while ((most - least) >> shift >= BANDS)
        shift++;
    int room[BANDS] = {0};
    for (int i = 0; i < candidates->count; i++)
        room[(at[i].ms - least) >> shift]++;
    for (int band = 0, left = candidates->width; band < BANDS; left -= room[band++])
        room[band] = room[band] < left ? room[band] : left;
    int kept = 0;
    for (int i = 0; i < candidates->count; i++) {
        at[kept] = at[i];
        kept += room[(at[i].ms - least) >> shift]-- > 0;
    }
    candidates->count = kept;
}

// Sorts by time, with an insertion sort, so that each need only be tried against those kept.
static void drop_all_dominated(BeamCandidates *candidates)
{
    Arrival *at = candidates->at;
    for (int i = 1; i < candidates->count; i++) {
        const Arrival next = at[i];
        int to = i;
        for (; to > 0 && at[to - 1].ms > next.ms; to--)
            at[to] = at[to - 1];
        at[to] = next;
    }
    int kept = 1;
    for (int i = 1; i < candidates->count && kept < candidates->width; i++) {
        int other = 0;
        while (other < kept && !routes_dominates(candidates->routes, at[other], at[i]))
            other++;
        at[kept] = at[i];
        kept += other == kept;
    }
    candidates->count = kept;
}

static void narrow(BeamCandidates *candidates, bool is_thorough)
{
    set_index(candidates, false);
    if (!candidates->count)
        return;
    drop_dominated_by_quickest(candidates);
    if (is_thorough)
        drop_all_dominated(candidates);
    if (candidates->count > candidates->width)
        drop_slowest(candidates);
}

void beam_candidates_prune(BeamCandidates *candidates)
{
    narrow(candidates, false);
    set_index(candidates, true);
    if (!has_many_poses(&candidates->routes->graph) || candidates->count < candidates->width)
        return;
    int slowest_ms = 0;
    for (int i = 0; i < candidates->count; i++)
        slowest_ms = candidates->at[i].ms > slowest_ms ? candidates->at[i].ms : slowest_ms;
    candidates->cutoff_ms = slowest_ms;
}

void beam_candidates_finish(BeamCandidates *candidates, bool is_thorough, Beam *beam)
{
    narrow(candidates, is_thorough);
    beam->count = candidates->count;
    memcpy(beam->at, candidates->at, (size_t)candidates->count * sizeof(Arrival));
    candidates->cutoff_ms = INT_MAX;
    candidates->count = 0;
}
