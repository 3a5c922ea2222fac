// The jog operations. Single joints move in steps, and move sequences through the planner.
#include "controller/operations/jog.h"

#include "common/base/maths/ramp.h"
#include "controller/robot/homing/homing.h"
#include "motion/stops.h"

#include <math.h>
#include <stdlib.h>

// Returns the most time for one step that the rig file gives any move of the joint.
static double slowest_step_ms(const Rig *rig, int joint)
{
    const Kinematics *kinematics = &rig->kinematics;
    const RigMotor *motor = &rig->wiring.motors[joint];
    double ms = 0;
    if (!joint_is_slide(joint)) {
        for (int layers = 1; layers <= kinematics->size; layers++)
            ms = fmax(ms, (double)kinematics->turn_ms[layers][1] / stops_steps(rig, joint, 1));
        return ms;
    }
    for (int from = 0; from <= motor->layers; from++)
        for (int to = 0; to <= motor->layers; to++)
            if (from != to)
                ms = fmax(ms, (double)kinematics_slide_ms(kinematics, joint_arm(joint), from, to) /
                                  abs(motor->depth[to] - motor->depth[from]));
    return ms;
}

// A jog is no quicker than the motor allows, nor than the rig file says of whole moves.
static BatchList compile_jog(const Rig *rig, const Jog *jog, int32_t from, int32_t target)
{
    const RigMotor *motor = &rig->wiring.motors[jog->joint];
    const double share = jog->speed_percent / 100.0;
    const int32_t steps = abs(target - from);
    const double seconds = fmax(ramp_least_seconds(steps, motor->speed, motor->acceleration),
                                steps * slowest_step_ms(rig, jog->joint) / 1000);
    Batch batch = {.count = 1,
                   .segments = {{.joint = jog->joint,
                                 .from_steps = from,
                                 .target_steps = target,
                                 .duration_ns = (int64_t)ceil(seconds / share * NS_PER_SECOND)}},
                   .settle_ns = joint_move_settle_ns(rig, jog->joint)};
    segment_set_ramp(batch.segments, motor->acceleration * share * share);
    return (BatchList){.count = 1, .batches = {batch}};
}

static bool move_once(const Rig *rig, Timeline *timeline, const Jog *jog, Error *error)
{
    const RigMotor *motor = &rig->wiring.motors[jog->joint];
    const int32_t from = timeline->steps[jog->joint];
    const int32_t target = jog->steps + (jog->is_absolute ? 0 : from);
    if (target == from)
        return true;
    const int pulse_us = wiring_to_device(motor, target);
    if (motor->is_servo && (pulse_us < SERVO_PULSE_US_LEAST || pulse_us > SERVO_PULSE_US_MOST))
        return FAIL(error, ERROR_FAILED, "a servo's pulse must be %d to %d microseconds",
                    SERVO_PULSE_US_LEAST, SERVO_PULSE_US_MOST);
    BatchList list = compile_jog(rig, jog, from, target);
    list.is_forced = true; // first, to tell what --force cannot override from what it can
    if (!timeline_allows(timeline, &list, error))
        return false;
    list.is_forced = jog->forced;
    if (!timeline_allows(timeline, &list, error))
        return FAIL_SUGGESTING(error, "to move anyway,", "--force");
    if (!timeline_send(timeline, &list, 0, error))
        return false;
    return timeline_wait_all(timeline, error);
}

static bool move_joint(RobotMotion *motion, void *context, Error *error)
{
    const Jog *jog = context;
    const Rig *rig = motion_config(motion)->rig;
    int32_t steps[JOINT_COUNT];
    if (!motion_positions(motion, steps, error))
        return false;
    Timeline timeline;
    timeline_init(&timeline, rig, motion_driver(motion), steps);
    do {
        if (!move_once(rig, &timeline, jog, error))
            return false;
    } while (jog->held && motion_is_held(motion));
    return true;
}

bool jog_joint(Robot *robot, Jog jog, Error *error)
{
    const bool was_unknown = robot_latch(robot)->state == LATCH_UNKNOWN;
    if (robot_run_motion(robot, (MotionKind){0}, move_joint, &jog, error))
        return true;
    if (!was_unknown)
        return false;
    error_append(error, "; %s", error_remedy_text(error).text);
    return FAIL_SUGGESTING(error, "to try this motor without homing,", "motor %s",
                           joint_name(jog.joint).text);
}

static bool grip(RobotMotion *motion, void *context, Error *error)
{
    (void)context;
    int32_t steps[JOINT_COUNT];
    if (!motion_positions(motion, steps, error))
        return false;
    return homing_with_cube(motion_config(motion)->rig, motion_driver(motion), steps, false, error);
}

bool jog_grip(Robot *robot, Error *error)
{
    return robot_run_motion(robot, (MotionKind){.grips_cube = true}, grip, NULL, error);
}

static bool release(RobotMotion *motion, void *context, Error *error)
{
    (void)context;
    int32_t steps[JOINT_COUNT];
    if (!motion_positions(motion, steps, error))
        return false;
    return homing_release_cube(motion_config(motion)->rig, motion_driver(motion), steps, error);
}

