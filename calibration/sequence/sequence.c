// Only the layers of R, U and F turn, which keeps the corner that a stance follows in its place.
#include "calibration/sequence/sequence.h"

#include "controller/online_solver.h"

enum { TURNS_MAX = 32, THINK_MS = 100 };
// One blurred picture would spoil what is learnt, and calibration is in no hurry.
enum { SPARE_MS = 100 };

bool parade_begin(Parade *parade, const Calibrator *calibrator, Error *error)
{
    *parade = (Parade){calibrator,
                       station_robot(calibrator->station, calibrator->speed_percent, error),
                       cube_solved(calibrator->fitted->rig.kinematics.size),
                       {.state = 1},
                       error};
    return parade->controller != NULL;
}

static bool follow(Parade *parade, const Plan *plan)
{
    Executor *executor = parade->controller->executor;
    return supervisor_check_continue(parade->calibrator->station->parts.supervisor, parade->error) &&
           executor_append(executor, plan, parade->error) &&
           executor_wait_all(executor, parade->error);
}

static Pose with_depths(Pose pose, const Pose *slides)
{
    for (Arm arm = ARM_R; arm < ARM_COUNT; arm++)
        pose.at[joint_of_slide(arm)] = pose_depth(slides, arm);
    return pose;
}

// In one group, if that leaves the cube alone. Sets `done` if so.
static bool slide_at_once(Parade *parade, const Pose *slides, bool *done)
{
    const Rig *rig = parade->controller->parts.rig;
    Pose *pose = &parade->controller->stance.pose;
    const Pose target = with_depths(*pose, slides);
    Group group;
    Effect effect;
    if (!(*done = mechanism_time(&rig->kinematics, pose, &target, &group, &effect) &&
                  !effect.quarters[0]))
        return true;
    mechanism_apply(&rig->kinematics, &group, pose);
    return follow(parade, &(Plan){&group, group.count > 0, 1});
}

// From a grip that only calibration uses, back to one that plans start from.
static bool rejoin(Parade *parade)
{
    const PoseGraph *graph = &parade->controller->planner->routes.graph;
    bool done = graph_find(graph, &parade->controller->stance.pose) >= 0;
    bool ok = true;
    for (int i = 0; ok && !done && i < graph->pose_count; i++)
        ok = slide_at_once(parade, &graph->poses[i], &done);
    return ok;
}

static bool make_turns(Parade *parade, const Turn *turns, int count)
{
    Plan plan = {0};
    const bool ok = rejoin(parade) &&
                    planner_plan(parade->controller->planner, &parade->controller->stance, turns, count,
                                 &plan, parade->error) &&
                    follow(parade, &plan);
    plan_release(&plan);
    cube_apply(&parade->cube, turns, count);
    return ok;
}

bool parade_shuffle(Parade *parade, int turns)
{
    Turn list[TURNS_MAX];
    int face = random_below(&parade->random, 3);
    for (int i = 0; i < turns; i++) {
        face = (face + 1 + random_below(&parade->random, 2)) % 3;
        list[i] = turn_make((Face)face, 1, 1 + random_below(&parade->random, parade->cube.size - 1),
                            1 + random_below(&parade->random, 3));
    }
    return make_turns(parade, list, turns);
}

// A deep finger hides more than two shallow ones, and more than a holder.
static int burden_of(const Kinematics *kinematics, const Pose *pose, const Pose *other)
{
    int burden = 0;
    EACH_ARM (arm, kinematics) {
        const int depth = pose_depth(pose, arm);
        const ArmPart part = kinematics->arms[arm].part;
        burden += part == PART_HOLDER ? depth : 4 * depth * depth;
        burden += depth && (part == PART_FLIPPER || part == PART_COVER) ? 1000 : 0;
        burden += depth && pose_depth(other, arm) && part != PART_HOLDER ? 100 : 0;
    }
    return burden;
}

