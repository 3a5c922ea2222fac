// The calibration sequence's turns and grips.
#include "calibration/sequence/sequence.h"

#include "controller/online_solver.h"
#include "motion/mechanisms/commands.h"
#include "motion/plan/poses/entry.h"

enum { TURNS_MAX = 32, THINK_MS = 100 };
// One blurred picture would spoil what is learnt, and calibration is in no hurry.
enum { SPARE_MS = 100 };

bool sequence_begin(CalibrationSequence *sequence, const Calibrator *calibrator, int speed_percent,
                    Error *error)
{
    *sequence = (CalibrationSequence){
        .calibrator = calibrator,
        .controller = motion_new_controller(calibrator->motion, speed_percent, error),
        .cube = cube_solved(calibrator->calibrated->rig.kinematics.size),
        .random = {.state = 1},
        .error = error};
    return sequence->controller != NULL;
}

bool sequence_restart(CalibrationSequence *sequence, int speed_percent)
{
    if (sequence->controller)
        sequence->cube = sequence_cube(sequence);
    sequence->controller =
        motion_new_controller(sequence->calibrator->motion, speed_percent, sequence->error);
    return sequence->controller != NULL;
}

bool sequence_use_tolerances(CalibrationSequence *sequence, const Tolerances *tolerances)
{
    sequence->cube = sequence_cube(sequence);
    sequence->controller = NULL;
    if (!calibrator_use_tolerances(sequence->calibrator, tolerances, sequence->error))
        return false;
    return sequence_restart(sequence, 100);
}

LookResult sequence_look(CalibrationSequence *sequence)
{
    Controller *controller = sequence->controller;
    ScanPlan scan_plan;
    Scan scan;
    LookResult result = LOOK_FAILED;
    if (scan_plan_make(&controller->planner->routes, &controller->parts.rig->cameras,
                       &controller->state, &scan_plan, sequence->error))
        result = look_at_cube(controller, &scan_plan, NULL, &scan, sequence->error);
    scan_plan_release(&scan_plan);
    if (result == LOOK_SURE)
        sequence->cube = scan.cube;
    return result;
}

static bool follow(CalibrationSequence *sequence, const Plan *plan)
{
    if (!motion_check_continue(sequence->calibrator->motion, sequence->error))
        return false;
    return controller_follow(sequence->controller, plan, sequence->error);
}

// Sends a sketch its before_scan or its after_scan, unless that was the last that it got.
static bool set_ready_to_scan(CalibrationSequence *sequence, bool is_ready)
{
    Controller *controller = sequence->controller;
    const Kinematics *kinematics = &controller->parts.rig->kinematics;
    if (is_ready == sequence->is_ready_to_scan || !kinematics_has_sketch(kinematics))
        return true;
    sequence->is_ready_to_scan = is_ready;
    const RoutineKind kind = is_ready ? ROUTINE_BEFORE_SCAN : ROUTINE_AFTER_SCAN;
    Plan plan = {0};
    bool ok = commands_add_routine(kinematics, kinematics->sketch.routines[kind],
                                   &controller->state, &plan, sequence->error);
    if (ok)
        ok = follow(sequence, &plan);
    plan_release(&plan);
    return ok;
}

// Goes to a node of the planner's routes.
static bool go_to(CalibrationSequence *sequence, RouteNode node, Plan *plan)
{
    Controller *controller = sequence->controller;
    if (!routes_follow(&controller->planner->routes, node, &controller->state, plan,
                       sequence->error))
        return false;
    return follow(sequence, plan);
}

static Pose with_depths(Pose pose, const Pose *slides)
{
    for (Arm arm = ARM_R; arm < ARM_COUNT; arm++)
        pose.at[joint_of_slide(arm)] = pose_depth(slides, arm);
    return pose;
}

