// Sends the mover's groups to the driver, and finds home sensors.
// Each move passes the interlock's rules for motion between whole positions.
#include "controller/robot/homing/mover.h"

#include "common/base/clock.h"
#include "common/base/maths/ramp.h"
#include "motion/interlock.h"
#include "motion/tuning.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { SETTLE_MS = 50 };
// Homing comes before tuning, so its ramps must suit a motor that is weaker than its file says.
enum { GENTLE_PERCENT = 50 };
// Steps a second: so slow that a sensor's debouncing is over before the next step.
enum { CREEP_SPEED = 200 };

static const RigMotor *motor_of(const Mover *mover, int joint)
{
    return &mover->rig->wiring.motors[joint];
}

Mover mover_at(const Rig *rig, Driver *driver, const int32_t *steps, Error *error)
{
    Mover mover = {.rig = rig, .driver = driver, .error = error};
    for (int joint = 0; joint < JOINT_COUNT; joint++) {
        if (steps)
            mover.steps[joint] = steps[joint];
        else if (joint_is_slide(joint))
            mover.steps[joint] = motor_of(&mover, joint)->depth[0];
    }
    return mover;
}

bool mover_has_sensor(const Mover *mover, int joint)
{
    return motor_of(mover, joint)->pins[PIN_HOME].line != 0;
}

static void add_move(const Mover *mover, Batch *group, int joint, int32_t target, Seek seek)
{
    if (target != mover->steps[joint])
        group->segments[group->count++] =
            (Segment){.joint = joint, .target_steps = target, .seek = seek, .is_homing = true};
}

// Devices are not held in step over so long a time, and need not be: they take turns. A `speed` of
// 0 is each motor's homing speed.
static bool run(Mover *mover, const Batch *group, int speed)
{
    Driver *driver = mover->driver;
    for (int device = 0; device < DEVICES_MAX; device++) {
        Batch part = {.settle_ns = (SETTLE_MS + mover->rig->kinematics.slide_settle_ms) * NS_PER_MS,
                      .hand_holds = mover->hand_holds};
        const double share = speed ? 1 : GENTLE_PERCENT / 100.0;
        for (const Segment *move = group->segments; move < group->segments + group->count; move++) {
            const RigMotor *motor = motor_of(mover, move->joint);
            if (motor->device != device)
                continue;
            Segment *segment = &part.segments[part.count++];
            *segment = *move;
            segment->from_steps = mover->steps[move->joint];
            segment->duration_ns = (int64_t)ceil(
                NS_PER_SECOND *
                ramp_least_seconds(abs(move->target_steps - mover->steps[move->joint]),
                                   fmin(motor->speed, speed ? speed : motor->homing_speed),
                                   motor->acceleration * share * share));
            segment_set_ramp(segment, motor->acceleration * share * share);
        }
        if (part.count == 0)
            continue;
        if (!interlock_allow_steps(mover->rig, mover->steps, &part, mover->error)) {
            error_append(mover->error, ". Take the cube out, and home with --empty");
            return false;
        }
        DriverReport report;
        if (!driver->submit(driver, &part, mover->error))
            return false;
        if (!driver->wait(driver, &report, mover->error))
            return false;
        memcpy(mover->steps, report.steps, sizeof mover->steps);
    }
    return true;
}

static bool seek(Mover *mover, int joint, int32_t by, Seek what, int speed)
{
    Batch group = {0};
    add_move(mover, &group, joint, mover->steps[joint] + by, what);
    return run(mover, &group, speed);
}

bool mover_move_at(Mover *mover, int joint, int32_t by, int speed)
{
    return seek(mover, joint, by, SEEK_NOTHING, speed);
}

bool mover_move(Mover *mover, int joint, int32_t by)
{
    return mover_move_at(mover, joint, by, 0);
}

static bool run_taking_up(Mover *mover, const Batch *group)
{
    const MotionTuning tuning = motion_tuning_of_motors(mover->rig);
    unsigned grips = 0;
    for (Arm arm = ARM_R; arm < ARM_COUNT; arm++) {
        const bool has_slide = mover->rig->kinematics.arms[arm].layers;
        if (!has_slide || mover->steps[joint_of_slide(arm)] != tuning.depth_steps[arm][0])
            grips |= 1U << arm;
    }
    Batch parts[TAKE_UP_PARTS];
    const int count = motion_tuning_take_up(&tuning, group, mover->steps, grips, parts);
    for (int i = 0; i < count; i++)
        if (!run(mover, &parts[i], 0))
            return false;
    return true;
}

bool mover_turn_to(Mover *mover, int joint, int32_t target)
{
    Batch group = {0};
    add_move(mover, &group, joint, target, SEEK_NOTHING);
    return run_taking_up(mover, &group);
}

// Slides that may not overlap go a pair at a time.
static bool run_slides(Mover *mover, const Batch *group)
{
    if (mover->rig->kinematics.slides_overlap)
        return run(mover, group, 0);
    for (int pair = 0; pair < AXIS_COUNT; pair++) {
        Batch part = {0};
        for (const Segment *move = group->segments; move < group->segments + group->count; move++)
            if ((int)joint_arm(move->joint) / 2 == pair)
                part.segments[part.count++] = *move;
        if (!run(mover, &part, 0))
            return false;
    }
    return true;
}

