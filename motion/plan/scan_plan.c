// A beam search over tours. Tours that have seen equally many stickers compete on time.
#include "motion/plan/scan_plan.h"

#include "common/base/memory.h"
#include "common/puzzle/pieces.h"

#include <string.h>

enum { BEAM = 16 };

typedef struct {
    uint64_t bits[(STICKERS_MAX + 63) / 64];
} Seen;

typedef struct Partial {
    Seen seen;
    int ms;
    int stops;
    RouteNode place;
    const struct Partial *before;
} Partial;

typedef struct {
    const Routes *routes;
    const Kinematics *kinematics;
    const RigCameras *cameras;
    int look_ms;
    int view_count;
    uint16_t view_of[POSES_MAX]; // poses with the same slides have the same
    Seen (*views)[ROTATION_COUNT];
    int counts[STICKERS_MAX + 1];
    Partial beams[STICKERS_MAX + 1][BEAM]; // by the number of stickers seen, quickest first
} ScanSearch;

int scan_plan_sticker_seen(const Kinematics *kinematics, const RigCamera *camera, const RigState *state,
                      int place)
{
    if (mechanism_hides(kinematics, camera, &state->pose, place))
        return -1;
    return symmetry_move_sticker(symmetry_inverse(state->orientation), kinematics->size, place);
}

static bool has_seen(const Seen *seen, int sticker)
{
    return seen->bits[sticker / 64] >> sticker % 64 & 1;
}

static void mark_seen(Seen *seen, int sticker)
{
    seen->bits[sticker / 64] |= UINT64_C(1) << sticker % 64;
}

static Seen view_of(const Kinematics *kinematics, const RigCameras *cameras, const RigState *state,
                    Seen seen)
{
    for (int camera = 0; camera < cameras->count; camera++)
        for (int place = 0; place < sticker_count(kinematics->size); place++) {
            const int sticker = scan_plan_sticker_seen(kinematics, &cameras->at[camera], state, place);
            if (sticker >= 0)
                mark_seen(&seen, sticker);
        }
    return seen;
}

// The last piece of each kind is whichever is left over, and two stickers tell a corner.
static bool leaves_one_cube(const Seen *seen, int size)
{
    for (OrbitKind kind = ORBIT_CORNERS; kind < ORBIT_COUNT; kind++) {
        const Orbit *orbit = orbit_of(size, kind);
        int unknown = 0;
        for (int slot = 0; slot < orbit->slots; slot++) {
            int shown = 0;
            for (int facet = 0; facet < orbit->facets; facet++)
                shown += has_seen(seen, orbit->sticker[slot][facet]);
            unknown += shown < 2 && shown < orbit->facets;
        }
        if (unknown > 1)
            return false;
    }
    return true;
}

static int count_seen(Seen seen)
{
    int count = 0;
    for (size_t word = 0; word < COUNT_OF(seen.bits); word++)
        count += __builtin_popcountll(seen.bits[word]);
    return count;
}

// The slowest camera's usual wait: half a frame until an exposure starts, and the exposure.
static int look_ms(const RigCameras *cameras)
{
    int most = 0;
    for (const RigCamera *camera = cameras->at; camera < cameras->at + cameras->count; camera++) {
        const int ms = camera->settle_ms + 500 / camera->fps + camera->exposure_ms;
        most = ms > most ? ms : most;
    }
    return most;
}

static void offer(ScanSearch *search, const Partial *partial, int seen)
{
    Partial *beam = search->beams[seen];
    int *count = &search->counts[seen];
    int place = 0;
    for (; place < *count && beam[place].ms <= partial->ms; place++)
        if (memcmp(&beam[place].seen, &partial->seen, sizeof(Seen)) == 0 &&
            search->view_of[beam[place].place.pose] == search->view_of[partial->place.pose])
            return; // keeps the beam varied
    if (place == BEAM)
        return;
    *count += *count < BEAM;
    memmove(&beam[place + 1], &beam[place], (size_t)(*count - 1 - place) * sizeof *beam);
    beam[place] = *partial;
}

// To the nearest pose of each view, in each orientation.
static void extend(ScanSearch *search, const Partial *from)
{
    const int seen = count_seen(from->seen);
    const Routes *routes = search->routes;
    for (Symmetry held = 0; held < ROTATION_COUNT && from->stops < SCAN_STOPS_MAX; held++) {
        int ms[POSES_MAX];
        uint16_t nearest[POSES_MAX];
        for (int view = 0; view < search->view_count; view++)
            ms[view] = ROUTE_NONE;
        for (uint16_t pose = 0; pose < routes->graph.pose_count; pose++) {
            const int own = routes_ms(routes, from->place, (RouteNode){pose, held});
            const int view = search->view_of[pose];
            nearest[view] = own < ms[view] ? pose : nearest[view];
            ms[view] = own < ms[view] ? own : ms[view];
        }
        for (int view = 0; view < search->view_count; view++) {
            Partial next = {from->seen,
                            from->ms + ms[view] + search->look_ms,
                            from->stops + 1,
                            {0, held},
                            from};
            for (size_t word = 0; word < COUNT_OF(next.seen.bits); word++)
                next.seen.bits[word] |= search->views[view][held].bits[word];
            if (ms[view] == ROUTE_NONE || count_seen(next.seen) == seen)
                continue;
            next.place.pose = nearest[view];
            offer(search, &next, count_seen(next.seen));
        }
    }
}

