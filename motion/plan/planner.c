// A shortest path through the moves, a level for each twist.
#include "common/base/cancel.h"
#include "common/base/memory.h"
#include "motion/plan/search/shortest_path.h"

const Kinematics *planner_kinematics(const Planner *planner)
{
    return planner->routes.graph.kinematics;
}

static int key_of(const PoseEdge *step, int size)
{
    uint8_t quarters[CUTS] = {0};
    for (int cut = 0; cut + 1 < size; cut++)
        quarters[cut] = (step->effect.quarters[cut] - step->effect.quarters[cut + 1]) & 3;
    return twist_key(step->effect.axis, quarters);
}

static bool sort_steps(Planner *planner, Error *error)
{
    const PoseGraph *graph = &planner->routes.graph;
    const int size = graph->kinematics->size;
    size_t next[TWIST_KEYS] = {0};
    for (const PoseEdge *step = graph->edges; step < graph->edges + graph->edge_count; step++)
        planner->first[key_of(step, size) + 1] += effect_twists(&step->effect, size);
    for (int key = 0; key < TWIST_KEYS; key++)
        planner->first[key + 1] += next[key] = planner->first[key];
    planner->twist_steps = memory_new(planner->first[TWIST_KEYS] + 1, sizeof(TwistEdge), error);
    for (uint32_t i = 0; planner->twist_steps && i < graph->edge_count; i++) {
        const PoseEdge *step = &graph->edges[i];
        const Face face = face_on(step->effect.axis, 1);
        if (effect_twists(&step->effect, size))
            planner->twist_steps[next[key_of(step, size)]++] =
                (TwistEdge){step->from,
                            step->to,
                            {symmetry_about(face, step->effect.quarters[0]),
                             symmetry_about(face, step->effect.quarters[size - 1])},
                            step->ms,
                            i};
    }
    return planner->twist_steps != NULL;
}

// A range, or the squaring, may let each cut turn once and still leave the rig stuck later.
static bool check_every_cut(const Planner *planner, Error *error)
{
    enum { REPEATS = 2, CYCLE = 4 };
    const Kinematics *kinematics = planner_kinematics(planner);
    const RigState start = {mechanism_start_pose(kinematics), 0};
    for (int i = 0; i < AXIS_COUNT * (kinematics->size - 1); i++) {
        const Face face = face_on((Axis)(i % AXIS_COUNT), 1);
        const Turn turn = turn_make(face, 1, 1 + i / AXIS_COUNT, 1);
        const int ms = planner_ms(planner, &start, &turn, 1, error);
        if (ms < 0)
            return false;
        if (ms == ROUTE_NONE)
            return FAIL(error, ERROR_INPUT,
                        "rig %s cannot solve a %dx%dx%d: no way of moving its arms turns %d of the "
                        "layers at %c",
                        kinematics->name, kinematics->size, kinematics->size, kinematics->size,
                        turn.last, FACE_LETTERS[face]);
    }
    Turn turns[REPEATS * CYCLE * AXIS_COUNT];
    for (int i = 0; i < (int)COUNT_OF(turns); i++)
        turns[i] = turn_make(face_on((Axis)(i % AXIS_COUNT), 1), 1, 1, 1);
    const int ms = planner->splits || kinematics->square_every
                       ? planner_ms(planner, &start, turns, COUNT_OF(turns), error)
                       : 0;
    if (ms == ROUTE_NONE)
        return FAIL(error, ERROR_INPUT,
                    "rig %s cannot solve a cube: after some turns it can neither %s nor go on",
                    kinematics->name, planner->splits ? "turn a wrist back" : "square the cube");
    return ms >= 0;
}

Planner *planner_new(const Kinematics *kinematics, Error *error)
{
    Planner *planner = memory_new(1, sizeof *planner, error);
    if (!planner)
        return NULL;
    EACH_ARM (arm, kinematics)
        planner->splits |= kinematics->arms[arm].is_limited;
    for (Symmetry held = 0; held < ROTATION_COUNT; held++)
        for (Axis axis = AXIS_X; axis < AXIS_COUNT; axis++)
            planner->faces[held][axis] = symmetry_move_face(held, face_on(axis, 1));
    // Never cancelled: a robot that goes back to its old rig needs its planner.
    const CancelToken *token = cancel_attach(NULL);
    const bool ok = routes_init(&planner->routes, kinematics, error) &&
                    sort_steps(planner, error) &&
                    (planner->outcomes = memory_new((size_t)planner->routes.graph.pose_count,
                                                    sizeof *planner->outcomes, error)) &&
                    check_every_cut(planner, error);
    cancel_attach(token);
    if (ok)
        return planner;
    planner_free(planner);
    return NULL;
}

