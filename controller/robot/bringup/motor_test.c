// Guards a test of one motor, compiles its move, and latches that the robot needs homing.
#include "controller/robot/bringup/motor_test.h"

#include "common/base/maths/ramp.h"
#include "common/rig/devices/shared_servo.h"
#include "controller/robot/devices.h"
#include "controller/robot/homing/mover.h"
#include "motion/interlock/limits.h"
#include "motion/stops.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

// How far a servo may be sent beyond the rig file's pulses, and how long it gets to arrive.
enum { SERVO_MARGIN_US = 200, SETTLE_MS = 200 };

// A latch with this reason has, in place of its steps, each servo's last pulse, or 0.
static const char TESTED[] = "a motor has been tested";

static void widen(MotorTestRange *range, int pulse_us)
{
    range->least = (int)fmax(SERVO_PULSE_US_LEAST, fmin(range->least, pulse_us - SERVO_MARGIN_US));
    range->most = (int)fmin(SERVO_PULSE_US_MOST, fmax(range->most, pulse_us + SERVO_MARGIN_US));
}

MotorTestRange motor_test_range(const Rig *rig, int joint)
{
    const RigMotor *motor = &rig->wiring.motors[joint];
    const RigArm *arm = &rig->kinematics.arms[joint_arm(joint)];
    if (!motor->is_servo) {
        const int most = partial_rig_most_steps(rig, joint);
        return (MotorTestRange){-most, most, most};
    }
    const int rest_us = wiring_to_device(motor, stops_steps(rig, joint, 0));
    const int partner = shared_servo_partner(&rig->wiring, joint);
    MotorTestRange range = {rest_us, rest_us, rest_us};
    const int first = joint_is_slide(joint) ? 0 : arm->least_quarters;
    const int last = joint_is_slide(joint) ? motor->layers : arm->most_quarters;
    widen(&range, wiring_to_device(motor, stops_steps(rig, joint, first)));
    widen(&range, wiring_to_device(motor, stops_steps(rig, joint, last)));
    if (partner != NO_JOINT)
        widen(&range, rig->wiring.motors[partner].depth[DEPTH_COUNT - 1]);
    return range;
}

static bool check_amount(const Rig *rig, MotorTest test, Error *error)
{
    const MotorTestRange range = motor_test_range(rig, test.joint);
    const JointName name = joint_name(test.joint);
    const bool is_in_range = test.amount >= range.least && test.amount <= range.most;
    if (rig->wiring.motors[test.joint].is_servo)
        return is_in_range ||
               FAIL(error, ERROR_INPUT,
                    "the pulse of %s must be from %d to %d microseconds, which is near those in "
                    "the rig file; to go further, change its pulses there",
                    name.text, range.least, range.most);
    if (!is_in_range || !test.amount)
        return FAIL(error, ERROR_INPUT,
                    "a test moves %s by 1 to %d steps, either way; repeat it to go further",
                    name.text, range.most);
    return true;
}

static bool check_no_cube(const Robot *robot, MotorTest test, Error *error)
{
    const Kinematics *kinematics = &robot->config.rig->kinematics;
    const LatchState state = robot->latch.state;
    if (kinematics_carries_cube(kinematics) || kinematics_fixes_centres(kinematics))
        return true; // the cube cannot fall
    if (state == LATCH_OPEN)
        return true;
    if (state == LATCH_STOPPED)
        return FAIL(error, ERROR_FAILED, "the arms may hold a cube, since the robot was stopped") ||
               FAIL_SUGGESTING(error, "before you try again, take the cube out", "home --empty");
    if (state != LATCH_UNKNOWN)
        return FAIL(error, ERROR_FAILED, "the arms hold a cube, which a test could drop") ||
               FAIL_SUGGESTING(error, "before you try again, hold the cube", "jog --release");
    if (!test.is_empty) // even for a wrist, since opening its board lets the slides relax
        return FAIL(error, ERROR_FAILED, "if the arms hold a cube, testing %s could drop it",
                    joint_name(test.joint).text) ||
               FAIL_SUGGESTING(error, "take any cube out", "--empty");
    return true;
}

// Returns the motor's device, and every device with an emergency stop.
static RigPortion portion_for(const Wiring *wiring, int joint)
{
    RigPortion portion = {.devices = 1U << wiring->motors[joint].device, .joints = 1U << joint};
    for (int device = 0; device < wiring->device_count; device++)
        if (wiring->devices[device].pins[PIN_STOP].line)
            portion.devices |= 1U << device;
    return portion;
}

static bool open_motor(Robot *robot, int joint, Error *error)
{
    if (robot->config.simulated_driver)
        return true;
    if (robot->hardware && !hardware_check_positions(robot->hardware, &(Error){0}))
        devices_close_motors(robot); // it would never move again
    if (!devices_open_portion(robot, portion_for(&robot->config.rig->wiring, joint), error))
        return false;
    return hardware_check_inputs(robot->hardware, error);
}

// Gives the pulse that each servo was last sent, or 0 if that is not known.
static void recall_pulses(const Robot *robot, int32_t pulses_us[JOINT_COUNT])
{
    const Rig *rig = robot->config.rig;
    const Latch *latch = &robot->latch;
    memset(pulses_us, 0, JOINT_COUNT * sizeof *pulses_us);
    EACH_JOINT (joint, &rig->kinematics) {
        const RigMotor *motor = &rig->wiring.motors[joint];
        const int partner = shared_servo_partner(&rig->wiring, joint);
        const bool is_partners = partner != NO_JOINT && latch->steps[joint] == motor->depth[0];
        if (!motor->is_servo)
            continue;
        if (latch->state != LATCH_UNKNOWN)
            pulses_us[joint] = wiring_to_device(motor, latch->steps[is_partners ? partner : joint]);
        else if (strcmp(latch->reason, TESTED) == 0)
            pulses_us[joint] = latch->steps[joint];
    }
}

