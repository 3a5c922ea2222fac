// The cuts of a twist turn in any order, one at a time or at once. Each step is reached by the
// quickest route from any node before it.
#include "motion/plan/search/shortest_path.h"

#include "common/base/cancel.h"
#include "common/base/memory.h"

#include <string.h>

enum { LEVEL_FRONTS = 1 << 2 * CUTS, UNKNOWN = -1 };
_Static_assert(MOVES_MAX <= UINT16_MAX && POSES_MAX * ROTATION_COUNT <= UINT16_MAX,
               "levels and places are counted in 16 bits");

// The quickest way from a front to a place, found when it is first needed.
struct Approach {
    int ms;
    uint32_t previous;
};

typedef struct {
    Front front;
    int progress; // 0 for the level before
    Approach *approaches;
} Source;

int twist_key(Axis axis, const uint8_t quarters[CUTS])
{
    int key = (int)axis;
    for (int cut = 0; cut < CUTS; cut++)
        key = 4 * key + quarters[cut];
    return key;
}

Fitting level_fitting_steps(const Planner *planner, Twist twist, Symmetry held)
{
    const int cuts = planner_kinematics(planner)->size - 1;
    const Face face = planner->faces[held][twist.axis];
    const bool is_ahead = face_side(face) > 0;
    uint8_t quarters[CUTS] = {0};
    for (int cut = 0; cut < cuts; cut++)
        quarters[cut] = twist.quarters[is_ahead ? cut : cuts - 1 - cut];
    const size_t *first = &planner->first[twist_key(face_axis(face), quarters)];
    return (Fitting){planner->twist_steps + first[0], planner->twist_steps + first[1], is_ahead};
}

static size_t place_count(const Levels *levels)
{
    return (size_t)levels->planner->routes.graph.pose_count * ROTATION_COUNT;
}

static int by_time(const void *one, const void *other)
{
    const PathNode *a = one;
    const PathNode *b = other;
    return a->ms != b->ms                   ? a->ms - b->ms
           : a->place.pose != b->place.pose ? a->place.pose - b->place.pose
                                            : a->place.orientation - b->place.orientation;
}

static void offer(Levels *levels, Front *front, const PathNode *node)
{
    PathNode *nodes = levels->nodes + front->first;
    uint16_t *index = &levels->index_of[node->place.pose][node->place.orientation];
    if (!*index)
        *index = (uint16_t)++front->count;
    else if (node->ms >= nodes[*index - 1].ms)
        return;
    nodes[*index - 1] = *node;
}

static Approach approach(const Levels *levels, const Source *source, RouteNode to)
{
    Approach *known = &source->approaches[to.pose * ROTATION_COUNT + to.orientation];
    if (known->ms != UNKNOWN)
        return *known;
    const PathNode *nodes = levels->nodes;
    Approach best = {.ms = ROUTE_NONE};
    for (size_t i = source->front.first;
         i < source->front.first + source->front.count && nodes[i].ms < best.ms; i++) {
        const int ms = nodes[i].ms + routes_ms(&levels->planner->routes, nodes[i].place, to);
        if (ms < best.ms)
            best = (Approach){ms, (uint32_t)i};
    }
    return *known = best;
}

static void gather(Levels *levels, Front *front, const Source *source, Twist twist)
{
    const Planner *planner = levels->planner;
    for (Symmetry held = 0; held < ROTATION_COUNT; held++) {
        const Fitting steps = level_fitting_steps(planner, twist, held);
        for (const TwistEdge *step = steps.first; step < steps.end; step++) {
            const Approach ready = approach(levels, source, (RouteNode){step->from, held});
            const Symmetry after = planner->routes.then[held][step->rotation[steps.is_ahead]];
            if (ready.ms < ROUTE_NONE)
                offer(levels, front,
                      &(PathNode){.ms = ready.ms + step->ms,
                                  .place = {step->to, after},
                                  .before = held,
                                  .level = levels->level,
                                  .previous = ready.previous,
                                  .step = step->step});
        }
    }
}

// Sorts the nodes, and drops those that another reaches as soon by a route.
static void close_front(Levels *levels, Front *front)
{
    PathNode *nodes = levels->nodes + front->first;
    qsort(nodes, front->count, sizeof *nodes, by_time);
    size_t kept = 0;
    for (size_t i = 0; i < front->count; i++) {
        const PathNode node = nodes[i];
        size_t other = 0;
        while (other < kept && !routes_dominates(&levels->planner->routes,
                                               (Arrival){nodes[other].ms, nodes[other].place},
                                               (Arrival){node.ms, node.place}))
            other++;
        nodes[kept] = node;
        kept += other == kept;
        levels->index_of[node.place.pose][node.place.orientation] = 0;
    }
    front->count = kept;
    levels->count += kept;
    levels->last = *front;
}

