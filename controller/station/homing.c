// The steps of homing. Each passes the interlock's rules for motion between whole positions.
#include "controller/station/homing.h"

#include "common/base/clock.h"
#include "common/base/ramp.h"
#include "motion/interlock.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { SERVO_TRAVEL_MS = 1000, SETTLE_MS = 50 };
// Steps a second: so slow that a sensor's debouncing is over before the next step.
enum { CREEP_SPEED = 200 };

typedef struct {
    Driver *driver;
    const Rig *rig;
    const RigMotor *motors;
    int32_t steps[JOINT_COUNT];
    Error *error;
    bool creeps, hand_holds;
} Homing;

static Homing homing_at(const Rig *rig, Driver *driver, const int32_t *steps, Error *error)
{
    Homing homing = {.driver = driver, .rig = rig, .motors = rig->wiring.motors, .error = error};
    for (int joint = 0; joint < JOINT_COUNT; joint++)
        homing.steps[joint] = steps                   ? steps[joint]
                              : joint_is_slide(joint) ? homing.motors[joint].depth[0]
                                                      : 0;
    return homing;
}

static void add_move(const Homing *homing, DriverGroup *group, int joint, int32_t target, Seek seek)
{
    const RigMotor *motor = &homing->motors[joint];
    const double seconds = ramp_least_seconds(
        abs(target - homing->steps[joint]),
        homing->creeps ? fmin(CREEP_SPEED, motor->homing_speed) : motor->homing_speed,
        motor->acceleration);
    if (target != homing->steps[joint])
        group->moves[group->count++] =
            (DriverMove){joint, target, 0, (int64_t)ceil(seconds * NS_PER_SECOND), seek, true};
}

// Devices are not held in step over so long a time, and need not be: they take turns.
static bool run(Homing *homing, const DriverGroup *group)
{
    Driver *driver = homing->driver;
    for (int device = 0; device < DEVICES_MAX; device++) {
        DriverGroup part = {.settle_ns = (SETTLE_MS + homing->rig->slide_settle_ms) * NS_PER_MS,
                            .hand_holds = homing->hand_holds};
        for (int i = 0; i < group->count; i++)
            if (homing->motors[group->moves[i].joint].device == device)
                part.moves[part.count++] = group->moves[i];
        if (part.count == 0)
            continue;
        DriverReport report;
        if (!interlock_allow_steps(homing->rig, homing->steps, &part, homing->error)) {
            error_append(homing->error, ". Take the cube out, and home with --empty");
            return false;
        }
        if (!driver->submit(driver, &part, homing->error) ||
            !driver->wait(driver, &report, homing->error))
            return false;
        memcpy(homing->steps, report.steps, sizeof homing->steps);
    }
    return true;
}

static bool move(Homing *homing, int joint, int32_t by, Seek seek)
{
    DriverGroup group = {0};
    add_move(homing, &group, joint, homing->steps[joint] + by, seek);
    return run(homing, &group);
}

static bool declare(Homing *homing, int joint, int32_t steps)
{
    homing->steps[joint] = steps;
    return homing->driver->place(homing->driver, homing->steps, homing->error);
}

static bool creep(Homing *homing, int joint, int32_t by, Seek seek)
{
    homing->creeps = true;
    const bool ok = move(homing, joint, by, seek);
    homing->creeps = false;
    return ok;
}

// Finds the sensor within `reach`, backs off it, and creeps onto its edge.
static bool find_edge(Homing *homing, int joint, int32_t reach)
{
    return move(homing, joint, reach, SEEK_HOME) && move(homing, joint, -reach / 4, SEEK_CLEAR) &&
           creep(homing, joint, reach / 4, SEEK_HOME);
}

// Home is the middle of the sensor, which is the same from either side, plus the offset.
static bool home_wrist(Homing *homing, int joint)
{
    const RigMotor *motor = &homing->motors[joint];
    const int turn = motor->steps_per_turn;
    if (!find_edge(homing, joint, turn + turn / 8))
        return false;
    const int32_t entered = homing->steps[joint];
    if (!creep(homing, joint, turn / 4, SEEK_CLEAR))
        return false;
    const int32_t width = homing->steps[joint] - entered;
    return move(homing, joint, motor->home_offset - (width + 1) / 2, SEEK_NOTHING) &&
           declare(homing, joint, 0);
}

