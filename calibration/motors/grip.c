// Finds poses in the planner's graph, and goes there no faster than homing would.
#include "calibration/motors/grip.h"

#include "common/base/memory.h"

#include <math.h>

enum { SPEED_PERCENT_MAX = 50 };

// The robot's own planner has the times of the motors as they were before this step changed them.
static bool plan_for_present_motors(Grip *grip)
{
    const CalibratedRig *calibrated = grip->calibrator->calibrated;
    const Kinematics *kinematics = &calibrated->rig.kinematics;
    Error *error = grip->mover->error;
    json_t *results = calibrated_rig_to_json(calibrated, true);
    const bool is_current = grip->planner && json_equal(results, grip->results);
    json_decref(grip->results);
    grip->results = results;
    if (is_current)
        return true;
    CalibratedRig *fresh = memory_new(1, sizeof *fresh, error);
    if (!fresh)
        return false;
    planner_free(grip->planner);
    grip->planner = NULL;
    if (calibrated_rig_parse(motion_config(grip->calibrator->motion)->rig_text, kinematics->name,
                             kinematics->size, results, fresh, error)) {
        grip->rig = fresh->rig;
        grip->planner = planner_new(&grip->rig.kinematics, error);
    }
    free(fresh);
    return grip->planner != NULL;
}

static int gentle_speed_percent(const Rig *rig)
{
    int percent = SPEED_PERCENT_MAX;
    EACH_JOINT (joint, &rig->kinematics) {
        const RigMotor *motor = &rig->wiring.motors[joint];
        const int own = 100 * motor->homing_speed / motor->speed;
        percent = own < percent ? own : percent;
    }
    return percent > 1 ? percent : 1;
}

// The joints must be at whole depths and quarter turns.
static RigState present_state(const Grip *grip)
{
    const Mover *mover = grip->mover;
    RigState state = {.pose.unsquared = grip->unsquared};
    EACH_JOINT (joint, &mover->rig->kinematics) {
        const RigMotor *motor = &mover->rig->wiring.motors[joint];
        state.pose.at[joint] = joint_is_slide(joint)
                                   ? (int)lround(wiring_depth_at(motor, mover->steps[joint]))
                                   : mover->steps[joint] / (motor->steps_per_turn / 4);
    }
    return state;
}

static bool follow(Grip *grip, const Pose *from, const Plan *plan)
{
    Mover *mover = grip->mover;
    Executor *executor = executor_new(&grip->rig, mover->driver, from,
                                      gentle_speed_percent(&grip->rig), mover->error);
    if (!executor)
        return false;
    bool ok = executor_append(executor, plan, mover->error);
    if (ok)
        ok = executor_wait_all(executor, mover->error);
    executor_free(executor);
    if (!ok)
        return false;
    return motion_positions(grip->calibrator->motion, mover->steps, mover->error);
}

// Goes to the pose of that index in the graph, and leaves the cube as it lies.
static bool go_to(Grip *grip, int index)
{
    Error *error = grip->mover->error;
    if (index < 0)
        return FAIL(error, ERROR_FAILED, "the arms cannot get to a grip that calibration needs");
    RigState state = present_state(grip);
    const Pose from = state.pose;
    Plan plan = {0};
    bool ok = routes_follow(&grip->planner->routes, (RouteNode){(uint16_t)index, 0}, &state, &plan,
                            error);
    if (ok)
        ok = follow(grip, &from, &plan);
    plan_release(&plan);
    grip->unsquared = state.pose.unsquared;
    grip->has_turned = false;
    return ok;
}

bool grip_take_cube(Grip *grip)
{
    return mover_slide_to(grip->mover, ALL_ARMS, START_DEPTH);
}

static bool turns_alone(const PoseGraph *graph, const PoseEdge *edge, Arm arm)
{
    bool does = effect_twists(&edge->effect, graph->kinematics->size) && !edge->is_detour;
    EACH_ARM (other, graph->kinematics)
        does &= (edge->quarters[other] != 0) == (other == arm) &&
                graph->poses[edge->from].at[joint_of_wrist(other)] == 0;
    return does;
}