Pose parade_open_grip(const Parade *parade, int index)
{
    const PoseGraph *graph = &parade->controller->planner->routes.graph;
    const Pose other = index ? parade_open_grip(parade, 0) : (Pose){0};
    const Pose *best = &graph->poses[graph->pose_count - 1];
    for (const Pose *pose = best; pose-- > graph->poses;)
        best =
            burden_of(graph->kinematics, pose, &other) < burden_of(graph->kinematics, best, &other)
                ? pose
                : best;
    return *best;
}

// By way of the quickest pose from which one group gets there.
bool parade_grip(Parade *parade, const Pose *slides)
{
    const Routes *routes = &parade->controller->planner->routes;
    RigState *stance = &parade->controller->stance;
    bool done = false;
    RouteNode from;
    if (!slide_at_once(parade, slides, &done))
        return false;
    if (done)
        return true;
    if (!rejoin(parade) || !routes_find_node(routes, stance, &from, parade->error))
        return false;
    RouteNode best = from;
    int least = ROUTE_NONE;
    for (RouteNode via = {0, from.orientation}; via.pose < routes->graph.pose_count; via.pose++) {
        const Pose *pose = &routes->graph.poses[via.pose];
        const Pose target = with_depths(*pose, slides);
        if (routes_ms(routes, from, via) < least &&
            mechanism_time(routes->graph.kinematics, pose, &target, &(Group){0}, &(Effect){0})) {
            least = routes_ms(routes, from, via);
            best = via;
        }
    }
    Plan plan = {0};
    const bool ok = routes_follow(routes, best, stance, &plan, parade->error) &&
                    follow(parade, &plan) && slide_at_once(parade, slides, &done);
    plan_release(&plan);
    return ok && (done || FAIL(parade->error, ERROR_FAILED,
                               "the arms cannot get to a grip that calibration needs"));
}

bool parade_rock(Parade *parade)
{
    const Routes *routes = &parade->controller->planner->routes;
    RigState *stance = &parade->controller->stance;
    RouteNode place;
    if (!rejoin(parade) || !routes_find_node(routes, stance, &place, parade->error))
        return false;
    RouteNode away = {place.pose, 1};
    for (RouteNode other = away; other.orientation < ROTATION_COUNT; other.orientation++)
        if (routes_ms(routes, (RouteNode){place.pose, 0}, other) <
            routes_ms(routes, (RouteNode){place.pose, 0}, away))
            away = other;
    away.orientation = symmetry_compose(place.orientation, away.orientation);
    Plan plan = {0};
    const bool ok = (routes_ms(routes, place, away) < ROUTE_NONE
                         ? routes_follow(routes, away, stance, &plan, parade->error)
                         : make_turns(parade, &(Turn){FACE_R, 1, 1, 1}, 1) &&
                               make_turns(parade, &(Turn){FACE_R, 1, 1, 3}, 1)) &&
                    routes_follow(routes, place, stance, &plan, parade->error) &&
                    follow(parade, &plan);
    plan_release(&plan);
    return ok;
}

bool parade_end(Parade *parade)
{
    Solution solution;
    calibrator_tell(parade->calibrator, "Solving the cube");
    return rejoin(parade) &&
           online_solver_solve_at_rest(parade->controller, &(ThinkOptions){parade->calibrator->tables, THINK_MS, 0},
                       &parade->cube, &solution, parade->error) &&
           make_turns(parade, solution.turns, solution.length) &&
           controller_regrip(parade->controller, parade->error);
}

Cube parade_cube(const Parade *parade)
{
    Cube cube = parade->cube;
    cube_rotate(&cube, parade->controller->stance.orientation);
    return cube;
}

int64_t parade_still_ns(const Parade *parade, int camera)
{
    return clock_now_ns(parade->controller->parts.clock) +
           (parade->controller->parts.rig->cameras.at[camera].settle_ms + SPARE_MS) * NS_PER_MS;
}
