// Plans a scan by beam search.
//
// The quickest set of views that covers every sticker is a set-cover problem with travel times, and
// too large to solve exactly. So partial scans are sorted by how many stickers they have seen, and
// only the quickest few of each count are extended by one more stop. Those of one count have made
// equal progress, so it is fair to compare their times. Every stop must show a new sticker, so one
// pass from the lowest count to the highest finds each beam complete before it is extended.
#include "motion/plan/scan_plan.h"

#include "common/base/memory.h"
#include "common/puzzle/pieces.h"
#include "motion/plan/blind_spots.h"
#include "motion/plan/listed/scan_poses.h"

#include <string.h>

enum { BEAM_WIDTH = 16 };
// Without calibration, a 2x2x2's grid is found only from this many of its face's four places.
enum { GRID_PLACES = 3 };

typedef struct {
    uint64_t bits[(STICKERS_MAX + 63) / 64];
} StickerSet;

// The first stops of a scan, as a list from the last one back.
typedef struct PartialScan {
    StickerSet seen;
    int ms;
    int stops;
    RouteNode node; // of the last stop
    const struct PartialScan *before;
} PartialScan;

typedef struct {
    const Routes *routes;
    const Kinematics *kinematics;
    const RigCameras *cameras;
    int width; // of each beam
    int look_ms;
    int view_count;
    const uint16_t *view_of; // poses with the same slides hide the same, and share a view
    StickerSet (*views)[ROTATION_COUNT]; // what is seen in each view and orientation
    int counts[STICKERS_MAX + 1];
    PartialScan beams[STICKERS_MAX + 1]
                     [BEAM_WIDTH]; // by the number of stickers seen, quickest first
} ScanSearch;

int scan_plan_sticker_seen(const Kinematics *kinematics, const RigCamera *camera,
                           const RigState *state, int place)
{
    if (mechanism_hides(kinematics, camera, &state->pose, place))
        return -1;
    return symmetry_move_sticker(symmetry_inverse(state->orientation), kinematics->size, place);
}

static bool set_has(const StickerSet *seen, int sticker)
{
    return seen->bits[sticker / 64] >> sticker % 64 & 1;
}

static void set_add(StickerSet *seen, int sticker)
{
    seen->bits[sticker / 64] |= UINT64_C(1) << sticker % 64;
}

// Returns `seen` with the stickers added that the cameras see in this state.
static StickerSet view_of(const Kinematics *kinematics, const RigCameras *cameras,
                          const RigState *state, StickerSet seen)
{
    for (int camera = 0; camera < cameras->count; camera++)
        for (int place = 0; place < sticker_count(kinematics->size); place++) {
            const int sticker =
                scan_plan_sticker_seen(kinematics, &cameras->at[camera], state, place);
            if (sticker >= 0)
                set_add(&seen, sticker);
        }
    return seen;
}

// Returns whether the stickers that were not seen can be inferred. The last piece of each kind is
// whichever is left over, and two stickers tell a corner.
static bool leaves_one_cube(const StickerSet *seen, int size)
{
    for (OrbitKind kind = ORBIT_CORNERS; kind < ORBIT_COUNT; kind++) {
        const Orbit *orbit = orbit_of(size, kind);
        int unknown = 0;
        for (int slot = 0; slot < orbit->slots; slot++) {
            int shown = 0;
            for (int facet = 0; facet < orbit->facets; facet++)
                shown += set_has(seen, orbit->sticker[slot][facet]);
            unknown += shown < 2 && shown < orbit->facets;
        }
        if (unknown > 1)
            return false;
    }
    return true;
}

static int set_count(StickerSet seen)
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

// Inserts a partial scan into the beam for its count of stickers, if it is among the quickest.
static void add_to_beam(ScanSearch *search, const PartialScan *partial, int seen)
{
    PartialScan *beam = search->beams[seen];
    int *count = &search->counts[seen];
    int rank = 0;
    for (; rank < *count && beam[rank].ms <= partial->ms; rank++) {
        if (memcmp(&beam[rank].seen, &partial->seen, sizeof(StickerSet)) != 0)
            continue;
        if (search->view_of[beam[rank].node.pose] == search->view_of[partial->node.pose])
            return; // a quicker one is just like it, and the beam should stay varied
    }
    if (rank == search->width)
        return;
    *count += *count < search->width;
    memmove(&beam[rank + 1], &beam[rank], (size_t)(*count - 1 - rank) * sizeof *beam);
    beam[rank] = *partial;
}

