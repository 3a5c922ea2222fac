// The jog operations. Single joints move in steps, and move sequences through the planner.
#include "controller/operations/jog.h"

#include "common/base/maths/ramp.h"
#include "controller/robot/homing/homing.h"
#include "motion/interlock.h"

#include <math.h>
#include <stdlib.h>

// No quicker than the motor allows, nor than the rig file says of a whole quarter or layer.
static int64_t duration_ns(const Rig *rig, const Jog *jog, int32_t steps)
{
    const RigMotor *motor = &rig->wiring.motors[jog->joint];
    const double ms_a_step =
        joint_is_slide(jog->joint)
            ? (double)kinematics_slide_ms(&rig->kinematics, joint_arm(jog->joint), 0, 1) /
                  abs(motor->depth[1] - motor->depth[0])
            : 4.0 * rig->kinematics.turn_ms[rig->kinematics.size][1] / motor->steps_per_turn;
    const double seconds = fmax(ramp_least_seconds(steps, motor->speed, motor->acceleration),
                                steps * ms_a_step / 1000);
    return (int64_t)ceil(seconds * 100 / jog->speed_percent * NS_PER_SECOND);
}

static bool move_once(RobotMotion *motion, const Jog *jog, int32_t *steps, Error *error)
{
    const Rig *rig = motion_config(motion)->rig;
    Driver *driver = motion_driver(motion);
    const RigMotor *motor = &rig->wiring.motors[jog->joint];
    const int32_t target = jog->steps + (jog->is_absolute ? 0 : steps[jog->joint]);
    if (target == steps[jog->joint])
        return true;
    const int pulse_us = wiring_to_device(motor, target);
    if (motor->is_servo && (pulse_us < SERVO_PULSE_US_LEAST || pulse_us > SERVO_PULSE_US_MOST))
        return FAIL(error, ERROR_FAILED, "a servo's pulse must be %d to %d microseconds",
                    SERVO_PULSE_US_LEAST, SERVO_PULSE_US_MOST);
    Batch group = {
        .count = 1,
        .segments = {{.joint = jog->joint,
                      .from_steps = steps[jog->joint],
                      .target_steps = target,
                      .duration_ns = duration_ns(rig, jog, abs(target - steps[jog->joint]))}},
        .settle_ns = (joint_is_slide(jog->joint) ? rig->kinematics.slide_settle_ms
                                                 : rig->kinematics.turn_settle_ms) *
                     NS_PER_MS};
    segment_set_ramp(group.segments, motor->acceleration * pow(jog->speed_percent / 100.0, 2));
    if (!interlock_allow_shared_servo(&rig->wiring, steps, &group, error))
        return false;
    if (!jog->forced && !interlock_allow_steps(rig, steps, &group, error)) {
        error_append(error, "; --force overrides it");
        return false;
    }
    steps[jog->joint] = target;
    if (!driver->submit(driver, &group, error))
        return false;
    return driver->wait(driver, &(DriverReport){0}, error);
}

static bool move_joint(RobotMotion *motion, void *context, Error *error)
{
    const Jog *jog = context;
    int32_t steps[JOINT_COUNT];
    if (!motion_positions(motion, steps, error))
        return false;
    do {
        if (!move_once(motion, jog, steps, error))
            return false;
    } while (jog->held && motion_is_held(motion));
    return true;
}

bool jog_joint(Robot *robot, Jog jog, Error *error)
{
    return robot_run_motion(robot, (MotionKind){0}, move_joint, &jog, error);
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
    return robot_run_motion(robot, (MotionKind){0}, grip, NULL, error);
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

bool jog_load_in_motion(RobotMotion *motion, Error *error)
{
    int32_t steps[JOINT_COUNT];
    if (!motion_positions(motion, steps, error))
        return false;
    if (!motion_is_open_at(motion, steps)) {
        if (!motion_ask(motion, (PromptText){.prompt = PROMPT_RELEASE}, NULL, error))
            return false;
        if (!release(motion, NULL, error))
            return false;
    }
    if (!motion_ask(motion, (PromptText){.prompt = PROMPT_GRIP}, NULL, error))
        return false;
    return grip(motion, NULL, error);
}

static bool load(RobotMotion *motion, void *context, Error *error)
{
    (void)context;
    return jog_load_in_motion(motion, error);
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

// Sends one group at a time, so that an abandoned jog ends soon. The driver always has the next.
static bool send_groups(RobotMotion *motion, Controller *controller, const Plan *plan, Error *error)
{
    for (size_t i = 0; i < plan->count; i++) {
        if (!motion_check_continue(motion, error))
            return false;
        if (!executor_append(controller->executor, &(Plan){&plan->groups[i], 1, 1}, error))
            return false;
        if (i > 0 && !executor_wait_one(controller->executor, error))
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
