// Raises speed and then acceleration until steps are lost, and backs off.
#include "calibration/calibration.h"
#include "calibration/sequence/change_detector.h"
#include "calibration/motors/grip.h"
#include "calibration/motors/servo_time.h"
#include "controller/robot/homing/homing.h"
#include "controller/robot/homing/mover.h"

#include <math.h>
#include <stdlib.h>

enum { HALF_TURNS = 4, HALVINGS = 3 };

static const double CLIMB = 1.4;
static const double RESOLUTION = 1.03;
static const double MARGIN = 0.92;
static const double MARGIN_FOR_A_CUBE = 0.8; // if it was not tried with one

typedef struct {
    const Calibrator *calibrator;
    RigMotor *motors;
    Mover mover;
    Controller *controller; // for its cameras; NULL if there are none
    double best[JOINT_COUNT][2]; // the highest speed and acceleration that held; 0 if not tried
    bool stalled[JOINT_COUNT][2];
    bool was_loaded[JOINT_COUNT];
    bool with_cube;
} Tuning;

static bool sprint(Tuning *tuning, int joint, bool for_speed)
{
    const RigMotor *motor = &tuning->motors[joint];
    Mover *mover = &tuning->mover;
    if (joint_is_slide(joint)) // fast one way only, so that what is lost does not cancel out
        return mover_move_at(mover, joint, motor->depth[DEPTH_COUNT - 1] - motor->depth[0],
                             motor->speed);
    const int turn = motor->steps_per_turn;
    const double needed = (double)motor->speed * motor->speed / motor->acceleration + turn / 4.0;
    const int turns =
        (int)fmax(1, fmin(ceil(needed / turn), floor((double)MOTOR_TRAVEL_MAX / turn)));
    bool ok = true;
    for (int i = 0; ok && i < (for_speed ? 1 : HALF_TURNS); i++)
        ok = mover_move_at(mover, joint, for_speed ? turns * turn : turn / 2, motor->speed);
    return ok;
}

// After whole turns the picture must be as it was. If it is not, a person puts that right.
static bool check_by_camera(Tuning *tuning, int joint, const Watch *before, bool *lost)
{
    Mover *mover = &tuning->mover;
    const int32_t end = mover->steps[joint];
    const int run_up = tuning->motors[joint].steps_per_turn / 8;
    if (!mover_move(mover, joint, -run_up) || !mover_turn_to(mover, joint, end) ||
        !watch_compare(before,
                       clock_now_ns(tuning->controller->parts.clock) + WATCH_STILL_MS * NS_PER_MS, lost,
                       &(int64_t){0}, mover->error))
        return false;
    for (int by = *lost; by;)
        if (!calibrator_ask(tuning->calibrator, ASK_LAYER, joint, 0, &by, mover->error) ||
            (by && !(mover_move(mover, joint, (int32_t)fmax(-run_up, fmin(run_up, by)) - run_up) &&
                     mover_turn_to(mover, joint, mover->steps[joint] + run_up))))
            return false;
    return mover_declare(mover, joint, 0);
}

static bool try_out(Tuning *tuning, int joint, const double *values, bool for_speed, bool *lost)
{
    RigMotor *motor = &tuning->motors[joint];
    Mover *mover = &tuning->mover;
    const RigMotor before = *motor;
    const bool has_sensor = mover_has_sensor(mover, joint);
    Watch watch = {0};
    bool ok = has_sensor || watch_begin(&watch, tuning->controller, 0, mover->error);
    motor->speed = (int)values[0];
    motor->acceleration = (int)values[1];
    ok = ok && sprint(tuning, joint, for_speed);
    *motor = before;
    int32_t steps = 0;
    ok = ok && (has_sensor ? mover_home(mover, joint, &steps)
                           : check_by_camera(tuning, joint, &watch, lost));
    // A stepper slips by four full steps at a time, a fiftieth of its turn.
    if (has_sensor)
        *lost =
            abs(steps) > 1 + (joint_is_slide(joint) ? abs(motor->depth[1] - motor->depth[0]) / 20
                                                    : motor->steps_per_turn / 100);
    watch_release(&watch);
    return ok;
}

