// The planner's entry points. They reduce moves to twists, run one of the searches in search/, and
// write the path that it finds as groups.
#include "motion/plan/planner.h"

#include "common/base/cancel.h"
#include "common/base/memory.h"
#include "motion/mechanisms/timing/half_turns.h"
#include "motion/mechanisms/timing/overlap.h"
#include "motion/plan/search/shortest_path.h"

const Kinematics *planner_kinematics(const Planner *planner)
{
    return planner->routes.graph.kinematics;
}

// Fails unless the rig can turn each cut of each axis from its starting pose.
static bool check_every_cut(const Planner *planner, Error *error)
{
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
                        "layers at %c. Check [rig] arms, and each arm's layers, range and clash",
                        kinematics->name, kinematics->size, kinematics->size, kinematics->size,
                        turn.last, FACE_LETTERS[face]);
    }
    return true;
}

// A wrist's range, or the squaring, may let each cut turn once and still leave the rig stuck later.
// So this plans two full turns of a face on each axis.
static bool check_never_stuck(const Planner *planner, Error *error)
{
    enum { QUARTERS = 8 };
    const Kinematics *kinematics = planner_kinematics(planner);
    const bool has_range = planner->twists.splits_turns;
    if (!has_range && !kinematics->square_every)
        return true;
    const RigState start = {mechanism_start_pose(kinematics), 0};
    Turn turns[QUARTERS * AXIS_COUNT];
    for (int i = 0; i < (int)COUNT_OF(turns); i++)
        turns[i] = turn_make(face_on((Axis)(i % AXIS_COUNT), 1), 1, 1, 1);
    const int ms = planner_ms(planner, &start, turns, COUNT_OF(turns), error);
    if (ms == ROUTE_NONE)
        return FAIL(error, ERROR_INPUT,
                    "rig %s cannot solve a cube: after some turns it can neither %s nor go on. "
                    "Check %s",
                    kinematics->name, has_range ? "turn a wrist back" : "square the cube",
                    has_range ? "each arm's least_degrees, most_degrees and clash"
                              : "each arm's clash, or leave out [squaring] every_turns");
    return ms >= 0;
}

static void release(Planner *planner)
{
    free(planner->listed);
    estimate_release(&planner->estimator);
    twist_index_release(&planner->twists);
    routes_release(&planner->routes);
}

static bool build_with(Planner *planner, const Kinematics *kinematics, int most_poses, Error *error)
{
    planner->ends_ms = overlap_ends_ms(kinematics);
    if (!routes_init(&planner->routes, kinematics, most_poses, error))
        return false;
    if (kinematics_has_sketch(kinematics)) {
        planner->listed = twist_table_new(kinematics, error);
        return planner->listed != NULL;
    }
    if (!twist_index_init(&planner->twists, &planner->routes, error))
        return false;
    if (!estimate_init(&planner->estimator, &planner->twists, error))
        return false;
    if (!check_every_cut(planner, error))
        return false;
    return check_never_stuck(planner, error);
}

static bool build(Planner *planner, const Kinematics *kinematics, Error *error)
{
    if (build_with(planner, kinematics, QUICK_POSES_MAX, error))
        return true;
    // Only the poses that were left out can help.
    const PoseSelection *selection = &planner->routes.graph.selection;
    if (!selection->is_partial && !selection->omits_squaring)
        return false;
    release(planner);
    *planner = (Planner){0};
    return build_with(planner, kinematics, POSES_MAX, error);
}

Planner *planner_new(const Kinematics *kinematics, Error *error)
{
    Planner *planner = memory_new(1, sizeof *planner, error);
    if (!planner)
        return NULL;
    // Never cancelled: a robot that goes back to its old rig needs its planner.
    const CancelToken *token = cancel_attach(NULL);
    const bool is_built = build(planner, kinematics, error);
    cancel_attach(token);
    if (is_built)
        return planner;
    planner_free(planner);
    return NULL;
}

void planner_free(Planner *planner)
{
    if (!planner)
        return;
    release(planner);
    free(planner);
}

// Appends the route to `to`, after which a layer may turn. Where the graph's poses omit the
// squaring, it is added here, as late as the rig allows.
static bool write_approach(const Routes *routes, RouteNode to, RigState *state, Plan *plan,
                           Error *error)
{
    const PoseGraph *graph = &routes->graph;
    if (graph->selection.omits_squaring && state->pose.unsquared >= graph->kinematics->square_every)
        return routes_follow_squaring(routes, to, state, plan, error);
    return routes_follow(routes, to, state, plan, error);
}

