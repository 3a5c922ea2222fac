// The quickest few of many arrivals.
#pragma once

#include "motion/plan/poses/routes.h"

enum { BEAM_MAX = 128, BEAM_CANDIDATES_MAX = 4 * BEAM_MAX };

// The quickest is first. Those that are stored end at their count.
typedef struct Beam {
    int count;
    Arrival at[BEAM_MAX];
} Beam;

// The quickest arrival at each place so far.
typedef struct {
    const Routes *routes;
    int width; // of the beam
    int count;
    Arrival at[BEAM_CANDIDATES_MAX];
    uint16_t index_of[POSES_MAX][ROTATION_COUNT]; // from 1; only the graph's poses are cleared
} BeamCandidates;

void beam_candidates_init(BeamCandidates *offers, const Routes *routes);
// Leaves as many as the beam takes.
void beam_candidates_prune(BeamCandidates *offers);
// Empties them into a beam. With `is_thorough` none there is as quick by way of another.
void beam_candidates_finish(BeamCandidates *offers, bool is_thorough, Beam *beam);

static inline void beam_candidates_add(BeamCandidates *offers, Arrival arrival)
{
    uint16_t *index = &offers->index_of[arrival.place.pose][arrival.place.orientation];
    if (*index) {
        int *ms = &offers->at[*index - 1].ms;
        *ms = arrival.ms < *ms ? arrival.ms : *ms;
        return;
    }
    offers->at[offers->count++] = arrival;
    *index = (uint16_t)offers->count;
    if (offers->count == BEAM_CANDIDATES_MAX)
        beam_candidates_prune(offers);
}
