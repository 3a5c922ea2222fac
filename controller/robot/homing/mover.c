// Compiles the mover's moves for the timeline, and finds home sensors.
#include "controller/robot/homing/mover.h"

#include "common/base/clock.h"
#include "common/base/maths/ramp.h"
#include "motion/interlock/coupling.h"
#include "motion/stops.h"
#include "motion/timeline/compile.h"
#include "motion/timeline/stagger.h"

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

static void add_move(const Mover *mover, Batch *batch, int joint, int32_t target, Seek seek)
{
    if (target != mover->steps[joint])
        batch->segments[batch->count++] = (Segment){.joint = joint,
                                                    .from_steps = mover->steps[joint],
                                                    .target_steps = target,
                                                    .seek = seek,
                                                    .is_homing = true};
}

// A `speed` of 0 is the motor's homing speed, with gentle ramps.
static double acceleration_at(const RigMotor *motor, int speed)
{
    const double share = speed ? 1 : GENTLE_PERCENT / 100.0;
    return motor->acceleration * share * share;
}

// Gives a batch its times, and appends it. Its wrists all take as long as the slowest, since
// opposite ones may turn the cube between them.
static void add_batch(const Mover *mover, Batch *batch, int speed, BatchList *list)
{
    const Kinematics *kinematics = &mover->rig->kinematics;
    int64_t longest_ns = 0;
    EACH_SEGMENT (segment, batch) {
        const RigMotor *motor = motor_of(mover, segment->joint);
        const double seconds = ramp_least_seconds(
            abs(segment->target_steps - segment->from_steps),
            fmin(motor->speed, speed ? speed : motor->homing_speed), acceleration_at(motor, speed));
        segment->duration_ns = (int64_t)ceil(NS_PER_SECOND * seconds);
        longest_ns = segment->duration_ns > longest_ns ? segment->duration_ns : longest_ns;
    }
    int settle_ms = SETTLE_MS + kinematics->slide_settle_ms;
    EACH_SEGMENT (segment, batch) {
        if (!joint_is_slide(segment->joint)) {
            segment->duration_ns = longest_ns;
            settle_ms = (int)fmax(settle_ms, kinematics->turn_settle_ms);
        }
        segment_set_ramp(segment, acceleration_at(motor_of(mover, segment->joint), speed));
    }
    coupling_match_ramps(mover->rig, mover->steps, batch);
    stagger_batch(mover->rig, batch);
    batch->settle_ns = settle_ms * NS_PER_MS;
    batch->hand_holds = mover->hand_holds;
    batch_list_append(list, batch);
}

// Calibration changes the mover's steps between moves, so each move starts the timeline from them.
static bool start(Mover *mover, Batch batch, int speed, bool takes_up)
{
    Batch returns[TAKE_UP_BATCHES];
    const int count = takes_up ? compile_take_up(mover->rig, mover->steps, &batch, returns) : 0;
    BatchList list = {0};
    timeline_init(&mover->timeline, mover->rig, mover->driver, mover->steps);
    if (!batch.count)
        return true;
    add_batch(mover, &batch, speed, &list);
    for (int i = 0; i < count; i++)
        add_batch(mover, &returns[i], speed, &list);
    if (!timeline_allows(&mover->timeline, &list, mover->error)) {
        return FAIL_SUGGESTING(mover->error, "take the cube out", "home --empty");
    }
    return timeline_send(&mover->timeline, &list, 0, mover->error);
}

bool mover_start_move(Mover *mover, int joint, int32_t by, int speed)
{
    Batch batch = {0};
    add_move(mover, &batch, joint, mover->steps[joint] + by, SEEK_NOTHING);
    return start(mover, batch, speed, false);
}

bool mover_finish(Mover *mover)
{
    if (!timeline_wait_all(&mover->timeline, mover->error))
        return false;
    memcpy(mover->steps, mover->timeline.steps, sizeof mover->steps);
    return true;
}

// Returns the device with whose joints this one moves. Coupled wrists move with the same device.
static int device_to_move_with(const Mover *mover, int joint)
{
    const Arm first = (Arm)(joint_arm(joint) & ~1U); // of the pair
    if (!joint_is_slide(joint) && coupling_holds(mover->rig, mover->steps, first))
        return motor_of(mover, joint_of_wrist(first))->device;
    return motor_of(mover, joint)->device;
}