// Appends the route to a path node's edge, and then that edge.
static bool write_node(const Routes *routes, const PathNode *node, RigState *state, Plan *plan,
                       Error *error)
{
    const PoseEdge *edge = &routes->graph.edges[node->edge];
    if (!write_approach(routes, (RouteNode){edge->from, node->before}, state, plan, error))
        return false;
    if (!graph_take(&routes->graph, edge, &state->pose, plan, error))
        return false;
    state->orientation = node->node.orientation;
    return true;
}

// Directs the half turns in the plan's groups from `first` on. `pose` is the one before them, and
// gets the one after. The `count` sections get their new wrist positions.
static bool direct_half_turns(const Kinematics *kinematics, Plan *plan, size_t first, Pose *pose,
                              PlanSection *sections, int count, Error *error)
{
    if (!half_turns_choose(kinematics, plan, first, error))
        return false;
    for (size_t i = first, section = 0; i < plan->count; i++) {
        mechanism_apply(kinematics, &plan->groups[i], pose);
        if (section < (size_t)count && sections[section].groups == i + 1)
            sections[section++].state.pose = *pose;
    }
    return true;
}

// Appends the search's quickest path to the plan. `sections` is NULL, or gets each twist's end.
static bool write_plan(const PathSearch *search, RigState *state, Plan *plan, PlanSection *sections,
                       Error *error)
{
    if (!search->last.count)
        return FAIL(error, ERROR_FAILED, "cannot plan: the rig has no way to make these moves");
    const PathNode **path = // backwards; each cut of a twist takes at most two edges
        memory_new((size_t)search->level * 2 * CUTS, sizeof(const PathNode *), error);
    if (!path)
        return false;
    const Kinematics *kinematics = search->twists->routes->graph.kinematics;
    const size_t first = plan->count;
    const Pose start = state->pose;
    size_t left = 0;
    for (const PathNode *node = &search->nodes[search->last.first]; node->level > 0;
         node = &search->nodes[node->previous])
        path[left++] = node;
    for (; left > 0; left--) {
        const PathNode *node = path[left - 1];
        if (!write_node(search->twists->routes, node, state, plan, error))
            break;
        if (sections)
            sections[node->level - 1] = (PlanSection){.groups = plan->count, .state = *state};
    }
    free((void *)path);
    if (left > 0)
        return false;
    if (!half_turns_matter(kinematics))
        return true;
    state->pose = start;
    return direct_half_turns(kinematics, plan, first, &state->pose, sections,
                             sections ? search->level : 0, error);
}

// Returns the time of the search's quickest path, or -1 on failure. The edges' costs do not add up
// to it where groups overlap or are added to them, so then the plan is written out.
static int path_ms(const PathSearch *search, RigState state, Error *error)
{
    const PoseGraph *graph = &search->twists->routes->graph;
    if (!kinematics_has_tolerances(graph->kinematics) && !graph->selection.omits_squaring &&
        graph_find(graph, &state.pose) >= 0)
        return search->nodes[search->last.first].ms - graph->kinematics->turn_settle_ms;
    Plan plan = {0};
    const int ms = write_plan(search, &state, &plan, NULL, error) ? plan_ms(&plan) : -1;
    plan_release(&plan);
    return ms;
}

int planner_ms(const Planner *planner, const RigState *state, const Turn *turns, int count,
               Error *error)
{
    const Kinematics *kinematics = planner_kinematics(planner);
    Twist twists[MOVES_MAX];
    const int length = moves_to_twists(turns, count, kinematics->size, twists);
    if (length == 0)
        return 0;
    if (planner->listed)
        return listed_plan_ms(planner->listed, state->orientation, twists, length);
    Arrival start;
    if (!routes_find_entry(&planner->routes, *state, &start, error))
        return ROUTE_NONE;
    PathSearch search;
    int ms = ROUTE_NONE;
    if (!shortest_path_search(&search, &planner->twists, start.node, twists, length, error))
        ms = -1;
    else if (search.last.count)
        ms = path_ms(&search, *state, error);
    shortest_path_release(&search);
    return ms;
}