static bool home_slide(Homing *homing, int joint)
{
    const RigMotor *motor = &homing->motors[joint];
    const int travel = motor->depth[DEPTH_COUNT - 1] - motor->depth[0];
    return find_edge(homing, joint, -travel - travel / 4) &&
           move(homing, joint, motor->home_offset, SEEK_NOTHING) &&
           declare(homing, joint, motor->depth[0]);
}

static bool has_sensor(const Homing *homing, int joint)
{
    return homing->motors[joint].pins[PIN_HOME].line != 0;
}

bool homing_check_sensors(const Rig *rig, bool zeroed_by_hand, Error *error)
{
    for (int joint = 0; joint < JOINT_COUNT && !zeroed_by_hand; joint++)
        if (!rig->wiring.motors[joint].is_servo && !rig->wiring.motors[joint].pins[PIN_HOME].line)
            return FAIL(error, ERROR_FAILED,
                        "%s has no home sensor. Square such wrists and pull such slides right back "
                        "by hand, then add --by-hand",
                        joint_name(joint).text);
    return true;
}

bool homing_without_cube(const Rig *rig, Driver *driver, Error *error)
{
    Homing homing = homing_at(rig, driver, NULL, error);
    bool ok =
        driver->place(driver, homing.steps, error) && driver->pause(driver, SERVO_TRAVEL_MS, error);
    for (Arm arm = ARM_R; ok && arm < ARM_COUNT; arm++)
        ok = !has_sensor(&homing, joint_of_slide(arm)) || home_slide(&homing, joint_of_slide(arm));
    for (Arm arm = ARM_R; ok && arm < ARM_COUNT; arm++)
        ok = !has_sensor(&homing, joint_of_wrist(arm)) || home_wrist(&homing, joint_of_wrist(arm));
    return ok;
}

// `arms` is a set of bits.
static bool slide_to(Homing *homing, unsigned arms, int depth)
{
    DriverGroup group = {0};
    for (Arm arm = ARM_R; arm < ARM_COUNT; arm++)
        if (arms >> arm & 1)
            add_move(homing, &group, joint_of_slide(arm),
                     homing->motors[joint_of_slide(arm)].depth[depth], SEEK_NOTHING);
    return run(homing, &group);
}

static bool square_wrists(Homing *homing)
{
    DriverGroup group = {0};
    for (Arm arm = ARM_R; arm < ARM_COUNT; arm++) {
        const int joint = joint_of_wrist(arm);
        const int quarter = homing->motors[joint].steps_per_turn / 4;
        const int32_t past = (homing->steps[joint] % quarter + quarter) % quarter;
        // From halfway, opposite arms must go the same way round the cube.
        const bool onward = 2 * past + (int)arm % 2 > quarter;
        add_move(homing, &group, joint, homing->steps[joint] - past + (onward ? quarter : 0),
                 SEEK_NOTHING);
    }
    return run(homing, &group);
}

bool homing_let_go(const Rig *rig, Driver *driver, const int32_t steps[JOINT_COUNT], Error *error)
{
    Homing homing = homing_at(rig, driver, steps, error);
    homing.hand_holds = true;
    return square_wrists(&homing) && slide_to(&homing, 0xf, 0);
}

bool homing_with_cube(const Rig *rig, Driver *driver, const int32_t steps[JOINT_COUNT],
                      bool check_sensors, Error *error)
{
    Homing homing = homing_at(rig, driver, steps, error);
    const int depth = rig->start_depth;
    bool ok = driver->place(driver, steps, error) && square_wrists(&homing) &&
              slide_to(&homing, 0xf, depth);
    for (int pair = ARM_R; ok && check_sensors && pair < ARM_COUNT; pair += 2) {
        const int wrists[] = {joint_of_wrist((Arm)pair), joint_of_wrist(arm_opposite((Arm)pair))};
        if (!has_sensor(&homing, wrists[0]) && !has_sensor(&homing, wrists[1]))
            continue;
        ok = slide_to(&homing, 3U << pair, 0);
        for (int i = 0; ok && i < 2; i++)
            ok = !has_sensor(&homing, wrists[i]) || home_wrist(&homing, wrists[i]);
        ok = ok && slide_to(&homing, 3U << pair, depth);
    }
    return ok;
}