void planner_free(Planner *planner)
{
    if (!planner)
        return;
    for (int pose = 0; planner->outcomes && pose < planner->routes.graph.pose_count; pose++)
        for (size_t i = 0; i < COUNT_OF(*planner->outcomes); i++)
            free(planner->outcomes[pose][i]);
    free((void *)planner->outcomes);
    routes_release(&planner->routes);
    free(planner->twist_steps);
    free(planner);
}

int planner_ms(const Planner *planner, const RigState *state, const Turn *turns, int count,
               Error *error)
{
    const Kinematics *kinematics = planner_kinematics(planner);
    Twist twists[MOVES_MAX];
    const int length = moves_to_twists(turns, count, kinematics->size, twists);
    const int pose = graph_find(&planner->routes.graph, &state->pose);
    if (length == 0 || pose < 0)
        return length ? ROUTE_NONE : 0;
    Levels levels;
    int ms = -1;
    if (levels_search(&levels, planner, (RouteNode){(uint16_t)pose, state->orientation}, twists,
                      length, error))
        ms = levels.last.count ? levels.nodes[levels.last.first].ms - kinematics->turn_settle_ms
                               : ROUTE_NONE;
    levels_release(&levels);
    return ms;
}

// Takes the steps to the last level's quickest node. `legs` is NULL, or gets each level's end.
static bool write_plan(const Levels *levels, RigState *state, Plan *plan, PlanSection *legs, Error *error)
{
    if (!levels->last.count)
        return FAIL(error, ERROR_FAILED, "cannot plan: the rig has no way to make these moves");
    const PathNode **path =
        memory_new((size_t)levels->level * 2 * CUTS, sizeof(const PathNode *), error);
    if (!path)
        return false;
    size_t count = 0;
    for (const PathNode *node = &levels->nodes[levels->last.first]; node->level > 0;
         node = &levels->nodes[node->previous])
        path[count++] = node;
    const Routes *routes = &levels->planner->routes;
    bool ok = true;
    while (ok && count-- > 0) {
        const PathNode *node = path[count];
        const PoseEdge *step = &routes->graph.edges[node->step];
        ok = routes_follow(routes, (RouteNode){step->from, node->before}, state, plan, error) &&
             graph_take(&routes->graph, step, &state->pose, plan, error);
        state->orientation = node->place.orientation;
        if (legs)
            legs[node->level - 1] = (PlanSection){.groups = plan->count, .state = *state};
    }
    free((void *)path);
    return ok;
}

// Returns the number of twists, or -1 on failure.
static int plan_twists(const Planner *planner, RigState *state, const Turn *turns, int count,
                       Plan *plan, PlanSection *legs, Error *error)
{
    RouteNode start;
    if (!routes_find_node(&planner->routes, state, &start, error))
        return -1;
    Twist twists[MOVES_MAX];
    const int length = moves_to_twists(turns, count, planner_kinematics(planner)->size, twists);
    Levels levels;
    const bool ok = levels_search(&levels, planner, start, twists, length, error) &&
                    write_plan(&levels, state, plan, legs, error);
    levels_release(&levels);
    return ok ? length : -1;
}

bool planner_plan(const Planner *planner, RigState *state, const Turn *turns, int count, Plan *plan,
                  Error *error)
{
    return plan_twists(planner, state, turns, count, plan, NULL, error) >= 0;
}

int planner_plan_sections(const Planner *planner, RigState state, const Turn *turns, int count,
                      Plan *plan, PlanSection *legs, Error *error)
{
    const int twists = plan_twists(planner, &state, turns, count, plan, legs, error);
    if (twists < 0)
        return 0;
    int runs = 0;
    for (int made = 1; made <= count; made++)
        if (made == count || face_axis(turns[made].face) != face_axis(turns[made - 1].face))
            legs[runs++].turns = made;
    if (runs != twists) { // some cancel, so the plan has no step that ends them
        legs[0] = (PlanSection){count, plan->count, state};
        runs = 1;
    }
    for (PlanSection *leg = legs; leg < legs + runs; leg++) {
        const Symmetry carried =
            moves_corner_rotation(turns, leg->turns, planner_kinematics(planner)->size);
        leg->state.orientation = symmetry_compose(symmetry_inverse(carried), leg->state.orientation);
    }
    return runs;
}

bool planner_lacks_face(const Planner *planner, const RigState *state, Face face)
{
    int turns[DETOUR_GROUPS_MAX][ARM_COUNT];
    return mechanism_detour(planner_kinematics(planner),
                            symmetry_move_face(state->orientation, face), 1, turns) > 0;
}