bool jog_release(Robot *robot, Error *error)
{
    return robot_run_motion(robot, (MotionKind){0}, release, NULL, error);
}

bool jog_unload_in_motion(RobotMotion *motion, Error *error)
{
    int32_t steps[JOINT_COUNT];
    if (!motion_positions(motion, steps, error))
        return false;
    if (motion_is_open_at(motion, steps))
        return true;
    if (!motion_ask(motion, (PromptText){.prompt = PROMPT_RELEASE}, NULL, error))
        return false;
    return release(motion, NULL, error);
}

bool jog_take_cube_in_motion(RobotMotion *motion, Error *error)
{
    if (!motion_ask(motion, (PromptText){.prompt = PROMPT_GRIP}, NULL, error))
        return false;
    return grip(motion, NULL, error);
}

static bool load(RobotMotion *motion, void *context, Error *error)
{
    (void)context;
    if (!jog_unload_in_motion(motion, error))
        return false;
    return jog_take_cube_in_motion(motion, error);
}

bool jog_load(Robot *robot, Error *error)
{
    return robot_run_motion(robot, (MotionKind){0}, load, NULL, error);
}

// A rig's state follows the corner at D, L and B, so this is the rotation that moves it as the
// turns do.
static Symmetry orientation_after(const Turn *turns, int count, int size)
{
    const int home = sticker_at(size, (Point){{1 - size, -size, 1 - size}});
    int sticker = home;
    for (int i = 0; i < count; i++)
        sticker = turn_move_sticker(turns[i], size, sticker);
    Symmetry rotation = 0;
    while (symmetry_move_sticker(rotation, size, home) != sticker)
        rotation++;
    return rotation;
}

static bool step_through(RobotMotion *motion, Controller *controller, const JogMoves *moves,
                         const Plan *plan, Error *error)
{
    for (size_t i = 0; i < plan->count; i++) {
        moves->before_step(moves->context, &plan->groups[i], i, plan->count);
        if (!motion_ask(motion, (PromptText){.prompt = PROMPT_STEP}, NULL, error))
            return false;
        if (!controller_follow(controller, &(Plan){&plan->groups[i], 1, 1}, error))
            return false;
    }
    return true;
}

// Sends each group only when it is due, so that an abandoned jog ends soon.
static bool send_groups(RobotMotion *motion, Controller *controller, const Plan *plan, Error *error)
{
    if (controller->parts.rig->kinematics.sketch.message_moves > 1) // they go in one message
        return executor_append(controller->executor, plan, error);
    for (size_t i = 0; i < plan->count; i++) {
        while (!executor_wants_more(controller->executor))
            if (!executor_wait_one(controller->executor, error))
                return false;
        if (!motion_check_continue(motion, error))
            return false;
        if (!executor_append(controller->executor, &(Plan){&plan->groups[i], 1, 1}, error))
            return false;
    }
    return true;
}

static bool follow_plan(RobotMotion *motion, Controller *controller, const JogMoves *moves,
                        const Plan *plan, Error *error)
{
    const bool ok = moves->before_step ? step_through(motion, controller, moves, plan, error)
                                       : send_groups(motion, controller, plan, error);
    // What was sent is finished even after a failure, whose error is kept.
    if (!executor_wait_all(controller->executor, ok ? error : &(Error){0}))
        return false;
    return ok;
}

// Plans the moves, and then the way back to the starting pose.
static bool plan_moves(Controller *controller, const JogMoves *moves, Plan *plan, Error *error)
{
    const Kinematics *kinematics = &controller->parts.rig->kinematics;
    RigState *state = &controller->state;
    if (controller->planner->listed)
        return listed_plan_literally(controller->planner->listed, moves->turns, moves->count,
                                     &state->pose, plan, error);
    if (!planner_plan(controller->planner, state, moves->turns, moves->count, plan, error))
        return false;
    const Pose start = mechanism_start_pose(kinematics);
    // Motors that are fixed to the centres cannot leave the cube any other way.
    const Symmetry end = kinematics_fixes_centres(kinematics)
                             ? state->orientation
                             : orientation_after(moves->turns, moves->count, kinematics->size);
    return routes_reach(&controller->planner->routes, &start, end, state, plan, error);
}

bool jog_moves_in_motion(RobotMotion *motion, const JogMoves *moves, Error *error)
{
    Controller *controller = motion_new_controller(motion, moves->speed_percent, error);
    if (!controller)
        return false;
    Plan plan = {0};
    bool ok = plan_moves(controller, moves, &plan, error);
    if (ok)
        ok = follow_plan(motion, controller, moves, &plan, error);
    plan_release(&plan);
    return ok;
}

static bool make_moves(RobotMotion *motion, void *moves, Error *error)
{
    return jog_moves_in_motion(motion, moves, error);
}

bool jog_moves(Robot *robot, JogMoves moves, Error *error)
{
    return robot_run_motion(robot, (MotionKind){.needs_cube = true}, make_moves, &moves, error);
}
