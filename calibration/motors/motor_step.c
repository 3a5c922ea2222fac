// The motor step: directions, steps, offsets, backlash and depths. A person looks, and nudges.
#include "calibration/calibrator.h"
#include "calibration/motors/grip.h"
#include "calibration/steps.h"
#include "common/rig/shared_servo.h"

#include <math.h>
#include <stdlib.h>

enum { NUDGES_MAX = 200, TURNS_SOUGHT = 4 };

typedef struct {
    const Calibrator *calibrator;
    RigMotor *motors;
    Mover mover;
} MotorStep;

static bool ask(MotorStep *step, QuestionKind what, int joint, int depth, int *answer)
{
    return calibrator_ask(step->calibrator, what, joint, depth, answer, step->mover.error);
}

static int clamp(int value, int least, int most)
{
    if (value < least)
        return least;
    return value > most ? most : value;
}

static bool too_many_nudges(MotorStep *step, int joint)
{
    return FAIL(step->mover.error, ERROR_FAILED,
                "%s is not right after %d nudges; check that it is not loose",
                joint_name(joint).text, NUDGES_MAX);
}

static bool check_values(MotorStep *step, int joint)
{
    const RigArm *arm = &step->mover.rig->kinematics.arms[joint_arm(joint)];
    if (!wiring_check_motor(&step->motors[joint], arm, step->mover.error))
        return FAIL_IN(step->mover.error, "%s", joint_name(joint).text);
    return true;
}

static bool is_limited(const MotorStep *step, int joint)
{
    return !joint_is_slide(joint) && step->mover.rig->kinematics.arms[joint_arm(joint)].is_limited;
}

static bool set_direction(MotorStep *step, int joint)
{
    RigMotor *motor = &step->motors[joint];
    const int by = (joint_is_slide(joint) ? motor->depth[DEPTH_COUNT - 1] - motor->depth[0]
                                          : motor->steps_per_turn) /
                   (is_limited(step, joint) ? 24 : 8);
    int forward = 0;
    calibrator_tell(step->calibrator, "Moving %s a little", joint_name(joint).text);
    if (!step->mover.driver->pause(step->mover.driver, 1000, step->mover.error))
        return false;
    if (!mover_move(&step->mover, joint, by))
        return false;
    if (!ask(step, ASK_FORWARD, joint, 0, &forward))
        return false;
    if (!mover_move(&step->mover, joint, -by))
        return false;
    if (forward)
        return true;
    motor->pins[PIN_DIR].inverted = !motor->pins[PIN_DIR].inverted;
    if (!motion_reopen_motors(step->calibrator->motion, step->mover.error))
        return false;
    return mover_declare(&step->mover, joint, step->mover.steps[joint]);
}

// Has a person nudge `target` until the wrist is right there. It always comes from the same side,
// so that the slack is taken up the same way.
static bool nudge_wrist(MotorStep *step, int joint, QuestionKind what, int side, int32_t *target)
{
    const int turn = step->motors[joint].steps_per_turn;
    const int most = is_limited(step, joint) ? turn / 32 : turn;
    for (int nudges = 0, by = 1; by; *target += clamp(by, -most, most)) {
        const int32_t start = *target - side * turn / (is_limited(step, joint) ? 24 : 8);
        if (++nudges > NUDGES_MAX)
            return too_many_nudges(step, joint);
        if (!mover_move(&step->mover, joint, start - step->mover.steps[joint]))
            return false;
        if (!mover_move(&step->mover, joint, *target - start))
            return false;
        if (!ask(step, what, joint, 0, &by))
            return false;
    }
    return true;
}

// Gives the steps at which a wrist passes its sensor, and those at which it does so a turn later.
static bool mark_turn_by_sensor(MotorStep *step, int joint, int32_t *first, int32_t *second)
{
    Mover *mover = &step->mover;
    const int turn = step->motors[joint].steps_per_turn;
    const int reach = clamp(TURNS_SOUGHT * turn, 0, MOTOR_TRAVEL_MAX) + turn / 8;
    if (!mover_find_sensor(mover, joint, reach, first))
        return false;
    if (!mover_move(mover, joint, turn / 16))
        return false;
    return mover_find_sensor(mover, joint, reach, second);
}