// Climbs from a value that holds, then halves the gap to the first that does not.
static bool climb(Tuning *tuning, int joint, double *values, int which, double ceiling)
{
    double good = values[which];
    double bad = INFINITY;
    while (good < ceiling && bad > good * RESOLUTION) {
        values[which] = isinf(bad) ? fmin(ceiling, good * CLIMB) : sqrt(good * bad);
        bool lost = false;
        if (!try_out(tuning, joint, values, which == 0, &lost))
            return false;
        *(lost ? &bad : &good) = values[which];
    }
    tuning->stalled[joint][which] |= !isinf(bad);
    tuning->best[joint][which] = values[which] = good;
    return true;
}

static bool tune(Tuning *tuning, int joint)
{
    const RigMotor *drawn = &tuning->calibrator->fitted->nominal.wiring.motors[joint];
    const double share = tuning->calibrator->ceiling_percent / 100.0;
    const double *best = tuning->best[joint];
    const double ceilings[] = {
        best[0] > 0 ? best[0] : fmax(1, fmin(MOTOR_SPEED_MAX, share * drawn->speed)),
        best[1] > 0 ? best[1] : fmax(1, fmin(MOTOR_ACCELERATION_MAX, share * drawn->acceleration))};
    double values[] = {ceilings[0], ceilings[1]};
    calibrator_tell(tuning->calibrator, "Tuning %s%s", joint_name(joint).text,
                    tuning->with_cube ? ", with the cube" : "");
    tuning->was_loaded[joint] = tuning->with_cube;
    bool lost = true;
    for (int halvings = 0; lost; halvings++) {
        if (halvings == HALVINGS)
            return FAIL(tuning->mover.error, ERROR_FAILED,
                        "%s loses steps even at %.0f a second; check its driver's current, and "
                        "that it turns freely",
                        joint_name(joint).text, values[0]);
        for (int i = 0; i < 2; i++)
            values[i] = fmax(1, values[i] / (best[0] > 0 || halvings ? 2 : 4));
        if (!try_out(tuning, joint, values, false, &lost))
            return false;
    }
    return climb(tuning, joint, values, 0, ceilings[0]) &&
           climb(tuning, joint, values, 1, ceilings[1]);
}

static bool is_flipper(const Mover *mover, Arm arm)
{
    return mover->rig->kinematics.arms[arm].part == PART_FLIPPER;
}

static bool tune_empty(Tuning *tuning)
{
    Mover *mover = &tuning->mover;
    bool ok = true;
    mover->hand_holds = true;
    EACH_JOINT (joint, &mover->rig->kinematics)
        if (ok && mover_has_sensor(mover, joint))
            ok = mover_home(mover, joint, &(int32_t){0}) && tune(tuning, joint);
        else if (ok && joint_is_slide(joint) && tuning->motors[joint].is_servo && tuning->controller &&
                 !is_flipper(mover, joint_arm(joint)))
            ok = servo_time(tuning->calibrator, tuning->controller, mover, joint);
    mover->hand_holds = false;
    return ok;
}

// A stepper is tried over whole turns, so not one that has a range or must square the cube often.
static bool tune_wrist(Tuning *tuning, Arm arm)
{
    Mover *mover = &tuning->mover;
    const int joint = joint_of_wrist(arm);
    const bool is_servo = tuning->motors[joint].is_servo;
    if ((!tuning->controller && !mover_has_sensor(mover, joint)) ||
        (!is_servo &&
         (mover->rig->kinematics.arms[arm].is_limited || mover->rig->kinematics.square_every)))
        return true;
    return grip_for_turning(tuning->calibrator, mover, arm) &&
           (is_servo ? servo_time(tuning->calibrator, tuning->controller, mover, joint)
                     : tune(tuning, joint));
}