// Extends a partial scan by each stop that shows a new sticker: the nearest pose of each view, in
// each orientation.
static void extend(ScanSearch *search, const PartialScan *from)
{
    if (from->stops >= SCAN_STOPS_MAX)
        return;
    const int seen = set_count(from->seen);
    const Routes *routes = search->routes;
    for (Symmetry orientation = 0; orientation < ROTATION_COUNT; orientation++) {
        int ms[POSES_MAX];
        uint16_t nearest[POSES_MAX];
        for (int view = 0; view < search->view_count; view++)
            ms[view] = ROUTE_NONE;
        for (uint16_t pose = 0; pose < routes->graph.pose_count; pose++) {
            const int route_ms = routes_ms(routes, from->node, (RouteNode){pose, orientation});
            const int view = search->view_of[pose];
            if (route_ms < ms[view]) {
                nearest[view] = pose;
                ms[view] = route_ms;
            }
        }
        for (int view = 0; view < search->view_count; view++) {
            if (ms[view] == ROUTE_NONE)
                continue;
            PartialScan next = {.seen = from->seen,
                                .ms = from->ms + ms[view] + search->look_ms,
                                .stops = from->stops + 1,
                                .node = {nearest[view], orientation},
                                .before = from};
            for (size_t word = 0; word < COUNT_OF(next.seen.bits); word++)
                next.seen.bits[word] |= search->views[view][orientation].bits[word];
            const int now_seen = set_count(next.seen);
            if (now_seen > seen)
                add_to_beam(search, &next, now_seen);
        }
    }
}

static bool write_stops(const ScanSearch *search, const PartialScan *last, ScanPlan *scan_plan,
                        RigState *state, Error *error)
{
    if (last->stops == 0)
        return true;
    if (!write_stops(search, last->before, scan_plan, state, error))
        return false;
    ScanStop *stop = &scan_plan->stops[scan_plan->count++];
    const bool ok = routes_follow(search->routes, last->node, state, &stop->approach, error);
    stop->state = *state;
    return ok;
}

// Works out what each view shows. Stickers that are not wanted count as seen in all of them.
static void list_views(ScanSearch *search, StickerSet unwanted)
{
    const PoseGraph *graph = &search->routes->graph;
    for (int pose = 0; pose < graph->pose_count; pose++) {
        if (search->view_of[pose] < search->view_count)
            continue;
        for (Symmetry orientation = 0; orientation < ROTATION_COUNT; orientation++)
            search->views[search->view_count][orientation] =
                view_of(search->kinematics, search->cameras,
                        &(RigState){graph->poses[pose], orientation}, unwanted);
        search->view_count++;
    }
}

static void run_search(ScanSearch *search, RouteNode start, StickerSet unwanted)
{
    list_views(search, unwanted);
    add_to_beam(search, &(PartialScan){.seen = unwanted, .node = start}, set_count(unwanted));
    for (int seen = 0; seen < sticker_count(search->kinematics->size); seen++)
        for (int i = 0; i < search->counts[seen]; i++)
            extend(search, &search->beams[seen][i]);
}

// Returns the scan to use, or NULL if none sees enough.
static const PartialScan *choose(const ScanSearch *search, bool infers)
{
    const int size = search->kinematics->size;
    const int all = sticker_count(size);
    const PartialScan *best = search->counts[all] ? &search->beams[all][0] : NULL;
    if (best && !infers)
        return best;
    for (int seen = all - 1; seen > 0; seen--)
        for (int i = 0; i < search->counts[seen]; i++) {
            const PartialScan *each = &search->beams[seen][i];
            if (best && each->ms >= best->ms)
                continue;
            if (leaves_one_cube(&each->seen, size))
                best = each;
        }
    return best;
}

// Returns the places on the camera's face that it sees in this pose, as bits.
static unsigned places_seen(const Kinematics *kinematics, const RigCamera *camera, const Pose *pose)
{
    const int area = kinematics->size * kinematics->size;
    unsigned places = 0;
    for (int place = 0; place < area; place++)
        if (!mechanism_hides(kinematics, camera, pose, (int)camera->face * area + place))
            places |= 1U << place;
    return places;
}

