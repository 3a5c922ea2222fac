// Wrong constants, slack, stalls and slow servos.
#include "twin/motors/drivetrain.h"

#include "common/base/clock.h"
#include "common/base/maths/ramp.h"
#include "common/rig/shared_servo.h"
#include "twin/physics/mechanics.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static const double WRIST_TOLERANCE = 2.25 / 90;
static const double SLIDE_TOLERANCE = 0.12;
static const double SENSOR_HALF_WIDTH = 0.04; // of a quarter turn
static const double PULL_IN = 0.3; // of the stall speed: up to there a stepper needs no ramp
static const double KEPT_IN_A_STALL = 0.83;

static double either_way(Random *random, double least, double most)
{
    return random_between(random, least, most) * (random_below(random, 2) ? 1 : -1);
}

static void build_wrist(Gear *gear, const RigMotor *motor, unsigned flaws, Random *random)
{
    const double degree = gear->quarter / 90;
    const double shift = either_way(random, 5, 12);
    const double backlash = random_between(random, 6, 9);
    const double play = random_between(random, 3, 5);
    gear->sensor = -motor->home_offset + (flaws & 1U << FLAW_HOME ? shift * degree : 0);
    if (gear->is_servo)
        gear->zero = (gear->wants_inverted ? 1 : -1) * motor->home_offset +
                     (flaws & 1U << FLAW_HOME ? shift * degree : 0);
    gear->backlash = flaws & 1U << FLAW_BACKLASH ? backlash * degree : motor->backlash;
    gear->play = flaws & 1U << FLAW_PLAY ? play * degree : motor->overshoot;
    gear->shaft = gear->told =
        gear->has_sensor ? round(random_between(random, 0, 4 * gear->quarter)) : 0;
    gear->fingers = gear->layer = gear->shaft / gear->quarter;
}

static void build_slide(Gear *gear, const RigMotor *motor, unsigned flaws, Random *random)
{
    const double layer = wiring_least_layer(motor);
    for (int depth = 0; depth <= motor->layers; depth++) {
        const double error = either_way(random, 0.18, 0.3) * layer;
        gear->stops[depth] = motor->depth[depth] +
                             (flaws & 1U << FLAW_STOPS && (depth || gear->is_servo) ? error : 0);
    }
    gear->sensor = motor->depth[0] - motor->home_offset;
    gear->shaft = gear->told = motor->depth[0];
}

static Arm some_arm(const Kinematics *kinematics, Random *random)
{
    Arm arms[ARM_COUNT] = {0};
    int count = 0;
    EACH_ARM (arm, kinematics)
        arms[count++] = arm;
    return arms[random_below(random, count)];
}

Gearing gearing_built(const Rig *drawn, unsigned flaws, Random *random)
{
    Gearing gearing = {0};
    const Arm reversed = some_arm(&drawn->kinematics, random);
    const Arm geared = some_arm(&drawn->kinematics, random);
    EACH_JOINT (joint, &drawn->kinematics) {
        const RigMotor *motor = &drawn->wiring.motors[joint];
        const Arm arm = joint_arm(joint);
        const double shares[] = {random_between(random, 0.6, 0.8),
                                 random_between(random, 0.6, 0.8)};
        const bool stalls = flaws & 1U << FLAW_STALL;
        Gear *gear = &gearing.gears[joint];
        *gear = (Gear){
            .is_servo = motor->is_servo,
            .layers = motor->layers,
            .has_sensor = motor->pins[PIN_HOME].line,
            .wants_inverted = motor->pins[PIN_DIR].inverted !=
                              (flaws & 1U << FLAW_REVERSED && arm == reversed && !motor->is_servo),
            .quarter = motor->steps_per_turn / (flaws & 1U << FLAW_GEARING && arm == geared &&
                                                        !drawn->kinematics.arms[arm].is_limited
                                                    ? 2.0
                                                    : 4.0),
            .stall_speed = motor->speed * (stalls ? shares[0] : 1.5),
            .stall_acceleration = motor->acceleration * (stalls ? shares[1] : 1.5),
            .kept = 1};
        (joint_is_slide(joint) ? build_slide : build_wrist)(gear, motor, flaws, random);
    }
    const int flipper = shared_servo_partner(&drawn->wiring, joint_of_slide(ARM_U));
    if (flipper != NO_JOINT)
        gearing.gears[flipper].stops[0] = gearing.gears[joint_of_slide(ARM_U)].stops[0];
    return gearing;
}