bool grip_for_turning(Grip *grip, Arm arm)
{
    if (!plan_for_present_motors(grip))
        return false;
    const Routes *routes = &grip->planner->routes;
    const PoseGraph *graph = &routes->graph;
    const RigState state = present_state(grip);
    RouteNode from;
    if (!routes_find_node(routes, &state, &from, grip->mover->error))
        return false;
    int best = -1;
    int least_ms = ROUTE_NONE;
    for (const PoseEdge *edge = graph->edges; edge < graph->edges + graph->edge_count; edge++) {
        const int ms = routes_ms(routes, from, (RouteNode){edge->from, 0});
        if (ms < least_ms && turns_alone(graph, edge, arm)) {
            best = edge->from;
            least_ms = ms;
        }
    }
    if (best < 0)
        return FAIL(grip->mover->error, ERROR_FAILED, "arm %c cannot turn a layer by itself",
                    arm_letter(arm));
    return go_to(grip, best);
}

// Returns the index of the pose from which this one is quickest to reach, of those in which the
// arm is out. Returns -1 if the arm can never let go.
static int pose_without(const Routes *routes, int index, Arm arm)
{
    int best = -1;
    int least_ms = ROUTE_NONE;
    for (int other = 0; index >= 0 && other < routes->graph.pose_count; other++) {
        const int ms =
            routes_ms(routes, (RouteNode){(uint16_t)other, 0}, (RouteNode){(uint16_t)index, 0});
        if (ms < least_ms && !pose_depth(&routes->graph.poses[other], arm)) {
            best = other;
            least_ms = ms;
        }
    }
    return best;
}

// A turn may have ended past its quarter, to take up the slack. This brings the fingers back to
// square, and then the motor to the middle of its backlash. The layer stays where it is.
static bool end_take_up(Mover *mover, int joint)
{
    const RigMotor *motor = &mover->rig->wiring.motors[joint];
    const int32_t past = (int32_t)remainder(mover->steps[joint], motor->steps_per_turn / 4.0);
    const int32_t slack = ((past > 0) - (past < 0)) * (motor->backlash / 2);
    if (!mover_move(mover, joint, -past - slack))
        return false;
    return mover_move(mover, joint, slack);
}

// Lines the layers up as the rig does in a solve, and comes back to the same pose.
static bool line_layers_up(Grip *grip, Arm arm)
{
    const Routes *routes = &grip->planner->routes;
    Mover *mover = grip->mover;
    if (!end_take_up(mover, joint_of_wrist(arm)))
        return false;
    Pose pose = present_state(grip).pose;
    pose.unsquared = 0;
    const int index = graph_find(&routes->graph, &pose);
    // Fingers wiggle as they enter, so without a squaring they must let go first.
    const int away = mover->rig->kinematics.square_every ? -1 : pose_without(routes, index, arm);
    if (away >= 0 && !go_to(grip, away))
        return false;
    return go_to(grip, index);
}

bool grip_prepare_turn(Grip *grip, Arm arm)
{
    const Kinematics *kinematics = &grip->mover->rig->kinematics;
    const bool is_due = kinematics->square_every ? grip->unsquared == kinematics->square_every
                                                 : kinematics->wiggle_degrees && grip->has_turned;
    if (is_due && !line_layers_up(grip, arm))
        return false;
    grip->unsquared += kinematics->square_every > 0;
    grip->has_turned = true;
    return true;
}

bool grip_return_to_start(Grip *grip)
{
    if (!plan_for_present_motors(grip))
        return false;
    const Pose start = mechanism_start_pose(&grip->rig.kinematics);
    return go_to(grip, graph_find(&grip->planner->routes.graph, &start));
}

void grip_release(Grip *grip)
{
    planner_free(grip->planner);
    json_decref(grip->results);
    grip->planner = NULL;
    grip->results = NULL;
}