// Returns a camera whose pictures in the scan show too few places for a grid, or NULL. It sets
// `places` to those that they show.
static const RigCamera *camera_without_grid(const Kinematics *kinematics, const RigCameras *cameras,
                                            const ScanPlan *scan_plan, unsigned *places)
{
    if (kinematics->size != SIZE_SMALLEST)
        return NULL;
    for (const RigCamera *camera = cameras->at; camera < cameras->at + cameras->count; camera++) {
        if (camera->is_located || camera->other_faces)
            continue;
        *places = 0;
        for (int i = 0; i < scan_plan->count; i++)
            *places |= places_seen(kinematics, camera, &scan_plan->stops[i].state.pose);
        if (*places && __builtin_popcount(*places) < GRID_PLACES)
            return camera;
    }
    return NULL;
}

// Returns the nearest node at which the camera sees a place that is not among `places`.
static Arrival nearest_new_place(const Routes *routes, RouteNode from, const RigCamera *camera,
                                 unsigned places)
{
    const PoseGraph *graph = &routes->graph;
    Arrival best = {.ms = ROUTE_NONE};
    for (uint16_t pose = 0; pose < graph->pose_count; pose++) {
        if (!(places_seen(graph->kinematics, camera, &graph->poses[pose]) & ~places))
            continue;
        for (RouteNode to = {pose, 0}; to.orientation < ROTATION_COUNT; to.orientation++)
            if (routes_ms(routes, from, to) < best.ms)
                best = (Arrival){routes_ms(routes, from, to), to};
    }
    return best;
}

// Adds stops until each camera that takes part can find its grid. `state` is that of the last stop.
static bool add_stops_for_grids(const Routes *routes, const RigCameras *cameras, RigState *state,
                                ScanPlan *scan_plan, Error *error)
{
    const Kinematics *kinematics = routes->graph.kinematics;
    for (;;) {
        unsigned places = 0;
        const RigCamera *camera = camera_without_grid(kinematics, cameras, scan_plan, &places);
        if (!camera)
            return true;
        RouteNode from;
        if (!routes_find_node(routes, state, &from, error))
            return false;
        const Arrival next = nearest_new_place(routes, from, camera, places);
        if (next.ms == ROUTE_NONE || scan_plan->count == SCAN_STOPS_MAX)
            return FAIL(error, ERROR_INPUT,
                        "rig %s cannot scan its cube: [%s] never sees more than %d of the 4 places "
                        "on face %c, and needs %d to find the stickers. Check its finger_* keys, "
                        "or point it at a face that has no arm",
                        kinematics->name, camera->name, __builtin_popcount(places),
                        FACE_LETTERS[camera->face], GRID_PLACES);
        ScanStop *stop = &scan_plan->stops[scan_plan->count++];
        if (!routes_follow(routes, next.node, state, &stop->approach, error))
            return false;
        stop->state = *state;
    }
}

static bool check_cameras(const Kinematics *kinematics, const RigCameras *cameras, Error *error)
{
    if (cameras->count == 0)
        return FAIL(error, ERROR_INPUT, "rig %s has no [camera] to scan with", kinematics->name);
    for (const RigCamera *camera = cameras->at; camera < cameras->at + cameras->count; camera++) {
        const bool knows_where_stickers_are = camera->is_located || camera->span_percent;
        if (camera->other_faces && !knows_where_stickers_are)
            return FAIL(error, ERROR_FAILED, "[%s] sees several faces, so it must be calibrated",
                        camera->name) ||
                   FAIL_SUGGESTING(error, "", "calibrate camera");
    }
    return true;
}

static ScanSearch *search_new(const Routes *routes, const RigCameras *cameras, Error *error)
{
    ScanSearch *search = memory_new(1, sizeof *search, error);
    if (!search)
        return NULL;
    search->routes = routes;
    search->kinematics = routes->graph.kinematics;
    search->view_of = routes->graph.setting_of;
    search->cameras = cameras;
    search->width = BEAM_WIDTH;
    search->look_ms = look_ms(cameras);
    search->views = memory_new((size_t)routes->graph.pose_count, sizeof *search->views, error);
    if (search->views)
        return search;
    free(search);
    return NULL;
}

static void search_free(ScanSearch *search)
{
    free((void *)search->views);
    free(search);
}