void gearing_place(Gearing *gearing, const int32_t steps[JOINT_COUNT], bool by_hand)
{
    for (int joint = 0; joint < JOINT_COUNT; joint++) {
        Gear *gear = &gearing->gears[joint];
        gear->told = steps[joint];
        if (by_hand && (gear->is_servo || !gear->has_sensor || joint_is_slide(joint))) {
            gear->shaft = steps[joint];
            gear->fingers = gear->layer = 0;
        }
    }
}

static bool is_gripping(const Gearing *gearing, Arm arm)
{
    const Gear *slide = &gearing->gears[joint_of_slide(arm)];
    return !slide->layers || slide->fingers > 0.5;
}

void gearing_begin(Gearing *gearing, const Wiring *wiring, const DriverGroup *group,
                   const DriverMove *move, int32_t from, bool has_cube)
{
    Gear *gear = &gearing->gears[move->joint];
    const double acceleration = driver_acceleration(&wiring->motors[move->joint], group);
    const double steps = abs(move->target_steps - from);
    const double seconds = (double)move->duration_ns / NS_PER_SECOND;
    const double speed = steps / (seconds - ramp_seconds(steps, seconds, acceleration));
    const bool loaded =
        has_cube && !joint_is_slide(move->joint) && is_gripping(gearing, joint_arm(move->joint));
    const double share = loaded ? GEARING_LOADED : 1;
    const bool stalls =
        speed > share * gear->stall_speed ||
        (speed > PULL_IN * gear->stall_speed && acceleration > share * gear->stall_acceleration);
    gear->kept = stalls ? KEPT_IN_A_STALL : 1;
}

// What is dragged along by something that has this much room either way.
static double dragged(double at, double by, double room)
{
    return fmax(by - room, fmin(by + room, at));
}

static double depth_of(const Gear *gear)
{
    const double *stops = gear->stops;
    int depth = 0;
    while (depth < gear->layers - 1 && (gear->shaft - stops[depth + 1]) * (stops[1] - stops[0]) > 0)
        depth++;
    return depth + (gear->shaft - stops[depth]) / (stops[depth + 1] - stops[depth]);
}

// A servo wrist's shaft follows its pulse, whatever the steps are counted from.
static double servo_steps(const RigMotor *motor, const Gear *gear, double steps)
{
    return motor->layers ? steps : steps + (gear->wants_inverted ? -1 : 1) * motor->home_offset;
}

void gearing_follow(Gearing *gearing, const Rig *rig, const double steps[JOINT_COUNT],
                    int64_t now_ns, bool has_cube, double joint[JOINT_COUNT])
{
    const double seconds = (double)(now_ns - gearing->now_ns) / NS_PER_SECOND;
    gearing->now_ns = now_ns;
    memset(joint, 0, JOINT_COUNT * sizeof *joint);
    EACH_JOINT (i, &rig->kinematics) {
        Gear *gear = &gearing->gears[i];
        const int sign =
            rig->wiring.motors[i].pins[PIN_DIR].inverted == gear->wants_inverted ? 1 : -1;
        if (gear->is_servo)
            gear->shaft = dragged(gear->zero + servo_steps(&rig->wiring.motors[i], gear, steps[i]),
                                  gear->shaft, gear->stall_speed * seconds);
        else
            gear->shaft += sign * gear->kept * (steps[i] - gear->told);
        gear->told = steps[i];
        if (joint_is_slide(i)) {
            gear->fingers = gear->layer = depth_of(gear);
            joint[i] = fmax(0, mechanics_snap_to_whole(gear->fingers, SLIDE_TOLERANCE));
            continue;
        }
        const bool grips = has_cube && is_gripping(gearing, joint_arm(i));
        gear->fingers =
            dragged(gear->fingers, gear->shaft / gear->quarter, gear->backlash / 2 / gear->quarter);
        gear->layer = dragged(gear->layer, gear->fingers, grips ? gear->play / gear->quarter : 0);
        joint[i] = mechanics_snap_to_whole(gear->layer, WRIST_TOLERANCE);
    }
}

bool gearing_senses_home(const Gearing *gearing, int joint)
{
    const Gear *gear = &gearing->gears[joint];
    return gear->has_sensor &&
           (joint_is_slide(joint)
                ? (gear->shaft - gear->sensor) * (gear->stops[1] - gear->stops[0]) <= 0
                : fabs(remainder(gear->fingers - gear->sensor / gear->quarter, 4)) <=
                      SENSOR_HALF_WIDTH);
}
