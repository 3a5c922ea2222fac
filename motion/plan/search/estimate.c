// Estimates a plan's time by beam search, with memoised twists.
//
// The search goes twist by twist as the exact one does, but keeps only the quickest few arrivals
// after each. Every arrival is the end of a real plan, so the estimate is never too low; and a slow
// arrival seldom catches up, so it is seldom much too high. Where one twist can lead from one pose,
// its outcomes, does not depend on the moves around it. So the outcomes are found once and cached,
// and a step of the search is only look-ups and additions.
#include "motion/plan/search/estimate.h"

#include "common/base/memory.h"

#include <stdatomic.h>
#include <string.h>

static const Beam *outcomes_of(const Estimator *estimator, TwistMaking making, Twist twist,
                               RouteNode from, Beam *found);

static Arrival followed_by(const Routes *routes, Arrival from, Arrival outcome)
{
    const Symmetry orientation = routes->then[from.node.orientation][outcome.node.orientation];
    return (Arrival){from.ms + outcome.ms, {outcome.node.pose, orientation}};
}

// Adds every outcome of making the twist after `from`.
static void add_outcomes(const Estimator *estimator, TwistMaking making, Twist twist, Arrival from,
                         BeamCandidates *candidates)
{
    const Routes *routes = candidates->routes;
    Beam found;
    const Beam *outcomes = outcomes_of(estimator, making, twist, from.node, &found);
    for (const Arrival *to = outcomes->at; to < outcomes->at + outcomes->count; to++)
        beam_candidates_add(candidates, followed_by(routes, from, *to));
}

// Adds each way of making the twist by a route and then one edge.
static void add_single_edges(const TwistIndex *twists, Twist twist, RouteNode from,
                             BeamCandidates *candidates)
{
    const Routes *routes = twists->routes;
    for (Symmetry before = 0; before < ROTATION_COUNT; before++) {
        const TwistEdges edges = twist_index_find(twists, twist, before);
        for (const TwistEdge *edge = edges.first; edge < edges.end; edge++) {
            const int route_ms = routes_ms(routes, from, (RouteNode){edge->from, before});
            const RouteNode to = {edge->to, routes->then[before][edge->rotation[edges.is_ahead]]};
            if (route_ms < ROUTE_NONE)
                beam_candidates_add(candidates, (Arrival){route_ms + edge->ms, to});
        }
    }
}

// Adds every outcome of making two twists, one after the other.
static void add_pair(const Estimator *estimator, TwistMaking making, const Twist pair[2],
                     RouteNode from, BeamCandidates *candidates)
{
    Beam found;
    const Beam *firsts = outcomes_of(estimator, making, pair[0], from, &found);
    for (const Arrival *to = firsts->at; to < firsts->at + firsts->count; to++)
        add_outcomes(estimator, making, pair[1],
                     followed_by(candidates->routes, (Arrival){0, from}, *to), candidates);
}

// Adds each way of making the twist in two parts. Either some of its cuts turn before the others,
// or wrists with a range turn every cut in two parts. Unlike the exact search, this puts no other
// cut between those two parts.
static void add_two_parts(const Estimator *estimator, Twist twist, RouteNode from,
                          BeamCandidates *candidates)
{
    for (int key = 1; key < TWISTS_OF_AXIS; key++) {
        Twist pair[2] = {twist, twist};
        bool separates_cuts = key != twist_index_key(AXIS_X, twist.quarters);
        bool splits_each_cut = estimator->twists->splits_turns;
        for (int cut = 0; cut < CUTS; cut++) {
            const int first = pair[0].quarters[cut] = key >> 2 * (CUTS - 1 - cut) & 3;
            const int rest = pair[1].quarters[cut] = (uint8_t)((twist.quarters[cut] - first) & 3);
            separates_cuts &= !first || !rest;
            splits_each_cut &= twist.quarters[cut] ? first && rest : !first;
        }
        if (splits_each_cut)
            add_pair(estimator, MADE_BY_ONE_EDGE, pair, from, candidates);
        else if (separates_cuts)
            add_pair(estimator, MADE_BY_ANY_EDGES, pair, from, candidates);
    }
}

// Finds the outcomes of the twist about the rig's `face`. It always starts from the same
// orientation, so that ties fall alike whichever thread asks first.
static void find_outcomes(const Estimator *estimator, TwistMaking making, Twist twist,
                          uint16_t pose, Face face, Beam *found)
{
    const TwistIndex *twists = estimator->twists;
    RouteNode from = {pose, 0};
    twist.axis = AXIS_X;
    while (twists->faces[from.orientation][AXIS_X] != face)
        from.orientation++;
    BeamCandidates candidates;
    beam_candidates_init(&candidates, twists->routes);
    add_single_edges(twists, twist, from, &candidates);
    if (making == MADE_BY_ANY_EDGES)
        add_two_parts(estimator, twist, from, &candidates);
    beam_candidates_finish(&candidates, true, found);
    for (Arrival *to = found->at; to < found->at + found->count; to++)
        to->node.orientation = twists->routes->between[from.orientation][to->node.orientation];
}

// Returns the twist's outcomes, from the cache or in `found`. Their times and orientations are
// relative to `from`. If memory is short they are not cached. The cache needs no lock: threads
// that race find the same outcomes, and the loser frees its copy.
static const Beam *outcomes_of(const Estimator *estimator, TwistMaking making, Twist twist,
                               RouteNode from, Beam *found)
{
    const Face face = estimator->twists->faces[from.orientation][twist.axis];
    _Atomic(Beam *) *slot =
        &estimator->outcomes[from.pose][((int)making * FACE_COUNT + (int)face) * TWISTS_OF_AXIS +
                                        twist_index_key(AXIS_X, twist.quarters)];
    Beam *cached = *slot;
    if (cached)
        return cached;
    find_outcomes(estimator, making, twist, from.pose, face, found);
    const size_t bytes = offsetof(Beam, at) + (size_t)found->count * sizeof(Arrival);
    void *copy = malloc(bytes);
    if (!copy)
        return found;
    if (!atomic_compare_exchange_strong(slot, &cached, memcpy(copy, found, bytes)))
        free(copy);
    return found;
}

bool estimate_init(Estimator *estimator, const TwistIndex *twists, Error *error)
{
    estimator->twists = twists;
    estimator->outcomes =
        memory_new((size_t)twists->routes->graph.pose_count, sizeof *estimator->outcomes, error);
    return estimator->outcomes != NULL;
}

void estimate_release(Estimator *estimator)
{
    if (!estimator->outcomes)
        return;
    for (int pose = 0; pose < estimator->twists->routes->graph.pose_count; pose++)
        for (size_t i = 0; i < COUNT_OF(*estimator->outcomes); i++)
            free(estimator->outcomes[pose][i]);
    free((void *)estimator->outcomes);
}

int estimate_ms(const Estimator *estimator, RouteNode start, const Twist *twists, int count)
{
    Beam beam;
    beam.count = 1;
    beam.at[0] = (Arrival){0, start};
    BeamCandidates candidates;
    beam_candidates_init(&candidates, estimator->twists->routes);
    for (int i = 0; i < count; i++) {
        for (const Arrival *from = beam.at; from < beam.at + beam.count; from++)
            add_outcomes(estimator, MADE_BY_ANY_EDGES, twists[i], *from, &candidates);
        beam_candidates_finish(&candidates, false, &beam);
    }
    return beam.count ? beam.at[0].ms : ROUTE_NONE;
}