// Gives the steps at which a person finds a wrist square, and those at which it is so a turn later.
static bool mark_turn_by_eye(MotorStep *step, int joint, int32_t *first, int32_t *second)
{
    if (!nudge_wrist(step, joint, ASK_SQUARE, 1, first))
        return false;
    *second = *first + step->motors[joint].steps_per_turn;
    return nudge_wrist(step, joint, ASK_FULL_TURN, 1, second);
}

// A motor and its gears have a round number of steps, which a measurement only comes close to.
static int round_steps_per_turn(int measured, int expected)
{
    const int tolerance = 1 + measured / 200;
    const int round_number = measured >= 200 ? 200 * (int)lround(measured / 200.0) : 0;
    if (abs(measured - expected) <= tolerance)
        return expected;
    if (abs(measured - round_number) <= tolerance)
        return round_number;
    return 4 * (int)lround(measured / 4.0);
}

// Sets a wrist's steps per turn. Gives the steps at which it last passed its sensor, or was square.
static bool count_steps(MotorStep *step, int joint, int32_t *mark)
{
    RigMotor *motor = &step->motors[joint];
    int32_t first = step->mover.steps[joint];
    const bool is_marked = mover_has_sensor(&step->mover, joint)
                               ? mark_turn_by_sensor(step, joint, &first, mark)
                               : mark_turn_by_eye(step, joint, &first, mark);
    if (!is_marked)
        return false;
    const int steps = *mark - first;
    motor->steps_per_turn = round_steps_per_turn(steps, motor->steps_per_turn);
    if (motor->steps_per_turn < 16 || motor->steps_per_turn > MOTOR_TRAVEL_MAX)
        return FAIL(step->mover.error, ERROR_FAILED, "%s cannot have %d steps in a turn",
                    joint_name(joint).text, steps);
    return true;
}

static bool calibrate_wrist(MotorStep *step, int joint)
{
    RigMotor *motor = &step->motors[joint];
    const bool has_sensor = mover_has_sensor(&step->mover, joint);
    motor->backlash = motor->overshoot = 0;
    int32_t mark = 0;
    if (!set_direction(step, joint))
        return false;
    if (!count_steps(step, joint, &mark))
        return false;
    int32_t clockwise = mark + (has_sensor ? motor->home_offset : 0);
    if (!nudge_wrist(step, joint, ASK_SQUARE, 1, &clockwise))
        return false;
    int32_t anticlockwise = clockwise;
    if (!nudge_wrist(step, joint, ASK_SQUARE, -1, &anticlockwise))
        return false;
    motor->home_offset = has_sensor ? clockwise - mark : motor->home_offset;
    motor->backlash = clamp(clockwise - anticlockwise, 0, MOTOR_TRAVEL_MAX);
    if (!check_values(step, joint))
        return false;
    if (!mover_move(&step->mover, joint, motor->backlash / 2))
        return false;
    return mover_declare(&step->mover, joint, 0);
}

static bool call_it_zero(MotorStep *step, int joint)
{
    RigMotor *motor = &step->motors[joint];
    if (motor->is_servo)
        motor->home_offset = wiring_to_device(motor, step->mover.steps[joint]);
    return mover_declare(&step->mover, joint, 0);
}

// A wrist with a range cannot turn round, so it is set square at 0 from either side, and at the
// next quarter.
static bool calibrate_limited_wrist(MotorStep *step, int joint)
{
    RigMotor *motor = &step->motors[joint];
    Mover *mover = &step->mover;
    const int way = mover->rig->kinematics.arms[joint_arm(joint)].most_quarters ? 1 : -1;
    motor->backlash = motor->overshoot = 0;
    int32_t forth = 0;
    if (!set_direction(step, joint))
        return false;
    if (!nudge_wrist(step, joint, ASK_SQUARE, -way, &(int32_t){0}))
        return false;
    if (!call_it_zero(step, joint))
        return false;
    if (!nudge_wrist(step, joint, ASK_SQUARE, way, &forth))
        return false;
    int32_t quarter = forth + way * motor->steps_per_turn / 4;
    if (!nudge_wrist(step, joint, ASK_SQUARE, way, &quarter))
        return false;
    if (!mover_move(mover, joint, -quarter))
        return false;
    motor->backlash = clamp(way * forth, 0, MOTOR_TRAVEL_MAX);
    motor->steps_per_turn = 4 * abs(quarter - forth);
    if (!mover_move(mover, joint, way * motor->backlash / 2))
        return false;
    if (!call_it_zero(step, joint))
        return false;
    return check_values(step, joint);
}