bool scan_plan_make(const Routes *routes, const RigCameras *cameras, const RigState *start,
                    ScanPlan *scan_plan, Error *error)
{
    return scan_plan_make_partial(routes, cameras, start, NULL, false, scan_plan, error);
}

static bool search_stops(const Routes *routes, const RigCameras *cameras, const RigState *start,
                         const bool *wanted, bool infers, ScanPlan *scan_plan, Error *error)
{
    const Kinematics *kinematics = routes->graph.kinematics;
    StickerSet unwanted = {0};
    for (int sticker = 0; wanted && sticker < sticker_count(kinematics->size); sticker++)
        if (!wanted[sticker])
            set_add(&unwanted, sticker);
    Arrival entry;
    if (!routes_find_entry(routes, *start, &entry, error))
        return false;
    ScanSearch *search = search_new(routes, cameras, error);
    if (!search)
        return false;
    run_search(search, entry.node, unwanted);
    RigState state = *start;
    const PartialScan *last = choose(search, infers);
    const bool ok = last && write_stops(search, last, scan_plan, &state, error);
    scan_plan->end.state = state;
    if (!last)
        blind_spots_explain(routes, cameras, entry.node, error);
    search_free(search);
    if (!ok)
        return false;
    // A look at only some stickers uses the grids of the look before.
    return wanted || add_stops_for_grids(routes, cameras, &state, scan_plan, error);
}

// Returns whether a search with the narrowest beams, which is far quicker, finds a scan.
static bool finds_scan_at_once(const Routes *routes, const RigCameras *cameras,
                               const RigState *start)
{
    Error unused;
    RouteNode node;
    if (!routes_find_node(routes, start, &node, &unused))
        return false;
    ScanSearch *search = search_new(routes, cameras, &unused);
    if (!search)
        return false;
    search->width = 1;
    run_search(search, node, (StickerSet){0});
    const bool is_found = choose(search, false) != NULL;
    search_free(search);
    return is_found;
}

// A sketch's poses lead from one to the next, so a scan always goes through them all.
static bool take_listed_stops(const Kinematics *kinematics, const RigCameras *cameras,
                              const RigState *start, ScanPlan *scan_plan, Error *error)
{
    if (!scan_poses_plan(kinematics, start, scan_plan, error))
        return false;
    StickerSet seen = {0};
    for (int i = 0; i < scan_plan->count; i++)
        seen = view_of(kinematics, cameras, &scan_plan->stops[i].state, seen);
    if (leaves_one_cube(&seen, kinematics->size))
        return true;
    return FAIL(error, ERROR_INPUT,
                "rig %s cannot scan its cube: its poses show the cameras only %d of the %d "
                "stickers. Check rotation and hides in each [pose N], or add a pose",
                kinematics->name, set_count(seen), sticker_count(kinematics->size));
}

bool scan_plan_make_partial(const Routes *routes, const RigCameras *cameras, const RigState *start,
                            const bool *wanted, bool infers, ScanPlan *scan_plan, Error *error)
{
    const Kinematics *kinematics = routes->graph.kinematics;
    *scan_plan = (ScanPlan){0};
    if (!check_cameras(kinematics, cameras, error))
        return false;
    const bool has_stops =
        kinematics->sketch.pose_count
            ? take_listed_stops(kinematics, cameras, start, scan_plan, error)
            : search_stops(routes, cameras, start, wanted, infers, scan_plan, error);
    return has_stops && scan_poses_enclose(kinematics, start, scan_plan, error);
}

bool scan_plan_check(const Routes *routes, const RigCameras *cameras, Error *error)
{
    const RigState start = {mechanism_start_pose(routes->graph.kinematics), 0};
    if (!check_cameras(routes->graph.kinematics, cameras, error))
        return false;
    // Only a whole plan shows whether the cameras find a 2x2x2's grid.
    if (routes->graph.kinematics->size > SIZE_SMALLEST &&
        finds_scan_at_once(routes, cameras, &start))
        return true;
    ScanPlan scan_plan;
    const bool ok = scan_plan_make(routes, cameras, &start, &scan_plan, error);
    scan_plan_release(&scan_plan);
    return ok;
}

void scan_plan_release(ScanPlan *scan_plan)
{
    plan_release(&scan_plan->end.approach);
    while (scan_plan->count > 0)
        plan_release(&scan_plan->stops[--scan_plan->count].approach);
}