int planner_estimate_ms(const Planner *planner, const RigState *state, const Turn *turns, int count)
{
    const Kinematics *kinematics = planner_kinematics(planner);
    Twist twists[MOVES_MAX];
    const int length = moves_to_twists(turns, count, kinematics->size, twists);
    if (length == 0)
        return 0;
    if (planner->listed)
        return listed_plan_ms(planner->listed, state->orientation, twists, length);
    Error unused;
    Arrival start;
    if (!routes_find_entry(&planner->routes, *state, &start, &unused))
        return ROUTE_NONE;
    // The estimate cannot see the directions of turns. Rigs that care have few poses.
    const int estimate = half_turns_matter(kinematics)
                             ? ROUTE_NONE
                             : estimate_ms(&planner->estimator, start.node, twists, length);
    if (estimate != ROUTE_NONE)
        return start.ms + estimate - kinematics->turn_settle_ms + planner->ends_ms;
    // There is no estimate, or the beam kept only dead ends, so the exact search decides.
    const int ms = planner_ms(planner, state, turns, count, &unused);
    return ms < 0 ? ROUTE_NONE : ms;
}

_Static_assert((int)AXIAL_NONE == (int)ROUTE_NONE, "both planners say alike that there is no plan");

static bool plan_listed_twists(const TwistTable *table, RigState *state, const Twist *twists,
                               int count, Plan *plan, PlanSection *sections, Error *error)
{
    Symmetry ends[MOVES_MAX];
    if (!listed_plan_choose(table, state->orientation, twists, count, ends, error))
        return false;
    for (int i = 0; i < count; i++) {
        if (!twist_table_write(table, twists[i], ends[i], state, plan, error))
            return false;
        if (sections)
            sections[i] = (PlanSection){.groups = plan->count, .state = *state};
    }
    return true;
}

// Returns the number of twists, or -1 on failure.
static int plan_twists(const Planner *planner, RigState *state, const Turn *turns, int count,
                       Plan *plan, PlanSection *sections, Error *error)
{
    Arrival start;
    if (!routes_find_entry(&planner->routes, *state, &start, error))
        return -1;
    Twist twists[MOVES_MAX];
    const int length = moves_to_twists(turns, count, planner_kinematics(planner)->size, twists);
    if (planner->listed)
        return plan_listed_twists(planner->listed, state, twists, length, plan, sections, error)
                   ? length
                   : -1;
    PathSearch search;
    bool ok = shortest_path_search(&search, &planner->twists, start.node, twists, length, error);
    if (ok)
        ok = write_plan(&search, state, plan, sections, error);
    shortest_path_release(&search);
    return ok ? length : -1;
}

bool planner_plan(const Planner *planner, RigState *state, const Turn *turns, int count, Plan *plan,
                  Error *error)
{
    return plan_twists(planner, state, turns, count, plan, NULL, error) >= 0;
}

int planner_plan_sections(const Planner *planner, RigState state, const Turn *turns, int count,
                          Plan *plan, PlanSection *sections, Error *error)
{
    const int twists = plan_twists(planner, &state, turns, count, plan, sections, error);
    if (twists < 0)
        return 0;
    int runs = 0;
    for (int made = 1; made <= count; made++)
        if (made == count || face_axis(turns[made].face) != face_axis(turns[made - 1].face))
            sections[runs++].turns = made;
    // If some runs cancel each other, the plan has no point that ends them. Nor has one message.
    if (runs != twists || planner_kinematics(planner)->sketch.message_moves > 1) {
        sections[0] = (PlanSection){.groups = plan->count, .turns = count, .state = state};
        runs = 1;
    }
    // The states follow one corner. The turns that are left are in the frame before that moved.
    for (PlanSection *section = sections; section < sections + runs; section++) {
        const Symmetry carried =
            moves_corner_rotation(turns, section->turns, planner_kinematics(planner)->size);
        section->state.orientation =
            symmetry_compose(symmetry_inverse(carried), section->state.orientation);
    }
    return runs;
}

bool planner_lacks_turn(const Planner *planner, Turn turn)
{
    if (planner->listed)
        return repertoire_lacks(&planner->listed->repertoire, turn);
    int turns[DETOUR_GROUPS_MAX][ARM_COUNT];
    return mechanism_detour(planner_kinematics(planner), turn.face, 1, turns) > 0;
}

Symmetry planner_solving_frame(const Planner *planner, const RigState *state)
{
    if (planner->listed && !planner->listed->repertoire.is_complete)
        return planner->listed->repertoire.wide_frame;
    return state->orientation;
}

bool planner_lacks_face(const Planner *planner, const RigState *state, Face face)
{
    return planner_lacks_turn(planner,
                              turn_make(symmetry_move_face(state->orientation, face), 1, 1, 1));
}
