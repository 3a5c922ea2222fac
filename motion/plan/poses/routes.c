// Shortest paths over poses and orientations. A route's time depends only on the rotation that it
// makes, so one search from each pose serves all 24 starting orientations.
#include "motion/plan/poses/routes.h"

#include "common/base/memory.h"

// A step that twists nothing.
typedef struct {
    uint16_t to;
    Symmetry rotation;
    int ms;
} Link;

typedef struct {
    Link *items;
    size_t first[POSES_MAX + 1];
} Links;

static Symmetry rotation_of(const PoseEdge *step)
{
    return symmetry_about(face_on(step->effect.axis, 1), step->effect.quarters[0]);
}

static bool relax(const Routes *routes, const int *restrict from, const Link *link,
                  int *restrict to)
{
    int sooner = 0;
    if (link->rotation == 0) { // by far the commonest, and a few vector instructions
        for (int i = 0; i < ROTATION_COUNT; i++) {
            const int ms = from[i] + link->ms;
            sooner |= ms < to[i];
            to[i] = ms < to[i] ? ms : to[i];
        }
        return sooner;
    }
    for (int i = 0; i < ROTATION_COUNT; i++) {
        int *end = &to[routes->then[i][link->rotation]];
        sooner |= from[i] + link->ms < *end;
        *end = from[i] + link->ms < *end ? from[i] + link->ms : *end;
    }
    return sooner;
}

// Relaxes the links of each pose that has improved, until none does.
static void search_from(Routes *routes, const Links *links, int start)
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
        for (const Link *link = &links->items[links->first[pose]];
             link < &links->items[links->first[pose + 1]]; link++)
            if (relax(routes, from, link, ms[link->to]) && !is_waiting[link->to]) {
                is_waiting[link->to] = true;
                waiting[tail++ % POSES_MAX] = link->to;
            }
    }
}

bool routes_init(Routes *routes, const Kinematics *kinematics, Error *error)
{
    const PoseGraph *graph = &routes->graph;
    for (Symmetry one = 0; one < ROTATION_COUNT; one++)
        for (Symmetry other = 0; other < ROTATION_COUNT; other++) {
            routes->then[one][other] = symmetry_compose(one, other);
            routes->between[one][other] = symmetry_compose(symmetry_inverse(one), other);
        }
    Links links = {0};
    if (!graph_init(&routes->graph, kinematics, error) ||
        !(routes->ms = memory_new((size_t)graph->pose_count * (size_t)graph->pose_count,
                                  sizeof *routes->ms, error)) ||
        !(links.items = memory_new(graph->edge_count + 1, sizeof *links.items, error)))
        return false;
    size_t count = 0;
    for (int pose = 0; pose < graph->pose_count; links.first[++pose] = count)
        for (const PoseEdge *step = &graph->edges[graph->first_edge[pose]];
             step < &graph->edges[graph->first_edge[pose + 1]]; step++)
            if (!effect_twists(&step->effect, kinematics->size))
                links.items[count++] = (Link){step->to, rotation_of(step), step->ms};
    for (int pose = 0; pose < graph->pose_count; pose++)
        search_from(routes, &links, pose);
    free(links.items);
    return true;
}

void routes_release(Routes *routes)
{
    graph_release(&routes->graph);
    free((void *)routes->ms);
}

bool routes_find_node(const Routes *routes, const RigState *state, RouteNode *place, Error *error)
{
    const int pose = graph_find(&routes->graph, &state->pose);
    *place = (RouteNode){(uint16_t)pose, state->orientation};
    if (pose >= 0)
        return true;
    if (mechanism_may_rest(routes->graph.kinematics, &state->pose, error))
        error_record(error, ERROR_FAILED, "the arms are in no pose that a plan starts from");
    return FAIL_IN(error, "cannot plan");
}

// NULL if there is no way.
static const PoseEdge *first_step(const Routes *routes, RouteNode from, RouteNode to, RouteNode *next)
{
    const PoseGraph *graph = &routes->graph;
    const int ms = routes_ms(routes, from, to);
    for (const PoseEdge *step = &graph->edges[graph->first_edge[from.pose]];
         ms < ROUTE_NONE && step < &graph->edges[graph->first_edge[from.pose + 1]]; step++) {
        *next = (RouteNode){step->to, routes->then[from.orientation][rotation_of(step)]};
        if (step->ms + routes_ms(routes, *next, to) == ms &&
            !effect_twists(&step->effect, graph->kinematics->size))
            return step;
    }
    return NULL;
}

bool routes_follow(const Routes *routes, RouteNode to, RigState *state, Plan *plan, Error *error)
{
    RouteNode at;
    bool ok = routes_find_node(routes, state, &at, error);
    while (ok && (at.pose != to.pose || at.orientation != to.orientation)) {
        const PoseEdge *step = first_step(routes, at, to, &at);
        ok = step ? graph_take(&routes->graph, step, &state->pose, plan, error)
                  : FAIL(error, ERROR_FAILED, "rig %s cannot rotate the cube so",
                         routes->graph.kinematics->name);
        state->orientation = ok ? at.orientation : state->orientation;
    }
    return ok;
}

bool routes_reach(const Routes *routes, const Pose *slides, Symmetry orientation, RigState *state,
                  Plan *plan, Error *error)
{
    RouteNode from;
    if (!routes_find_node(routes, state, &from, error))
        return false;
    RouteNode best = {0, orientation};
    int least = ROUTE_NONE;
    for (RouteNode to = best; to.pose < routes->graph.pose_count; to.pose++) {
        const bool fits = routes_ms(routes, from, to) < least &&
                          pose_has_same_depths(&routes->graph.poses[to.pose], slides);
        best = fits ? to : best;
        least = fits ? routes_ms(routes, from, to) : least;
    }
    return least < ROUTE_NONE ? routes_follow(routes, best, state, plan, error)
                              : FAIL(error, ERROR_FAILED, "rig %s cannot rotate the cube so",
                                     routes->graph.kinematics->name);
}
