// The planner's time, nearly, and quickly enough to price every lead of a search on any rig. It
// follows only the quickest few places. What one twist leads to from one pose is put together once,
// from single steps, and holds however the cube lies.
#include "motion/plan/search/beam.h"
#include "motion/plan/search/shortest_path.h"

#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

static const Beam *outcomes_of(const Planner *planner, Way way, Twist twist, RouteNode from,
                               Beam *found);

static Arrival followed_by(const Planner *planner, Arrival from, Arrival outcome)
{
    const Symmetry held = planner->routes.then[from.place.orientation][outcome.place.orientation];
    return (Arrival){from.ms + outcome.ms, {outcome.place.pose, held}};
}

static void offer_twist(const Planner *planner, Way way, Twist twist, Arrival from, BeamCandidates *offers)
{
    Beam found;
    const Beam *outcomes = outcomes_of(planner, way, twist, from.place, &found);
    for (const Arrival *to = outcomes->at; to < outcomes->at + outcomes->count; to++)
        beam_candidates_add(offers, followed_by(planner, from, *to));
}

static void offer_steps(const Planner *planner, Twist twist, RouteNode from, BeamCandidates *offers)
{
    const Routes *routes = &planner->routes;
    for (Symmetry held = 0; held < ROTATION_COUNT; held++) {
        const Fitting steps = level_fitting_steps(planner, twist, held);
        for (const TwistEdge *step = steps.first; step < steps.end; step++) {
            const int route_ms = routes_ms(routes, from, (RouteNode){step->from, held});
            const RouteNode to = {step->to, routes->then[held][step->rotation[steps.is_ahead]]};
            if (route_ms < ROUTE_NONE)
                beam_candidates_add(offers, (Arrival){route_ms + step->ms, to});
        }
    }
}

static void offer_pair(const Planner *planner, Way way, const Twist pair[2], RouteNode from,
                       BeamCandidates *offers)
{
    Beam found;
    const Beam *firsts = outcomes_of(planner, way, pair[0], from, &found);
    for (const Arrival *to = firsts->at; to < firsts->at + firsts->count; to++)
        offer_twist(planner, way, pair[1], followed_by(planner, (Arrival){0, from}, *to), offers);
}

// Either some of the cuts turn before the others, or wrists with a range turn each in two goes.
// Unlike a plan, this puts no other cut between those goes.
static void offer_pairs(const Planner *planner, Twist twist, RouteNode from, BeamCandidates *offers)
{
    for (int key = 1; key < TWISTS_OF_AXIS; key++) {
        Twist pair[2] = {twist, twist};
        bool parts_cuts = key != twist_key(AXIS_X, twist.quarters);
        bool splits_each = planner->splits;
        for (int cut = 0; cut < CUTS; cut++) {
            const int first = pair[0].quarters[cut] = key >> 2 * (CUTS - 1 - cut) & 3;
            const int rest = pair[1].quarters[cut] = (uint8_t)((twist.quarters[cut] - first) & 3);
            parts_cuts &= !first || !rest;
            splits_each &= twist.quarters[cut] ? first && rest : !first;
        }
        if (parts_cuts || splits_each)
            offer_pair(planner, splits_each ? WAY_ONE_STEP : WAY_ANY, pair, from, offers);
    }
}

// For the twist about the rig's `face`. The cube always lies the same way for this, so that ties
// fall alike whoever asks first.
static void work_out(const Planner *planner, Way way, Twist twist, uint16_t pose, Face face,
                     Beam *found)
{
    RouteNode from = {pose, 0};
    twist.axis = AXIS_X;
    while (planner->faces[from.orientation][AXIS_X] != face)
        from.orientation++;
    BeamCandidates offers;
    beam_candidates_init(&offers, &planner->routes);
    offer_steps(planner, twist, from, &offers);
    if (way == WAY_ANY)
        offer_pairs(planner, twist, from, &offers);
    beam_candidates_finish(&offers, true, found);
    for (Arrival *to = found->at; to < found->at + found->count; to++)
        to->place.orientation = planner->routes.between[from.orientation][to->place.orientation];
}

// Their orientations are rotations from that of `from`. If memory is short they are not kept.
static const Beam *outcomes_of(const Planner *planner, Way way, Twist twist, RouteNode from,
                               Beam *found)
{
    const Face face = planner->faces[from.orientation][twist.axis];
    _Atomic(Beam *) *known =
        &planner->outcomes[from.pose][((int)way * FACE_COUNT + (int)face) * TWISTS_OF_AXIS +
                                      twist_key(AXIS_X, twist.quarters)];
    Beam *kept = *known;
    if (kept)
        return kept;
    work_out(planner, way, twist, from.pose, face, found);
    const size_t bytes = offsetof(Beam, at) + (size_t)found->count * sizeof(Arrival);
    void *copy = malloc(bytes);
    if (copy && !atomic_compare_exchange_strong(known, &kept, memcpy(copy, found, bytes)))
        free(copy);
    return found;
}

int planner_estimate_ms(const Planner *planner, const RigState *state, const Turn *turns, int count)
{
    const Kinematics *kinematics = planner_kinematics(planner);
    Twist twists[MOVES_MAX];
    const int length = moves_to_twists(turns, count, kinematics->size, twists);
    const int pose = graph_find(&planner->routes.graph, &state->pose);
    Beam beam;
    beam.count = length > 0 && pose >= 0;
    beam.at[0] = (Arrival){0, {(uint16_t)pose, state->orientation}};
    BeamCandidates offers;
    beam_candidates_init(&offers, &planner->routes);
    for (int i = 0; i < length; i++) {
        for (const Arrival *from = beam.at; from < beam.at + beam.count; from++)
            offer_twist(planner, WAY_ANY, twists[i], *from, &offers);
        beam_candidates_finish(&offers, false, &beam);
    }
    if (beam.count)
        return beam.at[0].ms - kinematics->turn_settle_ms;
    // With nothing to follow, or only dead ends, the planner decides.
    const int ms = planner_ms(planner, state, turns, count, &(Error){0});
    return ms < 0 ? ROUTE_NONE : ms;
}
