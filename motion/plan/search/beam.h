// The beam of a beam search: the quickest few of many arrivals.
#pragma once

#include "motion/plan/poses/routes.h"

enum { BEAM_MAX = 128, BEAM_CANDIDATES_MAX = 4 * BEAM_MAX };

// The quickest arrival is first. A beam on the heap may have room only for its `count`.
typedef struct {
    int count;
    Arrival at[BEAM_MAX];
} Beam;

// The candidates for the next beam: the quickest arrival so far at each route node.
typedef struct {
    const Routes *routes;
    int width; // of the beam
    int room; // for candidates, before they are pruned
    int cutoff_ms; // later arrivals are not taken, since the beam is full of quicker ones
    int count;
    Arrival at[BEAM_CANDIDATES_MAX];
    uint16_t index_of[POSES_MAX][ROTATION_COUNT]; // from 1; only the graph's poses are cleared
} BeamCandidates;

// Starts with no candidates. The routes must outlive them; there is nothing to free.
void beam_candidates_init(BeamCandidates *candidates, const Routes *routes);
// Drops candidates until no more are left than the beam takes.
void beam_candidates_prune(BeamCandidates *candidates);
// Fills `beam` with the best candidates, and leaves none. With `is_thorough`, no arrival in the
// beam dominates another.
void beam_candidates_finish(BeamCandidates *candidates, bool is_thorough, Beam *beam);

// Adds an arrival, or lowers the time of the candidate that is at the same node.
static inline void beam_candidates_add(BeamCandidates *candidates, Arrival arrival)
{
    if (arrival.ms >= candidates->cutoff_ms)
        return;
    uint16_t *index = &candidates->index_of[arrival.node.pose][arrival.node.orientation];
    if (*index) {
        int *ms = &candidates->at[*index - 1].ms;
        *ms = arrival.ms < *ms ? arrival.ms : *ms;
        return;
    }
    candidates->at[candidates->count++] = arrival;
    *index = (uint16_t)candidates->count;
    if (candidates->count == candidates->room)
        beam_candidates_prune(candidates);
}