static bool tune_with_cube(Tuning *tuning)
{
    Mover *mover = &tuning->mover;
    int present = 0;
    if (!calibrator_ask(tuning->calibrator, ASK_PRESENT, -1, 0, &present, mover->error))
        return false;
    if (!present)
        return true;
    tuning->with_cube = true;
    bool ok = calibrator_ask(tuning->calibrator, ASK_HOLD, -1, 0, NULL, mover->error);
    EACH_ARM (arm, &mover->rig->kinematics)
        if (ok && mover->rig->kinematics.arms[arm].turns)
            ok = tune_wrist(tuning, arm);
        else if (ok && is_flipper(mover, arm) && tuning->controller &&
                 tuning->motors[joint_of_slide(arm)].is_servo)
            ok = mover_slide_to(mover, 1U << ARM_U, 0) &&
                 servo_time(tuning->calibrator, tuning->controller, mover, joint_of_slide(arm));
    return ok && mover_slide_to(mover, ALL_ARMS, START_DEPTH);
}

static void conclude(Tuning *tuning, json_t *report)
{
    EACH_JOINT (joint, &tuning->mover.rig->kinematics) {
        RigMotor *motor = &tuning->motors[joint];
        const double *best = tuning->best[joint];
        const bool *stalled = tuning->stalled[joint];
        const double untried =
            joint_is_slide(joint) || tuning->was_loaded[joint] ? 1 : MARGIN_FOR_A_CUBE;
        if (best[0] > 0) {
            motor->speed = (int)fmax(1, best[0] * untried * (stalled[0] ? MARGIN : 1));
            motor->acceleration = (int)fmax(1, best[1] * untried * (stalled[1] ? MARGIN : 1));
        }
        json_object_set_new(
            report, joint_name(joint).text,
            json_pack("{si so* so*}", "speed", motor->speed, "acceleration",
                      motor->is_servo ? NULL : json_integer(motor->acceleration), "limit",
                      motor->is_servo ? NULL
                                      : json_string(best[0] <= 0               ? "not tried"
                                                    : stalled[0] || stalled[1] ? "lost steps"
                                                                               : "the ceiling")));
    }
    json_object_set_new(report, "with_cube", json_boolean(tuning->with_cube));
}

// The trials start at 0, and a tray or a claw may have been left at an end of its range.
static bool centre_limited_wrists(Mover *mover)
{
    bool ok = true;
    EACH_ARM (arm, &mover->rig->kinematics)
        ok = ok && (!mover->rig->kinematics.arms[arm].is_limited ||
                    mover_turn_to(mover, joint_of_wrist(arm), 0));
    return ok;
}

static bool empty_and_tune(Tuning *tuning)
{
    const Calibrator *calibrator = tuning->calibrator;
    Station *station = calibrator->station;
    Mover *mover = &tuning->mover;
    if (!station_positions(station, mover->steps, mover->error))
        return false;
    if (station_pose_at(station, mover->steps) != LATCH_OPEN &&
        !(calibrator_ask(calibrator, ASK_TAKE_OUT, -1, 0, NULL, mover->error) &&
          homing_release_cube(station->rig, station->driver, mover->steps, mover->error) &&
          station_positions(station, mover->steps, mover->error)))
        return false;
    return mover_square_wrists(mover) && centre_limited_wrists(mover) && tune_empty(tuning) &&
           (!calibrator->ask || tune_with_cube(tuning));
}

bool calibrate_speed(const Calibrator *calibrator, json_t *report, Error *error)
{
    Station *station = calibrator->station;
    Tuning tuning = {.calibrator = calibrator,
                     .motors = calibrator->fitted->rig.wiring.motors,
                     .mover = mover_at(station->rig, station->driver, NULL, error)};
    if (!latch_check_homed(&station->latch, error) ||
        (station->rig->cameras.count && !station_connect_cameras(station, error)) ||
        !station_begin(station, error))
        return false;
    Controller eyes = {.parts = station_parts(station)};
    tuning.controller = station->rig->cameras.count ? &eyes : NULL;
    const bool ok = empty_and_tune(&tuning);
    conclude(&tuning, report);
    return station_end_afresh(station, ok, error);
}
