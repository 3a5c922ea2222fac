// Single joints move in steps, and move sequences through the planner.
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

static bool move_once(Station *station, const Jog *jog, int32_t *steps, Error *error)
{
    const Rig *rig = station->rig;
    const RigMotor *motor = &rig->wiring.motors[jog->joint];
    const int32_t target = jog->steps + (jog->is_absolute ? 0 : steps[jog->joint]);
    if (target == steps[jog->joint])
        return true;
    const int pulse_us = wiring_to_device(motor, target);
    if (motor->is_servo && (pulse_us < SERVO_PULSE_US_LEAST || pulse_us > SERVO_PULSE_US_MOST))
        return FAIL(error, ERROR_FAILED, "a servo's pulse must be %d to %d microseconds",
                    SERVO_PULSE_US_LEAST, SERVO_PULSE_US_MOST);
    const DriverGroup group = {
        .count = 1,
        .moves = {{jog->joint, target, 0, duration_ns(rig, jog, abs(target - steps[jog->joint])),
                   SEEK_NOTHING, false}},
        .settle_ns = (joint_is_slide(jog->joint) ? rig->kinematics.slide_settle_ms
                                                 : rig->kinematics.turn_settle_ms) *
                     NS_PER_MS,
        .speed_percent = jog->speed_percent};
    if (!interlock_allow_shared_servo(&rig->wiring, steps, &group, error))
        return false;
    if (!jog->forced && !interlock_allow_steps(rig, steps, &group, error)) {
        error_append(error, "; --force overrides it");
        return false;
    }
    steps[jog->joint] = target;
    return station->driver->submit(station->driver, &group, error) &&
           station->driver->wait(station->driver, &(DriverReport){0}, error);
}

bool jog_joint(Station *station, const Jog *jog, Error *error)
{
    int32_t steps[JOINT_COUNT];
    bool ok = station_positions(station, steps, error) && move_once(station, jog, steps, error);
    while (ok && jog->held && supervisor_is_held(station->parts.supervisor))
        ok = move_once(station, jog, steps, error);
    return ok;
}

bool jog_grip(Station *station, Error *error)
{
    int32_t steps[JOINT_COUNT];
    return station_positions(station, steps, error) &&
           homing_with_cube(station->rig, station->driver, steps, false, error);
}

bool jog_release(Station *station, Error *error)
{
    int32_t steps[JOINT_COUNT];
    return station_positions(station, steps, error) &&
           homing_release_cube(station->rig, station->driver, steps, error);
}

bool jog_load(Station *station, Error *error)
{
    int32_t steps[JOINT_COUNT];
    return station_positions(station, steps, error) &&
           (station_pose_at(station, steps) == LATCH_OPEN ||
            (station_ask(station, PROMPT_RELEASE, NULL, NULL, error) &&
             jog_release(station, error))) &&
           station_ask(station, PROMPT_GRIP, NULL, NULL, error) && jog_grip(station, error);
}

// A stance follows the corner at D, L and B, so this is the rotation that moves it as the turns do.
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

static bool follow(Station *station, Controller *robot, const JogMoves *moves, const Plan *plan,
                   Error *error)
{
    bool ok = true;
    for (size_t i = 0; ok && i < plan->count; i++) {
        if (moves->before_step)
            moves->before_step(moves->context, &plan->groups[i], i, plan->count);
        ok = (moves->before_step ? station_ask(station, PROMPT_STEP, NULL, NULL, error)
                                 : supervisor_check_continue(station->parts.supervisor, error)) &&
             executor_append(robot->executor, &(Plan){&plan->groups[i], 1, 1}, error) &&
             // Unless it is stepping, the driver always has the next group in hand.
             (moves->before_step ? executor_wait_all(robot->executor, error)
                                 : i == 0 || executor_wait_one(robot->executor, error));
    }
    return executor_wait_all(robot->executor, ok ? error : &(Error){0}) && ok;
}

bool jog_moves(Station *station, const JogMoves *moves, Error *error)
{
    Controller *robot = station_robot(station, moves->speed_percent, error);
    if (!robot)
        return false;
    const Rig *rig = station->rig;
    RigState *stance = &robot->stance;
    Plan plan = {0};
    const Pose start = mechanism_start_pose(&rig->kinematics);
    bool ok = planner_plan(robot->planner, stance, moves->turns, moves->count, &plan, error);
    // Motors that are fixed to the centres cannot leave the cube any other way.
    const Symmetry end = rig->kinematics.mechanism == MECHANISM_DIRECT
                             ? stance->orientation
                             : orientation_after(moves->turns, moves->count, rig->kinematics.size);
    ok = ok && routes_reach(&robot->planner->routes, &start, end, stance, &plan, error) &&
         follow(station, robot, moves, &plan, error);
    plan_release(&plan);
    controller_free(robot);
    return ok;
}