// A shared servo's rest is the border between its two joints. The one on whose side the target is
// goes there, and then the border follows.
static bool move_rest(MotorStep *step, int joint, int32_t target)
{
    Mover *mover = &step->mover;
    const int partner = shared_servo_partner(&mover->rig->wiring, joint);
    const int owner = shared_servo_is_past_rest(&step->motors[joint], target) ? partner : joint;
    if (wiring_depth_at(&step->motors[owner], target) >= 1)
        return FAIL(mover->error, ERROR_FAILED,
                    "depth 0 has reached depth 1 of %s; correct the pulses in the rig file",
                    joint_name(owner).text);
    if (!mover_move(mover, owner, target - mover->steps[owner]))
        return false;
    step->motors[joint].depth[0] = step->motors[partner].depth[0] = mover->steps[partner] = target;
    return mover_declare(mover, joint, target);
}

static bool move_slide(MotorStep *step, int joint, int depth, int32_t target)
{
    if (step->motors[joint].is_shared && depth == 0)
        return move_rest(step, joint, target);
    return mover_move(&step->mover, joint, target - step->mover.steps[joint]);
}

static bool nudge_slide(MotorStep *step, int joint, int depth, int32_t *target)
{
    const RigMotor *motor = &step->motors[joint];
    const int layer = motor->depth[1] - motor->depth[0];
    for (int nudges = 0, by = 1; by;
         *target += clamp(by, -abs(layer), abs(layer)) * (layer > 0 ? 1 : -1)) {
        if (motor->is_servo)
            *target = clamp(*target, SERVO_PULSE_US_LEAST, SERVO_PULSE_US_MOST);
        if (++nudges > NUDGES_MAX)
            return too_many_nudges(step, joint);
        if (!move_slide(step, joint, depth, *target))
            return false;
        if (!ask(step, ASK_DEPTH, joint, depth, &by))
            return false;
    }
    return true;
}

static bool calibrate_slide(MotorStep *step, int joint)
{
    RigMotor *motor = &step->motors[joint];
    int32_t stops[DEPTH_COUNT] = {0};
    for (int depth = 0; depth < DEPTH_COUNT; depth++) {
        stops[depth] = depth > motor->layers ? stops[motor->layers] : motor->depth[depth];
        if (depth <= motor->layers && !nudge_slide(step, joint, depth, &stops[depth]))
            return false;
    }
    if (!mover_move(&step->mover, joint, stops[0] - step->mover.steps[joint]))
        return false;
    // A stepper counts from depth 0, wherever that is.
    const int32_t shift = motor->is_servo ? 0 : stops[0] - motor->depth[0];
    motor->home_offset += mover_has_sensor(&step->mover, joint) ? shift : 0;
    for (int depth = 0; depth < DEPTH_COUNT; depth++)
        motor->depth[depth] = stops[depth] - shift;
    if (!check_values(step, joint))
        return false;
    return mover_declare(&step->mover, joint, motor->depth[0]);
}

// Each try turns the layer a little way off, and brings it back as a plan would end a turn. The
// tries count as one turn, since the cube cannot be squared until the layer ends nearly square.
static bool set_overshoot(MotorStep *step, int joint)
{
    RigMotor *motor = &step->motors[joint];
    Mover *mover = &step->mover;
    const RigArm *arm = &mover->rig->kinematics.arms[joint_arm(joint)];
    const int way = arm->is_limited && !arm->least_quarters ? -1 : 1;
    const int quarter = motor->steps_per_turn / 4;
    const int most = quarter / 4 - motor->backlash / 2;
    const int32_t square = mover->steps[joint];
    for (int nudges = 0, by = 1; by;) {
        if (++nudges > NUDGES_MAX)
            return too_many_nudges(step, joint);
        if (!mover_turn_to(mover, joint, square - way * quarter / 3))
            return false;
        if (!mover_turn_to(mover, joint, square))
            return false;
        if (!ask(step, ASK_LAYER, joint, 0, &by))
            return false;
        motor->overshoot = clamp(motor->overshoot + way * clamp(by, -quarter, quarter), 0, most);
    }
    return check_values(step, joint);
}

