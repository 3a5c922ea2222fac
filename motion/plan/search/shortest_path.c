// A shortest path by dynamic programming over a layered graph, with dominance pruning.
//
// The graph has one level for each twist. What a rig can do next depends only on its pose and the
// cube's orientation, so a level needs only the quickest arrival at each of those. To go on from a
// level, the search takes the quickest route to each edge that makes the next twist, and then that
// edge. It then drops each node that another one dominates (see routes_dominates). That never
// loses the quickest plan, and keeps the levels small.
//
// The cuts of a twist may turn in any order, one at a time or at once. So a level has a frontier
// for each amount of progress, and each is reached from all the earlier ones that can lead to it.
//
// A rig with many poses can have thousands of nodes in a frontier, of which none dominates another.
// Its frontiers keep only their quickest nodes, which makes this a beam search.
#include "motion/plan/search/shortest_path.h"

#include "common/base/cancel.h"
#include "common/base/memory.h"

#include <string.h>

enum { LEVEL_FRONTIERS = 1 << 2 * CUTS, UNKNOWN = -1 };
// A narrowed level looks up at most this many routes, unless that would leave it too few nodes.
enum { LEVEL_ROUTES = 1500000, WIDTH_LEAST = 4 };
_Static_assert(MOVES_MAX <= UINT16_MAX && POSES_MAX * ROTATION_COUNT <= UINT16_MAX,
               "levels and route nodes are counted in 16 bits");

// The quickest route from a frontier to a route node, found when it is first needed.
struct Approach {
    int ms;
    uint32_t previous;
};

// A finished frontier, from which later ones of the same level are reached.
typedef struct {
    Frontier frontier;
    int progress; // 0 for the level before
    Approach *approaches;
} PathSource;

static size_t route_node_count(const PathSearch *search)
{
    return (size_t)search->twists->routes->graph.pose_count * ROTATION_COUNT;
}

static int by_time(const void *one, const void *other)
{
    const PathNode *a = one;
    const PathNode *b = other;
    if (a->ms != b->ms)
        return a->ms - b->ms;
    if (a->node.pose != b->node.pose)
        return a->node.pose - b->node.pose;
    return a->node.orientation - b->node.orientation;
}

// Adds a node to the frontier, which keeps only the quickest for each pose and orientation.
static void add_node(PathSearch *search, Frontier *frontier, const PathNode *added)
{
    PathNode *nodes = search->nodes + frontier->first;
    uint16_t *index = &search->index_of[added->node.pose][added->node.orientation];
    if (!*index)
        *index = (uint16_t)++frontier->count;
    else if (added->ms >= nodes[*index - 1].ms)
        return;
    nodes[*index - 1] = *added;
}

static Approach approach(const PathSearch *search, const PathSource *source, RouteNode to)
{
    Approach *known = &source->approaches[to.pose * ROTATION_COUNT + to.orientation];
    if (known->ms != UNKNOWN)
        return *known;
    const PathNode *nodes = search->nodes;
    const Routes *routes = search->twists->routes;
    Approach best = {.ms = ROUTE_NONE};
    // The nodes are sorted by time, so those no earlier than the best cannot improve on it.
    for (size_t i = source->frontier.first;
         i < source->frontier.first + source->frontier.count && nodes[i].ms < best.ms; i++) {
        const int ms = nodes[i].ms + routes_ms(routes, nodes[i].node, to);
        if (ms < best.ms)
            best = (Approach){ms, (uint32_t)i};
    }
    return *known = best;
}