bool mover_slide_to(Mover *mover, unsigned arms, int depth)
{
    // A slide that goes out may be in the way of one that comes in, or be needed until that has.
    Batch groups[2] = {0};
    EACH_JOINT (joint, &mover->rig->kinematics) {
        const Arm arm = joint_arm(joint);
        const int own = depth == START_DEPTH ? mover->rig->kinematics.arms[arm].start_depth : depth;
        const bool is_carried = kinematics_carries_cube(&mover->rig->kinematics);
        const bool goes_last = is_carried ? own != 0 : own == 0;
        if (joint_is_slide(joint) && arms >> arm & 1)
            add_move(mover, &groups[goes_last], joint, motor_of(mover, joint)->depth[own],
                     SEEK_NOTHING);
    }
    if (!run_slides(mover, &groups[0]))
        return false;
    return run_slides(mover, &groups[1]);
}

// A fork that is clear goes upright, so that it can close beside any other.
static int32_t square_steps(const Mover *mover, Arm arm)
{
    const int joint = joint_of_wrist(arm);
    const RigArm *own = &mover->rig->kinematics.arms[arm];
    const bool is_clear = own->layers && mover->steps[joint_of_slide(arm)] ==
                                             motor_of(mover, joint_of_slide(arm))->depth[0];
    const bool must_be_upright = is_clear && own->clashes && own->clashes != CLASHES_ALWAYS;
    const int unit = motor_of(mover, joint)->steps_per_turn / (must_be_upright ? 2 : 4);
    const int32_t past = (mover->steps[joint] % unit + unit) % unit;
    // From halfway, opposite arms must go the same way round the cube.
    const bool onward = 2 * past + (int)arm % 2 > unit;
    if (must_be_upright && own->is_limited)
        return 0;
    return mover->steps[joint] - past + (onward ? unit : 0);
}

bool mover_square_wrists(Mover *mover)
{
    Batch groups[2] = {0};
    EACH_ARM (arm, &mover->rig->kinematics)
        if (mover->rig->kinematics.arms[arm].turns)
            add_move(mover, &groups[arm >= ARM_U], joint_of_wrist(arm), square_steps(mover, arm),
                     SEEK_NOTHING);
    if (!run_taking_up(mover, &groups[0]))
        return false;
    return run_taking_up(mover, &groups[1]);
}

bool mover_declare(Mover *mover, int joint, int32_t steps)
{
    mover->steps[joint] = steps;
    return mover->driver->set_positions(mover->driver, mover->steps, mover->error);
}

static bool creep(Mover *mover, int joint, int32_t by, Seek what)
{
    const int homing_speed = motor_of(mover, joint)->homing_speed;
    return seek(mover, joint, by, what, homing_speed < CREEP_SPEED ? homing_speed : CREEP_SPEED);
}

// Finds the sensor within `reach`, backs off it, and creeps onto its edge.
static bool find_edge(Mover *mover, int joint, int32_t reach)
{
    if (!seek(mover, joint, reach, SEEK_HOME, 0))
        return false;
    if (!seek(mover, joint, -reach / 4, SEEK_CLEAR, 0))
        return false;
    return creep(mover, joint, reach / 4, SEEK_HOME);
}

bool mover_find_sensor(Mover *mover, int joint, int32_t reach, int32_t *middle)
{
    if (!find_edge(mover, joint, reach))
        return false;
    const int32_t entered = mover->steps[joint];
    if (!creep(mover, joint, reach / 4, SEEK_CLEAR))
        return false;
    *middle = entered + (mover->steps[joint] - entered) / 2; // rounds alike on both sides of 0
    return true;
}

static bool home_wrist(Mover *mover, int joint, int32_t *lost)
{
    const RigMotor *motor = motor_of(mover, joint);
    const int turn = motor->steps_per_turn;
    int32_t middle = 0;
    if (!mover_find_sensor(mover, joint, turn + turn / 8, &middle))
        return false;
    // The motor was ahead of the fingers by half the slack. A run-up takes up all of that.
    const int32_t home = middle + motor->home_offset - motor->backlash / 2;
    const int32_t run_up = 3 * wiring_take_up_steps(motor);
    *lost = (int32_t)remainder(home, turn);
    if (run_up && !mover_move(mover, joint, home - run_up - mover->steps[joint]))
        return false;
    if (!mover_turn_to(mover, joint, home))
        return false;
    return mover_declare(mover, joint, 0);
}

bool mover_home(Mover *mover, int joint, int32_t *lost)
{
    if (!joint_is_slide(joint))
        return home_wrist(mover, joint, lost);
    const RigMotor *motor = motor_of(mover, joint);
    const int travel = motor->depth[DEPTH_COUNT - 1] - motor->depth[0];
    if (!find_edge(mover, joint, -travel - travel / 4))
        return false;
    if (!mover_move(mover, joint, motor->home_offset))
        return false;
    *lost = mover->steps[joint] - motor->depth[0];
    return mover_declare(mover, joint, motor->depth[0]);
}