static bool set_overshoots(MotorStep *step, Grip *grip)
{
    const Kinematics *kinematics = &step->mover.rig->kinematics;
    if (!grip_take_cube(grip))
        return false;
    EACH_ARM (arm, kinematics) {
        if (!kinematics->arms[arm].turns)
            continue;
        if (!grip_for_turning(grip, arm))
            return false;
        if (!grip_prepare_turn(grip, arm))
            return false;
        if (!set_overshoot(step, joint_of_wrist(arm)))
            return false;
    }
    return grip_return_to_start(grip);
}

static bool prepare_stepper_slides(MotorStep *step)
{
    Mover *mover = &step->mover;
    EACH_JOINT (joint, &mover->rig->kinematics) {
        if (!joint_is_slide(joint) || step->motors[joint].is_servo)
            continue;
        if (!set_direction(step, joint))
            return false;
        if (mover_has_sensor(mover, joint) && !mover_home(mover, joint, &(int32_t){0}))
            return false;
    }
    return true;
}

static bool calibrate_wrists(MotorStep *step)
{
    EACH_JOINT (joint, &step->mover.rig->kinematics) {
        if (joint_is_slide(joint))
            continue;
        const bool ok = is_limited(step, joint) ? calibrate_limited_wrist(step, joint)
                                                : calibrate_wrist(step, joint);
        if (!ok)
            return false;
    }
    return true;
}

static bool calibrate_all(MotorStep *step)
{
    Mover *mover = &step->mover;
    mover->hand_holds = true;
    if (!mover_declare(mover, 0, 0))
        return false;
    if (!mover->driver->pause(mover->driver, SERVO_TRAVEL_MS, mover->error))
        return false;
    if (!prepare_stepper_slides(step))
        return false;
    if (!calibrate_wrists(step))
        return false;
    if (!ask(step, ASK_HOLD, -1, 0, NULL))
        return false;
    EACH_JOINT (joint, &mover->rig->kinematics)
        if (joint_is_slide(joint) && !calibrate_slide(step, joint))
            return false;
    mover->hand_holds = false;
    Grip grip = {.calibrator = step->calibrator, .mover = mover};
    const bool ok = set_overshoots(step, &grip);
    grip_release(&grip);
    return ok;
}

static json_t *depths_of(const RigMotor *motor)
{
    json_t *depths = json_array();
    for (int depth = 0; depth <= motor->layers; depth++)
        json_array_append_new(depths, json_integer(motor->depth[depth]));
    return depths;
}

static void describe(const MotorStep *step, json_t *report)
{
    EACH_JOINT (joint, &step->mover.rig->kinematics) {
        const RigMotor *motor = &step->motors[joint];
        const bool reversed =
            motor->pins[PIN_DIR].inverted !=
            step->calibrator->calibrated->nominal.wiring.motors[joint].pins[PIN_DIR].inverted;
        json_object_set_new(
            report, joint_name(joint).text,
            joint_is_slide(joint)
                ? json_pack("{sb so}", "reversed", reversed, "depths", depths_of(motor))
                : json_pack("{sb si si si si}", "reversed", reversed, "steps_per_turn",
                            motor->steps_per_turn, "home_offset", motor->home_offset, "backlash",
                            motor->backlash, "overshoot", motor->overshoot));
    }
}

bool motor_step_run(const Calibrator *calibrator, json_t *report, Error *error)
{
    Rig *rig = &calibrator->calibrated->rig;
    MotorStep step = {calibrator, rig->wiring.motors,
                      mover_at(rig, motion_driver(calibrator->motion), NULL, error)};
    if (!ask(&step, ASK_TAKE_OUT, -1, 0, NULL))
        return false;
    if (!calibrate_all(&step))
        return false;
    describe(&step, report);
    return true;
}