// Adds to the frontier every way of making this twist after the source.
static void expand(PathSearch *search, Frontier *frontier, const PathSource *source, Twist twist)
{
    const Routes *routes = search->twists->routes;
    for (Symmetry before = 0; before < ROTATION_COUNT; before++) {
        const TwistEdges edges = twist_index_find(search->twists, twist, before);
        for (const TwistEdge *edge = edges.first; edge < edges.end; edge++) {
            const Approach ready = approach(search, source, (RouteNode){edge->from, before});
            const Symmetry after = routes->then[before][edge->rotation[edges.is_ahead]];
            if (ready.ms < ROUTE_NONE)
                add_node(search, frontier,
                         &(PathNode){.ms = ready.ms + edge->ms,
                                     .node = {edge->to, after},
                                     .before = before,
                                     .level = search->level,
                                     .previous = ready.previous,
                                     .edge = edge->edge});
        }
    }
}

// Sorts the frontier by time, keeps up to `width` undominated nodes, and makes it the last.
static void prune_frontier(PathSearch *search, Frontier *frontier, size_t width)
{
    const Routes *routes = search->twists->routes;
    PathNode *nodes = search->nodes + frontier->first;
    qsort(nodes, frontier->count, sizeof *nodes, by_time);
    for (size_t i = 0; i < frontier->count; i++)
        search->index_of[nodes[i].node.pose][nodes[i].node.orientation] = 0;
    size_t kept = 0;
    for (size_t i = 0; i < frontier->count && kept < width; i++) {
        const PathNode next = nodes[i];
        size_t other = 0;
        while (other < kept &&
               !routes_dominates(routes, (Arrival){nodes[other].ms, nodes[other].node},
                                 (Arrival){next.ms, next.node}))
            other++;
        nodes[kept] = next;
        kept += other == kept;
    }
    frontier->count = kept;
    search->count += kept;
    search->last = *frontier;
}

// The progress of a twist is a number with a digit in base 4 for each cut. Between NOT_BEGUN and
// DONE are the two other amounts by which a wrist with a range may make the first part of its turn.
enum { NOT_BEGUN = 0, DONE = 3 };

static int digit_of(int progress, int cut)
{
    return progress >> 2 * cut & 3;
}

// Returns whether this twist can ever be at this progress.
static bool is_on_the_way(const TwistIndex *index, Twist twist, int progress)
{
    for (int cut = 0; cut < CUTS; cut++) {
        const int digit = digit_of(progress, cut);
        if (digit == NOT_BEGUN)
            continue;
        if (!twist.quarters[cut])
            return false;
        if (digit != DONE && !index->splits_turns)
            return false;
    }
    return true;
}

// Returns how far a cut that must turn by `whole` has turned at this digit.
static int quarters_at(int whole, int digit)
{
    if (digit == NOT_BEGUN)
        return 0;
    if (digit == DONE)
        return whole;
    return digit + (digit >= whole);
}

// Reduces the twist to its part between two amounts of progress. Returns false if that would take a
// cut back, or turn it in more than two parts.
static bool part_between(Twist *twist, int from, int to)
{
    bool advances = true;
    for (int cut = 0; cut < CUTS; cut++) {
        const int first = digit_of(from, cut);
        const int last = digit_of(to, cut);
        const int whole = twist->quarters[cut];
        advances &= first == last || first == NOT_BEGUN || last == DONE;
        twist->quarters[cut] = (quarters_at(whole, last) - quarters_at(whole, first)) & 3;
    }
    return advances;
}

// The last frontier, as the level's source number `index`.
static PathSource last_as_source(PathSearch *search, size_t index, int progress)
{
    Approach *approaches = search->approaches + index * route_node_count(search);
    memset(approaches, UNKNOWN, route_node_count(search) * sizeof *approaches);
    return (PathSource){search->last, progress, approaches};
}

static bool make_room_for_frontier(PathSearch *search, Error *error)
{
    PathNode *nodes = memory_grow(search->nodes, &search->capacity,
                                  search->count + route_node_count(search), sizeof *nodes, error);
    if (!nodes)
        return false;
    search->nodes = nodes;
    return true;
}