// A slow move may outlast the time for which devices stay in step, so one moves at a time.
static bool run_by_device(Mover *mover, const Batch *batch, int speed, bool takes_up)
{
    Batch parts[DEVICES_MAX] = {0};
    EACH_SEGMENT (segment, batch) {
        Batch *part = &parts[device_to_move_with(mover, segment->joint)];
        part->segments[part->count++] = *segment;
    }
    for (const Batch *part = parts; part < parts + DEVICES_MAX; part++) {
        if (!part->count)
            continue;
        if (!start(mover, *part, speed, takes_up))
            return false;
        if (!mover_finish(mover))
            return false;
    }
    return true;
}

static bool run(Mover *mover, const Batch *batch, int speed)
{
    return run_by_device(mover, batch, speed, false);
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

static bool run_taking_up(Mover *mover, const Batch *batch)
{
    return run_by_device(mover, batch, 0, true);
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

// Adds the move of a joint to its nearest stop. Returns how far that is as a share of the joint's
// play, or 0 if the rig lacks the joint.
static double add_move_to_stop(const Mover *mover, Batch *batch, int joint)
{
    const Rig *rig = mover->rig;
    if (!kinematics_has_joint(&rig->kinematics, joint))
        return 0;
    const int32_t target = stops_steps(rig, joint, stops_nearest(rig, joint, mover->steps[joint]));
    add_move(mover, batch, joint, target, SEEK_NOTHING);
    return abs(target - mover->steps[joint]) / (stops_play_steps(rig, joint) + 0.5);
}

// Returns whether these moves would turn two coupled wrists against each other. Halfway through a
// quarter turn, their nearest stops can lie in opposite directions round the cube.
static bool twists_coupled_wrists(const Mover *mover, Arm arm, const Batch *pair)
{
    if (!coupling_holds(mover->rig, mover->steps, arm))
        return false;
    double quarters = 0; // opposite wrists that turn as one count in opposite directions
    EACH_SEGMENT (move, pair)
        quarters += (double)(move->target_steps - move->from_steps) /
                    stops_steps(mover->rig, move->joint, 1);
    return fabs(quarters) > 0.5;
}

// Returns the moves that square the pair of wrists that is least out of square, of the pairs that
// are within their play. It is empty if there is none.
static Batch nearest_pair(const Mover *mover)
{
    Batch nearest = {0};
    double least = 1;
    for (Arm arm = ARM_R; arm < ARM_COUNT; arm += 2) {
        Batch pair = {0};
        const double own = add_move_to_stop(mover, &pair, joint_of_wrist(arm));
        const double opposite = add_move_to_stop(mover, &pair, joint_of_wrist(arm_opposite(arm)));
        if (twists_coupled_wrists(mover, arm, &pair))
            continue;
        if (pair.count && fmax(own, opposite) < least) {
            nearest = pair;
            least = fmax(own, opposite);
        }
    }
    return nearest;
}

// A stop can leave joints that overlapped, or wiggled, a little off their stops and in each other's
// way. Those within their play go back first: the wrists, so that no finger enters a crooked layer.
static bool return_from_play(Mover *mover)
{
    for (int axis = 0; axis < AXIS_COUNT; axis++) {
        const Batch pair = nearest_pair(mover);
        if (!run_taking_up(mover, &pair))
            return false;
    }
    for (Arm arm = ARM_R; arm < ARM_COUNT; arm++) {
        Batch slide = {0};
        if (add_move_to_stop(mover, &slide, joint_of_slide(arm)) >= 1)
            continue;
        if (!run(mover, &slide, 0))
            return false;
    }
    return true;
}

// Two devices do not brake at quite the same instant, so a stop can leave coupled wrists apart.
static bool line_up_coupled_wrists(Mover *mover)
{
    for (Arm arm = ARM_R; arm < ARM_COUNT; arm += 2)
        if (!mover_move(mover, joint_of_wrist(arm),
                        coupling_steps_into_line(mover->rig, mover->steps, arm)))
            return false;
    return true;
}

bool mover_square_wrists(Mover *mover)
{
    if (!return_from_play(mover))
        return false;
    if (!line_up_coupled_wrists(mover))
        return false;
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
    // The sensor may be further out than depth 0.
    const int reach = travel + ((motor->home_offset > 0) == (travel > 0) ? motor->home_offset : 0);
    if (!find_edge(mover, joint, -reach - reach / 4))
        return false;
    if (!mover_move(mover, joint, motor->home_offset))
        return false;
    *lost = mover->steps[joint] - motor->depth[0];
    return mover_declare(mover, joint, motor->depth[0]);
}
