// Directions, steps, offsets, slack and depth stops: a person looks, and nudges.
#include "calibration/calibration.h"
#include "calibration/motors/grip.h"
#include "common/rig/shared_servo.h"

#include <math.h>
#include <stdlib.h>

enum { NUDGES_MAX = 200, TURNS_SOUGHT = 4 };

typedef struct {
    const Calibrator *calibrator;
    RigMotor *motors;
    Mover mover;
} Work;

static bool ask(Work *work, Ask what, int joint, int depth, int *answer)
{
    return calibrator_ask(work->calibrator, what, joint, depth, answer, work->mover.error);
}

static int clamp(int value, int least, int most)
{
    return value < least ? least : value > most ? most : value;
}

static bool too_many_nudges(Work *work, int joint)
{
    return FAIL(work->mover.error, ERROR_FAILED,
                "%s is not right after %d nudges; check that it is not loose",
                joint_name(joint).text, NUDGES_MAX);
}

static bool check_values(Work *work, int joint)
{
    return wiring_check_motor(&work->motors[joint],
                               &work->mover.rig->kinematics.arms[joint_arm(joint)],
                               work->mover.error) ||
           FAIL_IN(work->mover.error, "%s", joint_name(joint).text);
}

static bool is_limited(const Work *work, int joint)
{
    return !joint_is_slide(joint) && work->mover.rig->kinematics.arms[joint_arm(joint)].is_limited;
}

static bool set_direction(Work *work, int joint)
{
    RigMotor *motor = &work->motors[joint];
    const int by = (joint_is_slide(joint) ? motor->depth[DEPTH_COUNT - 1] - motor->depth[0]
                                          : motor->steps_per_turn) /
                   (is_limited(work, joint) ? 24 : 8);
    int forward = 0;
    calibrator_tell(work->calibrator, "Moving %s a little", joint_name(joint).text);
    if (!work->mover.driver->pause(work->mover.driver, 1000, work->mover.error) ||
        !mover_move(&work->mover, joint, by) || !ask(work, ASK_FORWARD, joint, 0, &forward) ||
        !mover_move(&work->mover, joint, -by))
        return false;
    motor->pins[PIN_DIR].inverted ^= !forward;
    return forward || (station_reopen_motors(work->calibrator->station, work->mover.error) &&
                       mover_declare(&work->mover, joint, work->mover.steps[joint]));
}

// Always comes from the same side, so that the slack is taken up the same way.
static bool nudge_wrist(Work *work, int joint, Ask what, int side, int32_t *target)
{
    const int turn = work->motors[joint].steps_per_turn;
    const int most = is_limited(work, joint) ? turn / 32 : turn;
    for (int nudges = 0, by = 1; by; *target += clamp(by, -most, most)) {
        const int32_t start = *target - side * turn / (is_limited(work, joint) ? 24 : 8);
        if (++nudges > NUDGES_MAX)
            return too_many_nudges(work, joint);
        if (!mover_move(&work->mover, joint, start - work->mover.steps[joint]) ||
            !mover_move(&work->mover, joint, *target - start) || !ask(work, what, joint, 0, &by))
            return false;
    }
    return true;
}

// Gives the steps at which it last passed its sensor, or was square.
static bool count_steps(Work *work, int joint, int32_t *mark)
{
    Mover *mover = &work->mover;
    RigMotor *motor = &work->motors[joint];
    const int reach = clamp(TURNS_SOUGHT * motor->steps_per_turn, 0, MOTOR_TRAVEL_MAX) +
                      motor->steps_per_turn / 8;
    int32_t first = mover->steps[joint];
    bool ok = mover_has_sensor(mover, joint) ? mover_find_sensor(mover, joint, reach, &first)
                                             : nudge_wrist(work, joint, ASK_SQUARE, 1, &first);
    *mark = first + motor->steps_per_turn;
    ok = ok &&
         (mover_has_sensor(mover, joint) ? mover_move(mover, joint, motor->steps_per_turn / 16) &&
                                               mover_find_sensor(mover, joint, reach, mark)
                                         : nudge_wrist(work, joint, ASK_FULL_TURN, 1, mark));
    // A motor and its gears have a round number of steps, which a measurement only comes close to.
    const int steps = *mark - first;
    const int round_number = steps >= 200 ? 200 * (int)lround(steps / 200.0) : 0;
    const int likely = abs(steps - motor->steps_per_turn) <= 1 + steps / 200 ? motor->steps_per_turn
                                                                             : round_number;
    motor->steps_per_turn =
        abs(steps - likely) <= 1 + steps / 200 ? likely : 4 * (int)lround(steps / 4.0);
    return ok && ((motor->steps_per_turn >= 16 && motor->steps_per_turn <= MOTOR_TRAVEL_MAX) ||
                  FAIL(mover->error, ERROR_FAILED, "%s cannot have %d steps in a turn",
                       joint_name(joint).text, steps));
}