// Returns how many nodes each frontier of this twist's level may keep.
static size_t level_width(const PathSearch *search, Twist twist)
{
    if (search->is_exact)
        return SIZE_MAX;
    size_t frontiers = 0;
    for (int progress = 0; progress < LEVEL_FRONTIERS; progress++)
        frontiers += is_on_the_way(search->twists, twist, progress);
    return WIDTH_LEAST + LEVEL_ROUTES / (frontiers * route_node_count(search));
}

static bool add_level(PathSearch *search, Twist twist, Error *error)
{
    PathSource sources[LEVEL_FRONTIERS];
    sources[0] = last_as_source(search, 0, 0);
    size_t count = 1;
    const size_t width = level_width(search, twist);
    search->level++;
    for (int progress = 1; progress < LEVEL_FRONTIERS; progress++) {
        if (!is_on_the_way(search->twists, twist, progress))
            continue;
        if (!make_room_for_frontier(search, error))
            return false;
        Frontier frontier = {.first = search->count};
        for (const PathSource *source = sources; source < sources + count; source++) {
            Twist part = twist;
            if (part_between(&part, source->progress, progress))
                expand(search, &frontier, source, part);
        }
        prune_frontier(search, &frontier, width);
        sources[count] = last_as_source(search, count, progress);
        count++;
    }
    return true;
}

// Keeps only the last frontier and the nodes on the way to it, so that long sequences fit in
// memory.
static bool compact(PathSearch *search, Error *error)
{
    PathNode *nodes = search->nodes;
    uint32_t *moved_to = memory_new(search->count, sizeof *moved_to, error); // from 1
    if (!moved_to)
        return false;
    for (size_t last = search->last.first; last < search->count; last++)
        for (size_t i = last; !moved_to[i]; i = nodes[i].previous)
            moved_to[i] = 1;
    uint32_t kept = 0;
    for (size_t i = 0; i < search->count; i++)
        if (moved_to[i]) {
            moved_to[i] = ++kept;
            nodes[kept - 1] = nodes[i];
            nodes[kept - 1].previous = moved_to[nodes[i].previous] - 1;
        }
    free(moved_to);
    search->count = search->compacted_count = kept;
    search->last.first = kept - search->last.count;
    return true;
}

static bool search_levels(PathSearch *search, RouteNode start, const Twist *twists, int count,
                          Error *error)
{
    const TwistIndex *index = search->twists;
    const size_t frontiers = (size_t)1 << (index->splits_turns ? 2 * CUTS : CUTS);
    search->index_of = memory_new(route_node_count(search), sizeof(uint16_t), error);
    if (!search->index_of)
        return false;
    search->approaches = memory_new(frontiers * route_node_count(search), sizeof(Approach), error);
    if (!search->approaches)
        return false;
    if (!make_room_for_frontier(search, error))
        return false;
    search->nodes[search->count++] = (PathNode){.node = start};
    for (int i = 0; i < count && search->last.count; i++) {
        if (!cancel_check(error))
            return false;
        const bool has_doubled = search->count > 2 * search->compacted_count;
        if (has_doubled && !compact(search, error))
            return false;
        if (!add_level(search, twists[i], error))
            return false;
    }
    return true;
}

bool shortest_path_search(PathSearch *search, const TwistIndex *index, RouteNode start,
                          const Twist *twists, int count, Error *error)
{
    const bool is_exact = index->routes->graph.pose_count <= EXACT_POSES_MAX;
    *search = (PathSearch){.twists = index, .last = {0, 1}, .is_exact = is_exact};
    if (!search_levels(search, start, twists, count, error))
        return false;
    if (search->last.count || is_exact)
        return true;
    // The beam kept only dead ends, which only a rig that cannot turn some wrist back has.
    shortest_path_release(search);
    *search = (PathSearch){.twists = index, .last = {0, 1}, .is_exact = true};
    return search_levels(search, start, twists, count, error);
}

void shortest_path_release(PathSearch *search)
{
    free(search->nodes);
    free((void *)search->index_of);
    free(search->approaches);
}