// How far a twist has got has a digit in base 4 for each cut. Between NOT_BEGUN and DONE are the
// two other amounts by which a wrist with a range may make the first part of its turn.
enum { NOT_BEGUN = 0, DONE = 3 };

static int digit_of(int progress, int cut)
{
    return progress >> 2 * cut & 3;
}

static bool is_on_the_way(const Planner *planner, Twist twist, int progress)
{
    bool is = true;
    for (int cut = 0; cut < CUTS; cut++) {
        const int digit = digit_of(progress, cut);
        is &= digit == NOT_BEGUN || (twist.quarters[cut] && (digit == DONE || planner->splits));
    }
    return is;
}

static int quarters_at(int whole, int digit)
{
    return digit == DONE ? whole : digit == NOT_BEGUN ? 0 : digit + (digit >= whole);
}

// False if that would take a cut back, or turn it in more than two goes.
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

// The last front, as the level's source number `index`.
static Source last_as_source(Levels *levels, size_t index, int progress)
{
    Approach *approaches = levels->approaches + index * place_count(levels);
    memset(approaches, UNKNOWN, place_count(levels) * sizeof *approaches);
    return (Source){levels->last, progress, approaches};
}

static bool make_room_for_front(Levels *levels, Error *error)
{
    PathNode *nodes = memory_grow(levels->nodes, &levels->capacity,
                                  levels->count + place_count(levels), sizeof *nodes, error);
    levels->nodes = nodes ? nodes : levels->nodes;
    return nodes != NULL;
}

static bool add_level(Levels *levels, Twist twist, Error *error)
{
    Source sources[LEVEL_FRONTS];
    sources[0] = last_as_source(levels, 0, 0);
    size_t count = 1;
    levels->level++;
    for (int progress = 1; progress < LEVEL_FRONTS; progress++) {
        if (!is_on_the_way(levels->planner, twist, progress))
            continue;
        if (!make_room_for_front(levels, error))
            return false;
        Front front = {.first = levels->count};
        for (const Source *source = sources; source < sources + count; source++) {
            Twist part = twist;
            if (part_between(&part, source->progress, progress))
                gather(levels, &front, source, part);
        }
        close_front(levels, &front);
        sources[count] = last_as_source(levels, count, progress);
        count++;
    }
    return true;
}

// Keeps only the last front and the nodes on the way to it, so that long sequences fit in memory.
static bool weed(Levels *levels, Error *error)
{
    PathNode *nodes = levels->nodes;
    uint32_t *moved_to = memory_new(levels->count, sizeof *moved_to, error); // from 1
    if (!moved_to)
        return false;
    for (size_t last = levels->last.first; last < levels->count; last++)
        for (size_t i = last; !moved_to[i]; i = nodes[i].previous)
            moved_to[i] = 1;
    uint32_t kept = 0;
    for (size_t i = 0; i < levels->count; i++)
        if (moved_to[i]) {
            moved_to[i] = ++kept;
            nodes[kept - 1] = nodes[i];
            nodes[kept - 1].previous = moved_to[nodes[i].previous] - 1;
        }
    free(moved_to);
    levels->count = levels->weeded_count = kept;
    levels->last.first = kept - levels->last.count;
    return true;
}

bool levels_search(Levels *levels, const Planner *planner, RouteNode start, const Twist *twists,
                   int count, Error *error)
{
    *levels = (Levels){.planner = planner, .last = {0, 1}};
    const size_t fronts = (size_t)1 << (planner->splits ? 2 * CUTS : CUTS);
    if (!(levels->index_of = memory_new(place_count(levels), sizeof(uint16_t), error)) ||
        !(levels->approaches = memory_new(fronts * place_count(levels), sizeof(Approach), error)) ||
        !make_room_for_front(levels, error))
        return false;
    levels->nodes[levels->count++] = (PathNode){.place = start};
    for (int i = 0; i < count && levels->last.count; i++)
        if (!cancel_check(error) ||
            (levels->count > 2 * levels->weeded_count && !weed(levels, error)) ||
            !add_level(levels, twists[i], error))
            return false;
    return true;
}

void levels_release(Levels *levels)
{
    free(levels->nodes);
    free((void *)levels->index_of);
    free(levels->approaches);
}
