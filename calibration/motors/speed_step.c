// The speed step: raises each motor's speed and then its acceleration until steps are lost, and
// backs off.
#include "calibration/calibrator.h"
#include "calibration/motors/grip.h"
#include "calibration/motors/servo_time.h"
#include "calibration/sequence/change_detector.h"
#include "calibration/steps.h"
#include "controller/robot/homing/homing.h"
#include "controller/robot/homing/mover.h"

#include <math.h>
#include <stdlib.h>

enum { HALF_TURNS = 4, HALVINGS = 3 };
// The two limits of a motor, as indexes.
enum { SPEED, ACCELERATION, LIMIT_COUNT };

static const double CLIMB = 1.4;
static const double RESOLUTION = 1.03;
static const double MARGIN = 0.92;
static const double MARGIN_FOR_A_CUBE = 0.8; // if it was not tried with one

typedef struct {
    const Calibrator *calibrator;
    RigMotor *motors;
    Mover mover;
    Grip grip;
    ControllerParts parts; // for the cameras
    bool has_cameras;
    double best[JOINT_COUNT][LIMIT_COUNT]; // the highest values that held; 0 if not tried
    bool stalled[JOINT_COUNT][LIMIT_COUNT];
    bool was_loaded[JOINT_COUNT];
    bool with_cube;
} SpeedStep;

static bool sprint(SpeedStep *step, int joint, bool for_speed)
{
    const RigMotor *motor = &step->motors[joint];
    Mover *mover = &step->mover;
    if (joint_is_slide(joint)) // fast one way only, so that what is lost does not cancel out
        return mover_move_at(mover, joint, motor->depth[DEPTH_COUNT - 1] - motor->depth[0],
                             motor->speed);
    const int turn = motor->steps_per_turn;
    const double needed = (double)motor->speed * motor->speed / motor->acceleration + turn / 4.0;
    const int turns =
        (int)fmax(1, fmin(ceil(needed / turn), floor((double)MOTOR_TRAVEL_MAX / turn)));
    if (for_speed)
        return mover_move_at(mover, joint, turns * turn, motor->speed);
    for (int i = 0; i < HALF_TURNS; i++)
        if (!mover_move_at(mover, joint, turn / 2, motor->speed))
            return false;
    return true;
}

// After whole turns the picture must be as it was. If it is not, a person puts that right.
static bool check_by_camera(SpeedStep *step, int joint, const ChangeDetector *before, bool *lost)
{
    Mover *mover = &step->mover;
    const int32_t end = mover->steps[joint];
    const int run_up = step->motors[joint].steps_per_turn / 8;
    if (!mover_move(mover, joint, -run_up))
        return false;
    if (!mover_turn_to(mover, joint, end))
        return false;
    const int64_t still_ns = clock_now_ns(step->parts.clock) + PICTURE_STILL_MS * NS_PER_MS;
    if (!change_detector_compare(before, still_ns, lost, &(int64_t){0}, mover->error))
        return false;
    while (*lost) {
        int by = 0;
        if (!calibrator_ask(step->calibrator, ASK_LAYER, joint, 0, &by, mover->error))
            return false;
        if (!by)
            break;
        if (!mover_move(mover, joint, (int32_t)fmax(-run_up, fmin(run_up, by)) - run_up))
            return false;
        if (!mover_turn_to(mover, joint, mover->steps[joint] + run_up))
            return false;
    }
    return mover_declare(mover, joint, 0);
}

static bool check_by_sensor(SpeedStep *step, int joint, bool *lost)
{
    const RigMotor *motor = &step->motors[joint];
    int32_t steps = 0;
    if (!mover_home(&step->mover, joint, &steps))
        return false;
    // A stepper slips by four full steps at a time, a fiftieth of its turn.
    const int tolerance = joint_is_slide(joint) ? abs(motor->depth[1] - motor->depth[0]) / 20
                                                : motor->steps_per_turn / 100;
    *lost = abs(steps) > 1 + tolerance;
    return true;
}

static bool sprint_with(SpeedStep *step, int joint, const double *values, bool for_speed)
{
    RigMotor *motor = &step->motors[joint];
    const RigMotor before = *motor;
    motor->speed = (int)values[SPEED];
    motor->acceleration = (int)values[ACCELERATION];
    const bool ok = sprint(step, joint, for_speed);
    *motor = before;
    return ok;
}