// Brings the slides to these depths in one group, if that leaves the cube alone. Sets `done` if so.
static bool slide_at_once(CalibrationSequence *sequence, const Pose *slides, bool *done)
{
    const Rig *rig = sequence->controller->parts.rig;
    Pose *pose = &sequence->controller->state.pose;
    const Pose target = with_depths(*pose, slides);
    Group group;
    Effect effect;
    *done = mechanism_time(&rig->kinematics, pose, &target, &group, &effect) && !effect.quarters[0];
    if (!*done)
        return true;
    mechanism_apply(&rig->kinematics, &group, pose);
    return follow(sequence, &(Plan){&group, group.count > 0, 1});
}

// From a grip that only calibration uses, back to one that plans start from.
static bool return_to_planned_pose(CalibrationSequence *sequence)
{
    if (!set_ready_to_scan(sequence, false))
        return false;
    const PoseGraph *graph = &sequence->controller->planner->routes.graph;
    bool done = graph_find(graph, &sequence->controller->state.pose) >= 0;
    for (int i = 0; !done && i < graph->pose_count; i++)
        if (!slide_at_once(sequence, &graph->poses[i], &done))
            return false;
    Plan plan = {0};
    bool ok = entry_plan(graph, &sequence->controller->state.pose, &plan, sequence->error);
    if (ok && plan.count)
        ok = follow(sequence, &plan);
    plan_release(&plan);
    return ok;
}

bool sequence_plan_turns(CalibrationSequence *sequence, const Turn *turns, int count, Plan *plan)
{
    RigState *state = &sequence->controller->state;
    if (!planner_plan(sequence->controller->planner, state, turns, count, plan, sequence->error))
        return false;
    cube_apply(&sequence->cube, turns, count);
    // The state has followed one corner, but the sequence's cube keeps its frame.
    const Symmetry carried = moves_corner_rotation(turns, count, sequence->cube.size);
    state->orientation = symmetry_compose(symmetry_inverse(carried), state->orientation);
    return true;
}

bool sequence_turn(CalibrationSequence *sequence, const Turn *turns, int count)
{
    if (!return_to_planned_pose(sequence))
        return false;
    Plan plan = {0};
    bool ok = sequence_plan_turns(sequence, turns, count, &plan);
    if (ok)
        ok = follow(sequence, &plan);
    plan_release(&plan);
    return ok;
}

// Only a sketch may lack a turn.
static bool can_turn(const CalibrationSequence *sequence, const Turn *turns, int count)
{
    const Controller *controller = sequence->controller;
    return !controller->planner->listed ||
           planner_estimate_ms(controller->planner, &controller->state, turns, count) < ROUTE_NONE;
}

bool sequence_shuffle(CalibrationSequence *sequence, int turns)
{
    Turn list[TURNS_MAX];
    int face = random_below(&sequence->random, 3);
    for (int i = 0; i < turns;) {
        face = (face + 1 + random_below(&sequence->random, 2)) % 3;
        list[i] =
            turn_make((Face)face, 1, 1 + random_below(&sequence->random, sequence->cube.size - 1),
                      1 + random_below(&sequence->random, 3));
        i += can_turn(sequence, list, i + 1); // or else another is drawn
    }
    return sequence_turn(sequence, list, turns);
}

// A deep finger hides more than two shallow ones, and more than a holder.
static int occlusion_of(const Kinematics *kinematics, const Pose *pose, const Pose *other)
{
    int occlusion = 0;
    EACH_ARM (arm, kinematics) {
        const int depth = pose_depth(pose, arm);
        const Part *part = &kinematics->arms[arm].part;
        occlusion += part->only_holds ? depth : 4 * depth * depth;
        occlusion += depth && part->blocks_view ? 1000 : 0;
        occlusion += depth && pose_depth(other, arm) && !part->only_holds ? 100 : 0;
    }
    return occlusion;
}