static bool calibrate_wrist(Work *work, int joint)
{
    RigMotor *motor = &work->motors[joint];
    const bool has_sensor = mover_has_sensor(&work->mover, joint);
    motor->backlash = motor->overshoot = 0;
    int32_t mark = 0;
    if (!set_direction(work, joint) || !count_steps(work, joint, &mark))
        return false;
    int32_t clockwise = mark + (has_sensor ? motor->home_offset : 0);
    if (!nudge_wrist(work, joint, ASK_SQUARE, 1, &clockwise))
        return false;
    int32_t anticlockwise = clockwise;
    if (!nudge_wrist(work, joint, ASK_SQUARE, -1, &anticlockwise))
        return false;
    motor->home_offset = has_sensor ? clockwise - mark : motor->home_offset;
    motor->backlash = clamp(clockwise - anticlockwise, 0, MOTOR_TRAVEL_MAX);
    return check_values(work, joint) && mover_move(&work->mover, joint, motor->backlash / 2) &&
           mover_declare(&work->mover, joint, 0);
}

static bool call_it_zero(Work *work, int joint)
{
    RigMotor *motor = &work->motors[joint];
    if (motor->is_servo)
        motor->home_offset = wiring_to_device(motor, work->mover.steps[joint]);
    return mover_declare(&work->mover, joint, 0);
}

// It cannot turn round, so it is set square at 0 from either side, and at the next quarter.
static bool calibrate_limited_wrist(Work *work, int joint)
{
    RigMotor *motor = &work->motors[joint];
    Mover *mover = &work->mover;
    const int way = mover->rig->kinematics.arms[joint_arm(joint)].most_quarters ? 1 : -1;
    motor->backlash = motor->overshoot = 0;
    int32_t forth = 0;
    if (!set_direction(work, joint) || !nudge_wrist(work, joint, ASK_SQUARE, -way, &(int32_t){0}) ||
        !call_it_zero(work, joint) || !nudge_wrist(work, joint, ASK_SQUARE, way, &forth))
        return false;
    int32_t quarter = forth + way * motor->steps_per_turn / 4;
    if (!nudge_wrist(work, joint, ASK_SQUARE, way, &quarter) || !mover_move(mover, joint, -quarter))
        return false;
    motor->backlash = clamp(way * forth, 0, MOTOR_TRAVEL_MAX);
    motor->steps_per_turn = 4 * abs(quarter - forth);
    return mover_move(mover, joint, way * motor->backlash / 2) && call_it_zero(work, joint) &&
           check_values(work, joint);
}

// A shared servo's rest is the border between its two joints. The one on whose side the target is
// goes there, and then the border follows.
static bool move_rest(Work *work, int joint, int32_t target)
{
    Mover *mover = &work->mover;
    const int partner = shared_servo_partner(&mover->rig->wiring, joint);
    const int owner = shared_servo_is_past_rest(&work->motors[joint], target) ? partner : joint;
    if (wiring_depth_at(&work->motors[owner], target) >= 1)
        return FAIL(mover->error, ERROR_FAILED,
                    "depth 0 has reached depth 1 of %s; correct the pulses in the rig file",
                    joint_name(owner).text);
    if (!mover_move(mover, owner, target - mover->steps[owner]))
        return false;
    work->motors[joint].depth[0] = work->motors[partner].depth[0] = mover->steps[partner] = target;
    return mover_declare(mover, joint, target);
}

static bool nudge_slide(Work *work, int joint, int depth, int32_t *target)
{
    const RigMotor *motor = &work->motors[joint];
    const int layer = motor->depth[1] - motor->depth[0];
    for (int nudges = 0, by = 1; by;
         *target += clamp(by, -abs(layer), abs(layer)) * (layer > 0 ? 1 : -1)) {
        if (motor->is_servo)
            *target = clamp(*target, SERVO_PULSE_US_LEAST, SERVO_PULSE_US_MOST);
        if (++nudges > NUDGES_MAX)
            return too_many_nudges(work, joint);
        if (!(motor->is_shared && depth == 0
                  ? move_rest(work, joint, *target)
                  : mover_move(&work->mover, joint, *target - work->mover.steps[joint])) ||
            !ask(work, ASK_DEPTH, joint, depth, &by))
            return false;
    }
    return true;
}

static bool calibrate_slide(Work *work, int joint)
{
    RigMotor *motor = &work->motors[joint];
    int32_t stops[DEPTH_COUNT] = {0};
    for (int depth = 0; depth < DEPTH_COUNT; depth++) {
        stops[depth] = depth > motor->layers ? stops[motor->layers] : motor->depth[depth];
        if (depth <= motor->layers && !nudge_slide(work, joint, depth, &stops[depth]))
            return false;
    }
    if (!mover_move(&work->mover, joint, stops[0] - work->mover.steps[joint]))
        return false;
    // A stepper counts from depth 0, wherever that is.
    const int32_t shift = motor->is_servo ? 0 : stops[0] - motor->depth[0];
    motor->home_offset += mover_has_sensor(&work->mover, joint) ? shift : 0;
    for (int depth = 0; depth < DEPTH_COUNT; depth++)
        motor->depth[depth] = stops[depth] - shift;
    return check_values(work, joint) && mover_declare(&work->mover, joint, motor->depth[0]);
}

