// Shortest paths over grips and orientations. A route's time depends only on the rotation that
// it makes, so one search from each grip serves all 24 starting orientations.
#include "motion/plan/routes.h"

#include <limits.h>

enum { PLACES_MAX = GRIPS_MAX * ROTATION_COUNT };

typedef struct {
    int regrip_ms[GRIPS_MAX][GRIPS_MAX];
    int rotate_ms[GRIPS_MAX][4];
} EdgeTimes;

static int signed_quarters(int quarters)
{
    return quarters == 3 ? -1 : quarters;
}

static Group rotation_group(const Routes *routes, const Pose *pose, int grip, int quarters)
{
    return grippers_turn(routes->rig, pose, routes->grips[grip].arm, signed_quarters(quarters),
                         -signed_quarters(quarters));
}

static Symmetry rotated(const Routes *routes, Place place, int quarters)
{
    return symmetry_then(place.orientation,
                         symmetry_about(arm_face(routes->grips[place.grip].arm), quarters));
}

// Relaxes edges until nothing improves; the graph has under 300 places.
static void search_from(Routes *routes, const EdgeTimes *times, uint8_t start)
{
    RouteStep(*steps)[ROTATION_COUNT] = routes->steps[start];
    for (int grip = 0; grip < routes->grip_count; grip++)
        for (int rotation = 0; rotation < ROTATION_COUNT; rotation++)
            steps[grip][rotation].ms = INT_MAX;
    steps[start][0].ms = 0;
    Place waiting[PLACES_MAX] = {{start, 0}};
    bool is_waiting[GRIPS_MAX][ROTATION_COUNT] = {0};
    for (size_t head = 0, tail = 1; head < tail; head++) {
        const Place from = waiting[head % PLACES_MAX];
        is_waiting[from.grip][from.orientation] = false;
        for (int edge = -3; edge < routes->grip_count; edge++) { // rotations, then regrips
            const Place to = edge < 0 ? (Place){from.grip, rotated(routes, from, -edge)}
                                      : (Place){(uint8_t)edge, from.orientation};
            const int ms =
                steps[from.grip][from.orientation].ms +
                (edge < 0 ? times->rotate_ms[from.grip][-edge] : times->regrip_ms[from.grip][edge]);
            if (ms >= steps[to.grip][to.orientation].ms)
                continue;
            steps[to.grip][to.orientation] = (RouteStep){ms, from};
            if (!is_waiting[to.grip][to.orientation])
                waiting[tail++ % PLACES_MAX] = to;
            is_waiting[to.grip][to.orientation] = true;
        }
    }
}

void routes_init(Routes *routes, const Rig *rig)
{
    routes->rig = rig;
    routes->grip_count = grippers_list_grips(rig, routes->grips);
    for (int from = 0; from < ROTATION_COUNT; from++)
        for (int to = 0; to < ROTATION_COUNT; to++)
            routes->between[from][to] =
                symmetry_then(symmetry_inverse((Symmetry)from), (Symmetry)to);
    EdgeTimes times = {0};
    for (int grip = 0; grip < routes->grip_count; grip++) {
        const Pose pose = grippers_pose_of(routes->grips[grip]);
        for (int next = 0; next < routes->grip_count; next++)
            times.regrip_ms[grip][next] = routes_enter_ms(routes, &pose, next);
        for (int quarters = 1; quarters < 4; quarters++) {
            const Group group = rotation_group(routes, &pose, grip, quarters);
            times.rotate_ms[grip][quarters] = group_ms(&group);
        }
    }
    for (int grip = 0; grip < routes->grip_count; grip++)
        search_from(routes, &times, (uint8_t)grip);
}

int routes_enter_ms(const Routes *routes, const Pose *pose, int grip)
{
    const Group group = grippers_regrip(routes->rig, pose, routes->grips[grip]);
    return group_ms(&group);
}

bool routes_enter(const Routes *routes, int grip, Stance *stance, Plan *plan, Error *error)
{
    const Group group = grippers_regrip(routes->rig, &stance->pose, routes->grips[grip]);
    group_apply(&group, &stance->pose);
    return plan_add(plan, &group, error);
}

// `to` has the rotation since the start of the route as its orientation.
static bool follow(const Routes *routes, int start, Place to, Stance *stance, Plan *plan,
                   Error *error)
{
    if (to.grip == start && to.orientation == 0)
        return true;
    const Place previous = routes->steps[start][to.grip][to.orientation].previous;
    if (!follow(routes, start, previous, stance, plan, error))
        return false;
    if (previous.grip != to.grip)
        return routes_enter(routes, to.grip, stance, plan, error);
    int quarters = 1;
    while (rotated(routes, previous, quarters) != to.orientation)
        quarters++;
    const Group group = rotation_group(routes, &stance->pose, to.grip, quarters);
    group_apply(&group, &stance->pose);
    return plan_add(plan, &group, error);
}

bool routes_follow(const Routes *routes, Place from, Place to, Stance *stance, Plan *plan,
                   Error *error)
{
    const Place relative = {to.grip, routes->between[from.orientation][to.orientation]};
    stance->orientation = to.orientation;
    return follow(routes, from.grip, relative, stance, plan, error);
}

bool routes_orient(const Routes *routes, Symmetry orientation, Stance *stance, Plan *plan,
                   Error *error)
{
    if (stance->orientation == orientation)
        return true;
    Place from = {0, stance->orientation};
    Place to = {0, orientation};
    int best_ms = INT_MAX;
    for (uint8_t first = 0; first < routes->grip_count; first++)
        for (uint8_t last = 0; last < routes->grip_count; last++) {
            const int ms =
                routes_enter_ms(routes, &stance->pose, first) +
                routes_ms(routes, (Place){first, from.orientation}, (Place){last, orientation});
            if (ms < best_ms) {
                best_ms = ms;
                from.grip = first;
                to.grip = last;
            }
        }
    return routes_enter(routes, from.grip, stance, plan, error) &&
           routes_follow(routes, from, to, stance, plan, error);
}
