// All-pairs shortest paths over poses and orientations, by the Bellman-Ford algorithm with a queue.
// A route's time depends only on the rotation that it makes, so one search from each pose serves
// all 24 starting orientations.
#include "motion/plan/poses/routes.h"

#include "common/base/memory.h"
#include "motion/plan/poses/entry.h"

// An edge of the pose graph that twists nothing.
typedef struct {
    uint16_t to;
    Symmetry rotation;
    int ms;
} RouteEdge;

typedef struct {
    RouteEdge *items;
    size_t first[POSES_MAX + 1]; // of the items that leave each pose
} RouteEdges;

static Symmetry rotation_of(const PoseEdge *edge)
{
    return symmetry_about(face_on(edge->effect.axis, 1), edge->effect.quarters[0]);
}

// Lowers the times in `to` wherever this edge is quicker. Both arrays are by orientation. Returns
// whether any time fell.
static bool relax(const Routes *routes, const int *restrict from, const RouteEdge *edge,
                  int *restrict to)
{
    int sooner = 0;
    if (edge->rotation == 0) { // by far the commonest, and a few vector instructions
        for (int i = 0; i < ROTATION_COUNT; i++) {
            const int ms = from[i] + edge->ms;
            sooner |= ms < to[i];
            to[i] = ms < to[i] ? ms : to[i];
        }
        return sooner;
    }
    for (int i = 0; i < ROTATION_COUNT; i++) {
        int *end = &to[routes->then[i][edge->rotation]];
        sooner |= from[i] + edge->ms < *end;
        *end = from[i] + edge->ms < *end ? from[i] + edge->ms : *end;
    }
    return sooner;
}

// Relaxes the edges of each pose that has improved, until none does.
static void search_from(Routes *routes, const RouteEdges *edges, int start)
{
    const int count = routes->graph.pose_count;
    int(*ms)[ROTATION_COUNT] = &routes->ms[(size_t)start * (size_t)count];
    for (int i = 0; i < count * ROTATION_COUNT; i++)
        ms[i / ROTATION_COUNT][i % ROTATION_COUNT] = ROUTE_NONE;
    ms[start][0] = 0;
    uint16_t waiting[POSES_MAX] = {(uint16_t)start};
    bool is_waiting[POSES_MAX] = {0};
    for (size_t head = 0, tail = 1; head < tail; head++) {
        const int pose = waiting[head % POSES_MAX];
        int from[ROTATION_COUNT];
        for (int i = 0; i < ROTATION_COUNT; i++)
            from[i] = ms[pose][i];
        is_waiting[pose] = false;
        for (const RouteEdge *edge = &edges->items[edges->first[pose]];
             edge < &edges->items[edges->first[pose + 1]]; edge++)
            if (relax(routes, from, edge, ms[edge->to]) && !is_waiting[edge->to]) {
                is_waiting[edge->to] = true;
                waiting[tail++ % POSES_MAX] = edge->to;
            }
    }
}

bool routes_init(Routes *routes, const Kinematics *kinematics, int most_poses, Error *error)
{
    const PoseGraph *graph = &routes->graph;
    for (Symmetry one = 0; one < ROTATION_COUNT; one++)
        for (Symmetry other = 0; other < ROTATION_COUNT; other++) {
            routes->then[one][other] = symmetry_compose(one, other);
            routes->between[one][other] = symmetry_compose(symmetry_inverse(one), other);
        }
    RouteEdges edges = {0};
    if (!graph_init(&routes->graph, kinematics, most_poses, error))
        return false;
    const size_t poses = (size_t)graph->pose_count;
    routes->ms = memory_new(poses * poses, sizeof *routes->ms, error);
    if (!routes->ms)
        return false;
    edges.items = memory_new(graph->edge_count + 1, sizeof *edges.items, error);
    if (!edges.items)
        return false;
    size_t count = 0;
    for (int pose = 0; pose < graph->pose_count; edges.first[++pose] = count)
        for (const PoseEdge *edge = &graph->edges[graph->first_edge[pose]];
             edge < &graph->edges[graph->first_edge[pose + 1]]; edge++)
            if (!effect_twists(&edge->effect, kinematics->size))
                edges.items[count++] = (RouteEdge){edge->to, rotation_of(edge), edge->ms};
    for (int pose = 0; pose < graph->pose_count; pose++)
        search_from(routes, &edges, pose);
    free(edges.items);
    return true;
}

void routes_release(Routes *routes)
{
    graph_release(&routes->graph);
    free((void *)routes->ms);
}

bool routes_find_node(const Routes *routes, const RigState *state, RouteNode *node, Error *error)
{
    const int pose = graph_find(&routes->graph, &state->pose);
    *node = (RouteNode){(uint16_t)pose, state->orientation};
    if (pose >= 0)
        return true;
    if (mechanism_may_rest(routes->graph.kinematics, &state->pose, error))
        error_record(error, ERROR_FAILED, "the arms are in no pose that a plan starts from");
    return FAIL_IN(error, "cannot plan");
}