Pose sequence_open_grip(const CalibrationSequence *sequence, int index)
{
    const PoseGraph *graph = &sequence->controller->planner->routes.graph;
    const Pose other = index ? sequence_open_grip(sequence, 0) : (Pose){0};
    const Pose *best = &graph->poses[graph->pose_count - 1];
    for (const Pose *pose = best; pose-- > graph->poses;)
        if (occlusion_of(graph->kinematics, pose, &other) <
            occlusion_of(graph->kinematics, best, &other))
            best = pose;
    return *best;
}

// By way of the quickest pose from which one group gets there.
bool sequence_grip(CalibrationSequence *sequence, const Pose *slides)
{
    const Routes *routes = &sequence->controller->planner->routes;
    RigState *state = &sequence->controller->state;
    bool done = false;
    RouteNode from;
    if (!slide_at_once(sequence, slides, &done))
        return false;
    if (done)
        return set_ready_to_scan(sequence, true);
    if (!return_to_planned_pose(sequence))
        return false;
    if (!routes_find_node(routes, state, &from, sequence->error))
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
    const bool is_there = go_to(sequence, best, &plan);
    plan_release(&plan);
    if (!is_there)
        return false;
    if (!slide_at_once(sequence, slides, &done))
        return false;
    if (!done)
        return FAIL(sequence->error, ERROR_FAILED,
                    "the arms cannot get to a grip that calibration needs");
    return true;
}

static bool rock_layer(CalibrationSequence *sequence)
{
    Turn turn = turn_make(FACE_R, 1, 1, 1);
    for (int tries = 1; tries < FACE_COUNT && !can_turn(sequence, &turn, 1); tries++)
        turn.face = (uint8_t)((turn.face + 1) % FACE_COUNT);
    if (!sequence_turn(sequence, &turn, 1))
        return false;
    return sequence_turn(sequence, (Turn[]){turn_inverse(turn)}, 1);
}

bool sequence_rock(CalibrationSequence *sequence)
{
    const Routes *routes = &sequence->controller->planner->routes;
    RigState *state = &sequence->controller->state;
    RouteNode place;
    if (!return_to_planned_pose(sequence))
        return false;
    if (!routes_find_node(routes, state, &place, sequence->error))
        return false;
    RouteNode away = {place.pose, 1};
    for (RouteNode other = away; other.orientation < ROTATION_COUNT; other.orientation++)
        if (routes_ms(routes, (RouteNode){place.pose, 0}, other) <
            routes_ms(routes, (RouteNode){place.pose, 0}, away))
            away = other;
    away.orientation = symmetry_compose(place.orientation, away.orientation);
    Plan plan = {0};
    const bool can_rotate = routes_ms(routes, place, away) < ROUTE_NONE;
    bool ok = can_rotate ? routes_follow(routes, away, state, &plan, sequence->error)
                         : rock_layer(sequence);
    if (ok)
        ok = go_to(sequence, place, &plan);
    plan_release(&plan);
    return ok;
}

bool sequence_end(CalibrationSequence *sequence)
{
    const ThinkOptions thinking = {.tables = sequence->calibrator->options->tables, .ms = THINK_MS};
    Solution solution;
    calibrator_tell(sequence->calibrator, "Solving the cube");
    if (!return_to_planned_pose(sequence))
        return false;
    if (!online_solver_solve_at_rest(sequence->controller, &thinking, &sequence->cube, &solution,
                                     sequence->error))
        return false;
    if (!sequence_turn(sequence, solution.turns, solution.length))
        return false;
    return controller_regrip(sequence->controller, sequence->error);
}

Cube sequence_cube(const CalibrationSequence *sequence)
{
    Cube cube = sequence->cube;
    cube_rotate(&cube, sequence->controller->state.orientation);
    return cube;
}

int64_t sequence_still_ns(const CalibrationSequence *sequence, int camera)
{
    return clock_now_ns(sequence->controller->parts.clock) +
           (sequence->controller->parts.rig->cameras.at[camera].settle_ms + SPARE_MS) * NS_PER_MS;
}
