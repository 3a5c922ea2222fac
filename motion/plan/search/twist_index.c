// Sorts the pose graph's twisting edges by their twist, with a counting sort.
#include "motion/plan/search/twist_index.h"

#include "common/base/memory.h"

static int key_of(const PoseEdge *edge, int size)
{
    uint8_t quarters[CUTS] = {0};
    for (int cut = 0; cut + 1 < size; cut++)
        quarters[cut] = (edge->effect.quarters[cut] - edge->effect.quarters[cut + 1]) & 3;
    return twist_index_key(edge->effect.axis, quarters);
}

// Returns whether plans may use the edge to twist the cube. With only some of a rig's poses, an
// edge may end where the graph has no way back to the start.
static bool is_usable(const Routes *routes, int start, const PoseEdge *edge)
{
    if (!effect_twists(&edge->effect, routes->graph.kinematics->size))
        return false;
    return !routes->graph.selection.is_partial || routes_connect(routes, edge->to, start);
}

static bool sort_edges(TwistIndex *index, Error *error)
{
    const PoseGraph *graph = &index->routes->graph;
    const int size = graph->kinematics->size;
    const Pose start_pose = mechanism_start_pose(graph->kinematics);
    const int start = graph_find(graph, &start_pose);
    for (const PoseEdge *edge = graph->edges; edge < graph->edges + graph->edge_count; edge++)
        if (is_usable(index->routes, start, edge))
            index->first[key_of(edge, size) + 1]++;
    size_t next[TWIST_KEYS];
    for (int key = 0; key < TWIST_KEYS; key++) {
        next[key] = index->first[key];
        index->first[key + 1] += index->first[key];
    }
    index->edges = memory_new(index->first[TWIST_KEYS] + 1, sizeof *index->edges, error);
    if (!index->edges)
        return false;
    for (uint32_t i = 0; i < graph->edge_count; i++) {
        const PoseEdge *edge = &graph->edges[i];
        if (!is_usable(index->routes, start, edge))
            continue;
        const Face face = face_on(edge->effect.axis, 1);
        index->edges[next[key_of(edge, size)]++] =
            (TwistEdge){.from = edge->from,
                        .to = edge->to,
                        .rotation = {symmetry_about(face, edge->effect.quarters[0]),
                                     symmetry_about(face, edge->effect.quarters[size - 1])},
                        .ms = edge->ms,
                        .edge = i};
    }
    return true;
}

bool twist_index_init(TwistIndex *index, const Routes *routes, Error *error)
{
    const Kinematics *kinematics = routes->graph.kinematics;
    index->routes = routes;
    EACH_ARM (arm, kinematics)
        index->splits_turns |= kinematics->arms[arm].is_limited;
    for (Symmetry orientation = 0; orientation < ROTATION_COUNT; orientation++)
        for (Axis axis = AXIS_X; axis < AXIS_COUNT; axis++)
            index->faces[orientation][axis] = symmetry_move_face(orientation, face_on(axis, 1));
    return sort_edges(index, error);
}

void twist_index_release(TwistIndex *index)
{
    free(index->edges);
}

TwistEdges twist_index_find(const TwistIndex *index, Twist twist, Symmetry orientation)
{
    const int cuts = index->routes->graph.kinematics->size - 1;
    const Face face = index->faces[orientation][twist.axis];
    const bool is_ahead = face_side(face) > 0;
    uint8_t quarters[CUTS] = {0};
    for (int cut = 0; cut < cuts; cut++)
        quarters[cut] = twist.quarters[is_ahead ? cut : cuts - 1 - cut];
    const size_t *first = &index->first[twist_index_key(face_axis(face), quarters)];
    return (TwistEdges){index->edges + first[0], index->edges + first[1], is_ahead};
}