bool routes_find_entry(const Routes *routes, RigState state, Arrival *entry, Error *error)
{
    Plan plan = {0};
    const bool ok = entry_plan(&routes->graph, &state.pose, &plan, error);
    entry->ms = plan_ms(&plan);
    plan_release(&plan);
    return ok && routes_find_node(routes, &state, &entry->node, error);
}

// Returns the first edge of the route, and sets `next` to where it leads. Routes are not stored:
// the edge is the one whose time and the rest's add up to the whole. NULL if there is no route.
static const PoseEdge *next_edge(const Routes *routes, RouteNode from, RouteNode to,
                                 RouteNode *next)
{
    const PoseGraph *graph = &routes->graph;
    const int ms = routes_ms(routes, from, to);
    if (ms >= ROUTE_NONE)
        return NULL;
    for (const PoseEdge *edge = &graph->edges[graph->first_edge[from.pose]];
         edge < &graph->edges[graph->first_edge[from.pose + 1]]; edge++) {
        *next = (RouteNode){edge->to, routes->then[from.orientation][rotation_of(edge)]};
        if (edge->ms + routes_ms(routes, *next, to) != ms)
            continue;
        if (!effect_twists(&edge->effect, graph->kinematics->size))
            return edge;
    }
    return NULL;
}

static bool fail_for_no_route(const Routes *routes, Error *error)
{
    return FAIL(error, ERROR_FAILED, "rig %s cannot rotate the cube so",
                routes->graph.kinematics->name);
}

bool routes_follow(const Routes *routes, RouteNode to, RigState *state, Plan *plan, Error *error)
{
    RouteNode at;
    if (!entry_plan(&routes->graph, &state->pose, plan, error))
        return false;
    if (!routes_find_node(routes, state, &at, error))
        return false;
    while (at.pose != to.pose || at.orientation != to.orientation) {
        const PoseEdge *edge = next_edge(routes, at, to, &at);
        if (!edge)
            return fail_for_no_route(routes, error);
        if (!graph_take(&routes->graph, edge, &state->pose, plan, error))
            return false;
        state->orientation = at.orientation;
    }
    return true;
}

bool routes_follow_squaring(const Routes *routes, RouteNode to, RigState *state, Plan *plan,
                            Error *error)
{
    const PoseGraph *graph = &routes->graph;
    RouteNode from;
    if (!routes_find_node(routes, state, &from, error))
        return false;
    Arrival best = {.ms = ROUTE_NONE};
    const PoseEdge *best_edge = NULL;
    for (const PoseEdge *edge = graph->edges; edge < graph->edges + graph->edge_count; edge++) {
        if (!edge->squares)
            continue;
        for (RouteNode via = {edge->from, 0}; via.orientation < ROTATION_COUNT; via.orientation++) {
            const RouteNode after = {edge->to, routes->then[via.orientation][rotation_of(edge)]};
            const int ms = routes_ms(routes, from, via) + edge->ms + routes_ms(routes, after, to);
            if (ms < best.ms) {
                best = (Arrival){ms, via};
                best_edge = edge;
            }
        }
    }
    if (!best_edge)
        return FAIL(error, ERROR_INPUT,
                    "rig %s cannot square the cube, since the arms that do so cannot all slide in; "
                    "leave out [squaring] every_turns",
                    graph->kinematics->name);
    if (!routes_follow(routes, best.node, state, plan, error))
        return false;
    if (!graph_take(graph, best_edge, &state->pose, plan, error))
        return false;
    state->orientation = routes->then[state->orientation][rotation_of(best_edge)];
    return routes_follow(routes, to, state, plan, error);
}

bool routes_connect(const Routes *routes, int from, int to)
{
    for (RouteNode end = {(uint16_t)to, 0}; end.orientation < ROTATION_COUNT; end.orientation++)
        if (routes_ms(routes, (RouteNode){(uint16_t)from, 0}, end) < ROUTE_NONE)
            return true;
    return false;
}

bool routes_reach(const Routes *routes, const Pose *slides, Symmetry orientation, RigState *state,
                  Plan *plan, Error *error)
{
    RouteNode from;
    if (!entry_plan(&routes->graph, &state->pose, plan, error))
        return false;
    if (!routes_find_node(routes, state, &from, error))
        return false;
    Arrival best = {.ms = ROUTE_NONE};
    for (RouteNode to = {0, orientation}; to.pose < routes->graph.pose_count; to.pose++) {
        const int ms = routes_ms(routes, from, to);
        if (ms >= best.ms)
            continue;
        if (pose_has_same_depths(&routes->graph.poses[to.pose], slides))
            best = (Arrival){ms, to};
    }
    if (best.ms == ROUTE_NONE)
        return fail_for_no_route(routes, error);
    return routes_follow(routes, best.node, state, plan, error);
}