// Runs a motor at this speed and acceleration, and sets `lost` if it lost steps.
static bool try_out(SpeedStep *step, int joint, const double *values, bool for_speed, bool *lost)
{
    if (mover_has_sensor(&step->mover, joint)) {
        if (!sprint_with(step, joint, values, for_speed))
            return false;
        return check_by_sensor(step, joint, lost);
    }
    ChangeDetector detector;
    bool ok = false;
    if (!change_detector_start(&detector, &step->parts, 0, step->mover.error))
        goto release;
    if (!sprint_with(step, joint, values, for_speed))
        goto release;
    ok = check_by_camera(step, joint, &detector, lost);

release:
    change_detector_release(&detector);
    return ok;
}

// Climbs from a value that holds, then halves the gap to the first that does not.
static bool climb(SpeedStep *step, int joint, double *values, int which, double ceiling)
{
    double good = values[which];
    double bad = INFINITY;
    while (good < ceiling && bad > good * RESOLUTION) {
        values[which] = isinf(bad) ? fmin(ceiling, good * CLIMB) : sqrt(good * bad);
        bool lost = false;
        if (!try_out(step, joint, values, which == SPEED, &lost))
            return false;
        if (lost)
            bad = values[which];
        else
            good = values[which];
    }
    step->stalled[joint][which] |= !isinf(bad);
    step->best[joint][which] = values[which] = good;
    return true;
}

static bool tune(SpeedStep *step, int joint)
{
    const RigMotor *nominal = &step->calibrator->calibrated->nominal.wiring.motors[joint];
    const double share = step->calibrator->options->ceiling_percent / 100.0;
    const double *best = step->best[joint];
    const double ceilings[] = {
        best[SPEED] > 0 ? best[SPEED] : fmax(1, fmin(MOTOR_SPEED_MAX, share * nominal->speed)),
        best[ACCELERATION] > 0
            ? best[ACCELERATION]
            : fmax(1, fmin(MOTOR_ACCELERATION_MAX, share * nominal->acceleration))};
    double values[] = {ceilings[SPEED], ceilings[ACCELERATION]};
    calibrator_tell(step->calibrator, "Tuning %s%s", joint_name(joint).text,
                    step->with_cube ? ", with the cube" : "");
    step->was_loaded[joint] = step->with_cube;
    bool lost = true;
    for (int halvings = 0; lost; halvings++) {
        if (halvings == HALVINGS)
            return FAIL(step->mover.error, ERROR_FAILED,
                        "%s loses steps even at %.0f a second; check its driver's current, and "
                        "that it turns freely",
                        joint_name(joint).text, values[SPEED]);
        for (int i = 0; i < LIMIT_COUNT; i++)
            values[i] = fmax(1, values[i] / (best[SPEED] > 0 || halvings ? 2 : 4));
        if (!try_out(step, joint, values, false, &lost))
            return false;
    }
    if (!climb(step, joint, values, SPEED, ceilings[SPEED]))
        return false;
    return climb(step, joint, values, ACCELERATION, ceilings[ACCELERATION]);
}

static bool is_flipper(const Mover *mover, Arm arm)
{
    return mover->rig->kinematics.arms[arm].part.tips_cube;
}

// Tunes a joint that has a sensor, or times a servo's slide.
static bool tune_empty_joint(SpeedStep *step, int joint)
{
    Mover *mover = &step->mover;
    if (mover_has_sensor(mover, joint)) {
        if (!mover_home(mover, joint, &(int32_t){0}))
            return false;
        return tune(step, joint);
    }
    const bool is_servo_slide = joint_is_slide(joint) && step->motors[joint].is_servo;
    if (!is_servo_slide)
        return true;
    if (!step->has_cameras)
        return true;
    if (is_flipper(mover, joint_arm(joint)))
        return true;
    return servo_time(&step->grip, joint);
}

static bool tune_empty(SpeedStep *step)
{
    Mover *mover = &step->mover;
    mover->hand_holds = true;
    EACH_JOINT (joint, &mover->rig->kinematics)
        if (!tune_empty_joint(step, joint))
            return false;
    mover->hand_holds = false;
    return true;
}

// A stepper is tried over many whole turns, so not if it has a range, or if the rig must line its
// layers up between turns.
static bool tune_wrist(SpeedStep *step, Arm arm)
{
    Mover *mover = &step->mover;
    const Kinematics *kinematics = &mover->rig->kinematics;
    const int joint = joint_of_wrist(arm);
    const bool is_servo = step->motors[joint].is_servo;
    const bool turns_freely = !kinematics->arms[arm].is_limited && !kinematics->square_every &&
                              !kinematics->wiggle_degrees;
    if (!step->has_cameras && !mover_has_sensor(mover, joint))
        return true;
    if (!is_servo && !turns_freely)
        return true;
    if (!grip_for_turning(&step->grip, arm))
        return false;
    return is_servo ? servo_time(&step->grip, joint) : tune(step, joint);
}