// A quarter turn for each try. A wrist with a range comes back each time, and any other goes on to
// a whole number of full turns.
static bool set_overshoot(Work *work, int joint)
{
    RigMotor *motor = &work->motors[joint];
    Mover *mover = &work->mover;
    const int quarter = motor->steps_per_turn / 4;
    const bool returns = is_limited(work, joint);
    const int32_t base = mover->rig->kinematics.arms[joint_arm(joint)].most_quarters ? 0 : -quarter;
    for (int nudges = 0, by = 1; by;
         motor->overshoot = clamp(motor->overshoot + clamp(by, -quarter, quarter), 0,
                                  quarter / 4 - motor->backlash / 2)) {
        if (++nudges > NUDGES_MAX)
            return too_many_nudges(work, joint);
        if ((returns && !mover_turn_to(mover, joint, base)) ||
            !mover_turn_to(mover, joint, mover->steps[joint] + quarter) ||
            !ask(work, ASK_LAYER, joint, 0, &by))
            return false;
    }
    const int past = mover->steps[joint] % motor->steps_per_turn;
    return check_values(work, joint) &&
           mover_turn_to(
               mover, joint,
               returns ? 0 : mover->steps[joint] + (past ? motor->steps_per_turn - past : 0)) &&
           mover_declare(mover, joint, 0);
}

static bool set_overshoots(Work *work)
{
    Mover *mover = &work->mover;
    bool ok = true;
    EACH_ARM (arm, &mover->rig->kinematics)
        ok = ok && (!mover->rig->kinematics.arms[arm].turns ||
                    (grip_for_turning(work->calibrator, mover, arm) &&
                     set_overshoot(work, joint_of_wrist(arm))));
    return ok && mover_slide_to(mover, ALL_ARMS, START_DEPTH);
}

static bool calibrate_all(Work *work)
{
    Mover *mover = &work->mover;
    mover->hand_holds = true;
    bool ok = mover_declare(mover, 0, 0) &&
              mover->driver->pause(mover->driver, SERVO_TRAVEL_MS, mover->error);
    EACH_JOINT (joint, &mover->rig->kinematics)
        if (ok && joint_is_slide(joint) && !work->motors[joint].is_servo)
            ok = set_direction(work, joint) &&
                 (!mover_has_sensor(mover, joint) || mover_home(mover, joint, &(int32_t){0}));
    EACH_JOINT (joint, &mover->rig->kinematics)
        if (ok && !joint_is_slide(joint))
            ok = (is_limited(work, joint) ? calibrate_limited_wrist : calibrate_wrist)(work, joint);
    ok = ok && ask(work, ASK_HOLD, -1, 0, NULL);
    EACH_JOINT (joint, &mover->rig->kinematics)
        ok = ok && (!joint_is_slide(joint) || calibrate_slide(work, joint));
    mover->hand_holds = false;
    return ok && set_overshoots(work);
}

static json_t *depths_of(const RigMotor *motor)
{
    json_t *depths = json_array();
    for (int depth = 0; depth <= motor->layers; depth++)
        json_array_append_new(depths, json_integer(motor->depth[depth]));
    return depths;
}

static void describe(const Work *work, json_t *report)
{
    EACH_JOINT (joint, &work->mover.rig->kinematics) {
        const RigMotor *motor = &work->motors[joint];
        const bool reversed =
            motor->pins[PIN_DIR].inverted !=
            work->calibrator->fitted->nominal.wiring.motors[joint].pins[PIN_DIR].inverted;
        json_object_set_new(
            report, joint_name(joint).text,
            joint_is_slide(joint)
                ? json_pack("{sb so}", "reversed", reversed, "depths", depths_of(motor))
                : json_pack("{sb si si si si}", "reversed", reversed, "steps_per_turn",
                            motor->steps_per_turn, "home_offset", motor->home_offset, "backlash",
                            motor->backlash, "overshoot", motor->overshoot));
    }
}

bool calibrate_motors(const Calibrator *calibrator, json_t *report, Error *error)
{
    Station *station = calibrator->station;
    Work work = {calibrator, calibrator->fitted->rig.wiring.motors,
                 mover_at(station->rig, station->driver, NULL, error)};
    if (!station_begin_afresh(station, error))
        return false;
    const bool ok = ask(&work, ASK_TAKE_OUT, -1, 0, NULL) && calibrate_all(&work);
    describe(&work, report);
    return station_end_afresh(station, ok, error);
}
