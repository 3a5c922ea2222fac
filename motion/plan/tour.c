// A beam search over tours. Tours that have seen equally many stickers compete on time.
#include "motion/plan/tour.h"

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
    Place place;
    bool at_start; // still in the starting pose, which need not be a grip
    const struct Partial *before;
} Partial;

typedef struct {
    const Routes *routes;
    const Stance *start;
    int look_ms;
    Seen views[GRIPS_MAX][ROTATION_COUNT];
    int enter_ms[GRIPS_MAX];
    int counts[STICKERS_MAX + 1];
    Partial beams[STICKERS_MAX + 1][BEAM]; // by the number of stickers seen, quickest first
} TourSearch;

int tour_sticker_seen(const Rig *rig, const RigCamera *camera, const Stance *stance, int place)
{
    if (grippers_hide(rig, camera, &stance->pose, place))
        return -1;
    return symmetry_move_sticker(symmetry_inverse(stance->orientation), rig->size, place);
}

static bool has_seen(const Seen *seen, int sticker)
{
    return seen->bits[sticker / 64] >> sticker % 64 & 1;
}

static void mark_seen(Seen *seen, int sticker)
{
    seen->bits[sticker / 64] |= UINT64_C(1) << sticker % 64;
}

static Seen view_of(const Rig *rig, const Stance *stance, Seen seen)
{
    for (int camera = 0; camera < rig->camera_count; camera++)
        for (int place = 0; place < sticker_count(rig->size); place++) {
            const int sticker = tour_sticker_seen(rig, &rig->cameras[camera], stance, place);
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
static int look_ms(const Rig *rig)
{
    int most = 0;
    for (const RigCamera *camera = rig->cameras; camera < rig->cameras + rig->camera_count;
         camera++) {
        const int ms = camera->settle_ms + 500 / camera->fps + camera->exposure_ms;
        most = ms > most ? ms : most;
    }
    return most;
}

static void offer(TourSearch *search, const Partial *partial, int seen)
{
    Partial *beam = search->beams[seen];
    int *count = &search->counts[seen];
    int place = 0;
    for (; place < *count && beam[place].ms <= partial->ms; place++)
        if (memcmp(&beam[place].seen, &partial->seen, sizeof(Seen)) == 0 &&
            beam[place].place.grip == partial->place.grip)
            return; // keeps the beam varied
    if (place == BEAM)
        return;
    *count += *count < BEAM;
    memmove(&beam[place + 1], &beam[place], (size_t)(*count - 1 - place) * sizeof *beam);
    beam[place] = *partial;
}

// The time from where a tour stands to a place, and the grip that it sets out from.
static int travel_ms(const TourSearch *search, const Partial *from, Place to, Place *via)
{
    *via = from->place;
    if (!from->at_start)
        return routes_ms(search->routes, from->place, to);
    int least = INT32_MAX;
    for (int grip = 0; grip < search->routes->grip_count; grip++) {
        const Place entered = {(uint8_t)grip, search->start->orientation};
        const int ms = search->enter_ms[grip] + routes_ms(search->routes, entered, to);
        *via = ms < least ? entered : *via;
        least = ms < least ? ms : least;
    }
    return least;
}

static void extend(TourSearch *search, const Partial *from)
{
    const int seen = count_seen(from->seen);
    for (int i = 0; i < search->routes->grip_count * ROTATION_COUNT && from->stops < TOUR_STOPS_MAX;
         i++) {
        const Place place = {(uint8_t)(i / ROTATION_COUNT), (Symmetry)(i % ROTATION_COUNT)};
        Partial next = {from->seen, 0, from->stops + 1, place, false, from};
        for (size_t word = 0; word < COUNT_OF(next.seen.bits); word++)
            next.seen.bits[word] |= search->views[place.grip][place.orientation].bits[word];
        const int now_seen = count_seen(next.seen);
        Place via;
        next.ms = from->ms + travel_ms(search, from, place, &via) + search->look_ms;
        if (now_seen > seen)
            offer(search, &next, now_seen);
    }
}

static bool write_tour(const TourSearch *search, const Partial *last, Tour *tour, Stance *stance,
                       Error *error)
{
    if (last->stops == 0)
        return true;
    if (last->before && !write_tour(search, last->before, tour, stance, error))
        return false;
    TourStop *stop = &tour->stops[tour->count++];
    if (last->before) {
        Place via;
        travel_ms(search, last->before, last->place, &via);
        if (!routes_enter(search->routes, via.grip, stance, &stop->approach, error) ||
            !routes_follow(search->routes, via, last->place, stance, &stop->approach, error))
            return false;
    }
    stop->stance = *stance;
    return true;
}

static void run_search(TourSearch *search, Seen unwanted)
{
    const Routes *routes = search->routes;
    for (int grip = 0; grip < routes->grip_count; grip++) {
        search->enter_ms[grip] = routes_enter_ms(routes, &search->start->pose, grip);
        for (int orientation = 0; orientation < ROTATION_COUNT; orientation++)
            search->views[grip][orientation] = view_of(
                routes->rig,
                &(Stance){grippers_pose_of(routes->grips[grip]), (Symmetry)orientation}, unwanted);
    }
    const Partial looked = {view_of(routes->rig, search->start, unwanted), search->look_ms, 1,
                            .at_start = true};
    offer(search, &(Partial){.seen = unwanted, .at_start = true}, count_seen(unwanted));
    offer(search, &looked, count_seen(looked.seen));
    for (int seen = 0; seen < sticker_count(routes->rig->size); seen++)
        for (int i = 0; i < search->counts[seen]; i++)
            extend(search, &search->beams[seen][i]);
}

static const Partial *choose(const TourSearch *search, bool infers)
{
    const int size = search->routes->rig->size;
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

bool tour_plan(const Routes *routes, const Stance *start, Tour *tour, Error *error)
{
    return tour_plan_for(routes, start, NULL, false, tour, error);
}

bool tour_plan_for(const Routes *routes, const Stance *start, const bool *wanted, bool infers,
                   Tour *tour, Error *error)
{
    const Rig *rig = routes->rig;
    *tour = (Tour){0};
    if (rig->camera_count == 0)
        return FAIL(error, ERROR_INPUT, "rig %s has no [camera] to scan with", rig->name);
    for (const RigCamera *camera = rig->cameras; camera < rig->cameras + rig->camera_count;
         camera++)
        if (camera->other_faces && !camera->is_located)
            return FAIL(error, ERROR_FAILED,
                        "[%s] sees several faces, so it needs fourfold calibrate camera",
                        camera->name);
    Seen unwanted = {0};
    for (int sticker = 0; wanted && sticker < sticker_count(rig->size); sticker++)
        if (!wanted[sticker])
            mark_seen(&unwanted, sticker);
    TourSearch *search = memory_new(1, sizeof *search, error);
    if (!search)
        return false;
    search->routes = routes;
    search->start = start;
    search->look_ms = look_ms(rig);
    run_search(search, unwanted);
    Stance stance = *start;
    const Partial *last = choose(search, infers);
    const bool ok = last ? write_tour(search, last, tour, &stance, error)
                         : FAIL(error, ERROR_INPUT,
                                "on rig %s the fingers hide some sticker in every grip", rig->name);
    free(search);
    return ok;
}

void tour_release(Tour *tour)
{
    while (tour->count > 0)
        plan_release(&tour->stops[--tour->count].approach);
}