static bool tune_arm_with_cube(SpeedStep *step, Arm arm)
{
    Mover *mover = &step->mover;
    if (mover->rig->kinematics.arms[arm].turns)
        return tune_wrist(step, arm);
    const bool is_servo_flipper =
        is_flipper(mover, arm) && step->motors[joint_of_slide(arm)].is_servo;
    if (!is_servo_flipper)
        return true;
    if (!step->has_cameras)
        return true;
    if (!mover_slide_to(mover, ALL_ARMS, 0))
        return false;
    return servo_time(&step->grip, joint_of_slide(arm));
}

static bool tune_with_cube(SpeedStep *step)
{
    Mover *mover = &step->mover;
    int present = 0;
    if (!calibrator_ask(step->calibrator, ASK_PRESENT, -1, 0, &present, mover->error))
        return false;
    if (!present)
        return true;
    step->with_cube = true;
    if (!calibrator_ask(step->calibrator, ASK_HOLD, -1, 0, NULL, mover->error))
        return false;
    if (!grip_take_cube(&step->grip))
        return false;
    EACH_ARM (arm, &mover->rig->kinematics)
        if (!tune_arm_with_cube(step, arm))
            return false;
    return grip_return_to_start(&step->grip);
}

// Returns what kept a stepper from going faster.
static const char *limit_of(const double *best, const bool *stalled)
{
    if (best[SPEED] <= 0)
        return "not tried";
    return stalled[SPEED] || stalled[ACCELERATION] ? "lost steps" : "the ceiling";
}

static void conclude(SpeedStep *step, json_t *report)
{
    EACH_JOINT (joint, &step->mover.rig->kinematics) {
        RigMotor *motor = &step->motors[joint];
        const double *best = step->best[joint];
        const bool *stalled = step->stalled[joint];
        const double untried =
            joint_is_slide(joint) || step->was_loaded[joint] ? 1 : MARGIN_FOR_A_CUBE;
        if (best[SPEED] > 0) {
            motor->speed = (int)fmax(1, best[SPEED] * untried * (stalled[SPEED] ? MARGIN : 1));
            motor->acceleration =
                (int)fmax(1, best[ACCELERATION] * untried * (stalled[ACCELERATION] ? MARGIN : 1));
        }
        json_object_set_new(
            report, joint_name(joint).text,
            json_pack("{si so* so*}", "speed", motor->speed, "acceleration",
                      motor->is_servo ? NULL : json_integer(motor->acceleration), "limit",
                      motor->is_servo ? NULL : json_string(limit_of(best, stalled))));
    }
    json_object_set_new(report, "with_cube", json_boolean(step->with_cube));
}

// The trials start at 0, and a tray or a claw may have been left at an end of its range.
static bool centre_limited_wrists(Mover *mover)
{
    EACH_ARM (arm, &mover->rig->kinematics) {
        if (!mover->rig->kinematics.arms[arm].is_limited)
            continue;
        if (!mover_turn_to(mover, joint_of_wrist(arm), 0))
            return false;
    }
    return true;
}

// Opens the arms, unless they are open, and gives the mover the joints' positions.
static bool take_cube_out(const Calibrator *calibrator, Mover *mover)
{
    if (!motion_positions(calibrator->motion, mover->steps, mover->error))
        return false;
    if (motion_is_open_at(calibrator->motion, mover->steps))
        return true;
    if (!calibrator_ask(calibrator, ASK_TAKE_OUT, -1, 0, NULL, mover->error))
        return false;
    if (!homing_release_cube(mover->rig, mover->driver, mover->steps, mover->error))
        return false;
    return motion_positions(calibrator->motion, mover->steps, mover->error);
}

static bool tune_all(SpeedStep *step)
{
    if (!take_cube_out(step->calibrator, &step->mover))
        return false;
    if (!mover_square_wrists(&step->mover))
        return false;
    if (!centre_limited_wrists(&step->mover))
        return false;
    if (!tune_empty(step))
        return false;
    if (!calibrator_can_ask(step->calibrator->options))
        return true;
    return tune_with_cube(step);
}

bool speed_step_run(const Calibrator *calibrator, json_t *report, Error *error)
{
    Rig *rig = &calibrator->calibrated->rig;
    SpeedStep step = {.calibrator = calibrator,
                      .motors = rig->wiring.motors,
                      .mover = mover_at(rig, motion_driver(calibrator->motion), NULL, error),
                      .grip = {.calibrator = calibrator, .mover = &step.mover},
                      .parts = motion_parts(calibrator->motion),
                      .has_cameras = rig->cameras.count > 0};
    const bool ok = tune_all(&step);
    grip_release(&step.grip);
    if (ok)
        conclude(&step, report);
    return ok;
}