static bool latch_as_tested(Robot *robot, const int32_t pulses_us[JOINT_COUNT], Error *error)
{
    const bool is_saved = latch_save(&robot->latch, LATCH_UNKNOWN, TESTED, pulses_us, error);
    devices_announce_latch(robot);
    return is_saved;
}

// Gives the steps from which the move starts. A servo starts from its last pulse, or else at rest.
static void find_start(Robot *robot, int joint, int32_t last_us, int32_t steps[JOINT_COUNT])
{
    const Rig *rig = robot->config.rig;
    const RigMotor *motor = &rig->wiring.motors[joint];
    const MotorTestRange range = motor_test_range(rig, joint);
    Driver *driver = &robot->supervisor.driver;
    memset(steps, 0, JOINT_COUNT * sizeof *steps);
    if (robot->config.simulated_driver)
        driver->get_positions(driver, steps);
    else if (motor->is_servo && last_us >= range.least && last_us <= range.most)
        steps[joint] = wiring_from_device(motor, last_us);
    else if (motor->is_servo)
        steps[joint] = wiring_from_device(motor, range.usual);
}

static Segment compile_move(const Rig *rig, MotorTest test, int32_t from)
{
    const RigMotor *motor = &rig->wiring.motors[test.joint];
    const int inwards = joint_is_slide(test.joint) && motor->depth[1] < motor->depth[0] ? -1 : 1;
    const int32_t target =
        motor->is_servo ? wiring_from_device(motor, test.amount) : from + inwards * test.amount;
    const double seconds = ramp_least_seconds(
        abs(target - from), partial_rig_test_speed(rig, test.joint), motor->acceleration);
    Segment move = {.joint = test.joint,
                    .from_steps = from,
                    .target_steps = target,
                    .duration_ns = (int64_t)ceil(seconds * NS_PER_SECOND),
                    .is_homing = true};
    segment_set_ramp(&move, motor->acceleration);
    return move;
}

static bool move_motor(Robot *robot, MotorTest test, const int32_t steps[JOINT_COUNT], Error *error)
{
    const Rig *rig = devices_open_rig(robot);
    Driver *driver = &robot->supervisor.driver;
    const Segment move = compile_move(robot->config.rig, test, steps[test.joint]);
    if (!limits_check_motor(rig, &move, error))
        return false;
    driver->clear_stop(driver);
    if (!driver->set_positions(driver, steps, error))
        return false;
    if (rig->wiring.motors[test.joint].is_servo && !driver->pause(driver, SERVO_TRAVEL_MS, error))
        return false;
    if (move.target_steps == move.from_steps)
        return true;
    // It is forced, since the mechanism's rules need the positions of all joints.
    const BatchList list = {.count = 1,
                            .batches = {{.count = 1,
                                         .segments = {move},
                                         .settle_ns = SETTLE_MS * NS_PER_MS,
                                         .hand_holds = true}},
                            .is_forced = true};
    Timeline timeline;
    timeline_init(&timeline, rig, driver, steps);
    if (!timeline_send(&timeline, &list, 0, error))
        return false;
    return timeline_wait_all(&timeline, error);
}

// Waits for the motor to rest, and latches a servo's pulse for the next test.
static void come_to_rest(Robot *robot, int joint, int32_t pulses_us[JOINT_COUNT])
{
    const Wiring *wiring = &robot->config.rig->wiring;
    const int partner = shared_servo_partner(wiring, joint);
    Driver *driver = &robot->supervisor.driver;
    int32_t steps[JOINT_COUNT];
    const bool is_known = driver->get_positions(driver, steps);
    supervisor_rest(&robot->supervisor);
    if (!wiring->motors[joint].is_servo)
        return;
    pulses_us[joint] = is_known ? wiring_to_device(&wiring->motors[joint], steps[joint]) : 0;
    if (partner != NO_JOINT)
        pulses_us[partner] = pulses_us[joint];
    latch_as_tested(robot, pulses_us, &(Error){0});
}

static bool prepare(Robot *robot, MotorTest test, Error *error)
{
    if (!devices_check_idle(robot, error))
        return false;
    if (!check_amount(robot->config.rig, test, error))
        return false;
    robot_poll(robot);
    if (!check_no_cube(robot, test, error))
        return false;
    if (!open_motor(robot, test.joint, error))
        return false;
    // Opening a board takes seconds, in which a stop may have come.
    return supervisor_check_wanted(&robot->supervisor, error);
}

bool motor_test_run(Robot *robot, MotorTest test, Error *error)
{
    if (!prepare(robot, test, error))
        return false;
    int32_t pulses_us[JOINT_COUNT];
    int32_t steps[JOINT_COUNT];
    recall_pulses(robot, pulses_us);
    find_start(robot, test.joint, pulses_us[test.joint], steps);
    if (!latch_as_tested(robot, pulses_us, error))
        return false;
    atomic_store(&robot->is_in_motion, true);
    const bool ok = move_motor(robot, test, steps, error);
    if (!ok)
        robot->supervisor.driver.stop(&robot->supervisor.driver, error->message);
    come_to_rest(robot, test.joint, pulses_us);
    atomic_store(&robot->is_in_motion, false);
    return ok;
}