static bool write_tour(const ScanSearch *search, const Partial *last, ScanPlan *tour, RigState *state,
                       Error *error)
{
    if (last->stops == 0)
        return true;
    if (!write_tour(search, last->before, tour, state, error))
        return false;
    ScanStop *stop = &tour->stops[tour->count++];
    const bool ok = routes_follow(search->routes, last->place, state, &stop->approach, error);
    stop->state = *state;
    return ok;
}

static void list_views(ScanSearch *search, Seen unwanted)
{
    const PoseGraph *graph = &search->routes->graph;
    for (int pose = 0; pose < graph->pose_count; pose++) {
        int like = 0;
        while (!pose_has_same_depths(&graph->poses[like], &graph->poses[pose]))
            like++;
        search->view_of[pose] =
            like < pose ? search->view_of[like] : (uint16_t)search->view_count++;
        for (Symmetry held = 0; like == pose && held < ROTATION_COUNT; held++)
            search->views[search->view_of[pose]][held] = view_of(
                search->kinematics, search->cameras, &(RigState){graph->poses[pose], held}, unwanted);
    }
}

static void run_search(ScanSearch *search, RouteNode start, Seen unwanted)
{
    list_views(search, unwanted);
    offer(search, &(Partial){.seen = unwanted, .place = start}, count_seen(unwanted));
    for (int seen = 0; seen < sticker_count(search->kinematics->size); seen++)
        for (int i = 0; i < search->counts[seen]; i++)
            extend(search, &search->beams[seen][i]);
}

static const Partial *choose(const ScanSearch *search, bool infers)
{
    const int size = search->kinematics->size;
    const int all = sticker_count(size);
    const Partial *best = search->counts[all] ? &search->beams[all][0] : NULL;
    if (best && !infers)
        return best;
    for (int seen = all - 1; seen > 0; seen--)
        for (const Partial *each = search->beams[seen];
             each < search->beams[seen] + search->counts[seen]; each++)
            if ((!best || each->ms < best->ms) && leaves_one_cube(&each->seen, size))
                best = each;
    return best;
}

bool scan_plan_make(const Routes *routes, const RigCameras *cameras, const RigState *start, ScanPlan *tour,
               Error *error)
{
    return scan_plan_make_partial(routes, cameras, start, NULL, false, tour, error);
}

bool scan_plan_make_partial(const Routes *routes, const RigCameras *cameras, const RigState *start,
                   const bool *wanted, bool infers, ScanPlan *tour, Error *error)
{
    const Kinematics *kinematics = routes->graph.kinematics;
    *tour = (ScanPlan){0};
    if (cameras->count == 0)
        return FAIL(error, ERROR_INPUT, "rig %s has no [camera] to scan with", kinematics->name);
    for (const RigCamera *camera = cameras->at; camera < cameras->at + cameras->count; camera++)
        if (camera->other_faces && !camera->is_located && !camera->span_percent)
            return FAIL(error, ERROR_FAILED,
                        "[%s] sees several faces, so it needs fourfold calibrate camera",
                        camera->name);
    Seen unwanted = {0};
    for (int sticker = 0; wanted && sticker < sticker_count(kinematics->size); sticker++)
        if (!wanted[sticker])
            mark_seen(&unwanted, sticker);
    RouteNode place;
    ScanSearch *search =
        routes_find_node(routes, start, &place, error) ? memory_new(1, sizeof *search, error) : NULL;
    if (!search)
        return false;
    search->routes = routes;
    search->kinematics = kinematics;
    search->cameras = cameras;
    search->look_ms = look_ms(cameras);
    if (!(search->views =
              memory_new((size_t)routes->graph.pose_count, sizeof *search->views, error))) {
        free(search);
        return false;
    }
    run_search(search, place, unwanted);
    RigState state = *start;
    const Partial *last = choose(search, infers);
    const bool ok = last ? write_tour(search, last, tour, &state, error)
                         : FAIL(error, ERROR_INPUT,
                                "on rig %s the fingers hide some sticker in every grip, or no "
                                "camera gets to see it",
                                kinematics->name);
    free((void *)search->views);
    free(search);
    return ok;
}

void scan_plan_release(ScanPlan *tour)
{
    while (tour->count > 0)
        plan_release(&tour->stops[--tour->count].approach);
}
