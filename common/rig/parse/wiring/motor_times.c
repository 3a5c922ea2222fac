// Works out the planner's times from the speeds and accelerations that the drivers use.
#include "common/rig/parse/wiring/motor_times.h"

#include "common/base/maths/ramp.h"
#include "common/rig/devices/shared_direction.h"
#include "common/rig/keys/tables.h"

#include <math.h>
#include <stdlib.h>

// Raises a time in milliseconds to at least that many seconds.
static void raise_to(int *ms, double seconds)
{
    const int needed = (int)fmin(1e8, ceil(1000 * seconds - 1e-9));
    *ms = needed > *ms ? needed : *ms; // UNSET is below any time
}

static double travel_seconds(const RigMotor *motor, double steps)
{
    return ramp_least_seconds(fabs(steps), motor->speed, motor->acceleration);
}

static bool has_own_time(const Kinematics *kinematics, const RigArm *arm)
{
    if (!kinematics->has_motors) // ideal motors are all alike
        return arm->layer_ms;
    return arm->layer_ms || arm->part.travel == TRAVEL_ONE_STROKE;
}

static double slide_seconds(const Kinematics *kinematics, const Wiring *wiring, int joint, int from,
                            int to)
{
    const RigMotor *motor = &wiring->motors[joint];
    return ramp_least_seconds(
        abs(motor->depth[to] - motor->depth[from]), motor->speed,
        wiring_acceleration(wiring, kinematics, joint, motor->depth[from], motor->depth[to]));
}

static void raise_slide(Kinematics *kinematics, const Wiring *wiring, int joint)
{
    const RigMotor *motor = &wiring->motors[joint];
    RigArm *arm = &kinematics->arms[joint_arm(joint)];
    const bool own = has_own_time(kinematics, arm);
    for (int from = 0; from <= motor->layers; from++)
        for (int to = 0; to <= motor->layers; to++)
            if (from != to)
                raise_to(own ? &arm->layer_ms : &kinematics->slide_ms[from][to],
                         slide_seconds(kinematics, wiring, joint, from, to) /
                             (own ? abs(to - from) : 1));
}

// Raises the time to and from the depth that holds the cube. The planner counts on a long slide
// passing that depth no later than a slide to there would.
static void raise_to_hold(Kinematics *kinematics, Arm arm, const RigMotor *motor)
{
    const int hold = kinematics_hold_depth(kinematics, arm);
    int *own =
        has_own_time(kinematics, &kinematics->arms[arm]) ? &kinematics->arms[arm].layer_ms : NULL;
    for (int out = 0; out < hold; out++)
        for (int in = hold + 1; in <= motor->layers; in++) {
            const int part = abs(motor->depth[hold] - motor->depth[out]);
            const int steps = abs(motor->depth[in] - motor->depth[out]);
            raise_to(own ? own : &kinematics->slide_ms[out][hold],
                     ramp_time_at(steps, kinematics_slide_ms(kinematics, arm, out, in) / 1000.0,
                                  motor->acceleration, part));
            raise_to(own ? own : &kinematics->slide_ms[hold][out],
                     ramp_time_at(steps, kinematics_slide_ms(kinematics, arm, in, out) / 1000.0,
                                  motor->acceleration, part));
        }
}

static void raise_turns(Kinematics *kinematics, const RigMotor *wrist)
{
    const int back = wrist->overshoot ? wrist->backlash / 2 : 0;
    raise_to(&kinematics->take_up_ms[0], travel_seconds(wrist, wiring_take_up_steps(wrist) + back));
    raise_to(&kinematics->take_up_ms[1], travel_seconds(wrist, back));
    if (kinematics->wiggle_degrees)
        raise_to(&kinematics->wiggle_ms,
                 0.002 + (wrist->backlash > 1 ? 3 : 2) *
                             travel_seconds(wrist,
                                            wrist->backlash + ceil(kinematics->wiggle_degrees *
                                                                   wrist->steps_per_turn / 360.0)));
    for (int layers = 1; layers <= kinematics->size; layers++)
        for (int quarters = 1; quarters <= 2; quarters++)
            raise_to(&kinematics->turn_ms[layers][quarters],
                     travel_seconds(wrist, quarters * wrist->steps_per_turn / 4.0 +
                                               wiring_take_up_steps(wrist)));
}

static bool refuse_slow_motor(const Kinematics *kinematics, int joint, const RigMotor *motor,
                              Error *error)
{
    if (!kinematics->has_motors)
        return FAIL(error, ERROR_INPUT,
                    "[%s] acceleration is so low that a move would take over %d ms",
                    joint_is_slide(joint) ? "slide" : "turn", TIME_MS_MAX);
    return FAIL(error, ERROR_INPUT, "line %d: [%s] is so slow that a move would take over %d ms",
                motor->line, joint_name(joint).text, TIME_MS_MAX);
}

static bool raise_times(Kinematics *kinematics, const Wiring *wiring, Error *error)
{
    EACH_JOINT (joint, kinematics) {
        const RigMotor *motor = &wiring->motors[joint];
        if (!kinematics->has_motors && !motor->acceleration) // the file's times are all there is
            continue;
        const double steps = joint_is_slide(joint) ? motor->depth[motor->layers] - motor->depth[0]
                                                   : motor->steps_per_turn / 2.0;
        if (1000 * travel_seconds(motor, steps) > TIME_MS_MAX)
            return refuse_slow_motor(kinematics, joint, motor, error);
        if (joint_is_slide(joint))
            raise_slide(kinematics, wiring, joint);
        else
            raise_turns(kinematics, motor);
    }
    EACH_ARM (arm, kinematics)
        if (kinematics->has_motors)
            raise_to_hold(kinematics, arm, &wiring->motors[joint_of_slide(arm)]);
    return true;
}

// The least waits that let every motor arrive, in milliseconds.
typedef struct {
    int handover, slide_settle, turn_settle;
} Margins;

static Margins least_margins(const Kinematics *kinematics, const Wiring *wiring)
{
    if (!kinematics->has_motors)
        return (Margins){0};
    const bool has_several_devices = wiring_has_several_devices(wiring, kinematics);
    int servo_ms = 0;
    bool has_servo_wrists = false;
    int step_ms = 0; // a slide's last step may take this long to come
    EACH_JOINT (joint, kinematics) {
        const RigMotor *motor = &wiring->motors[joint];
        if (motor->is_servo && device_servo_delay_ms(&wiring->devices[motor->device]) > servo_ms)
            servo_ms = device_servo_delay_ms(&wiring->devices[motor->device]);
        has_servo_wrists |= motor->is_servo && !joint_is_slide(joint);
        if (joint_is_slide(joint) && 2 + 1000 / motor->speed > step_ms)
            step_ms = 2 + 1000 / motor->speed;
    }
    const int lag_ms = step_ms + servo_ms;
    const int skew_ms = has_several_devices ? DEVICE_SKEW_MS : 0;
    return (Margins){.handover = lag_ms + skew_ms + (has_several_devices ? STOP_RELAY_MS : 0),
                     .slide_settle = lag_ms + skew_ms,
                     .turn_settle = (has_servo_wrists ? lag_ms : 0) + skew_ms};
}

// Refuses a margin below `needed`. One that only lacks `pwm_ms` on top is raised, since rig files
// for release 0.1.0 may have it.
static bool set_margin(int *ms, int needed, int pwm_ms, const char *key, int line, Error *error)
{
    if (*ms != UNSET && *ms < needed)
        return FAIL(error, ERROR_INPUT,
                    "line %d: %s is %d, but these motors need %d or more; leave it out to get that",
                    line, key, *ms, needed + pwm_ms);
    *ms = *ms > needed + pwm_ms ? *ms : needed + pwm_ms;
    return true;
}

static JointProfile profile_of(const RigMotor *motor)
{
    JointProfile profile = {.quarter_steps = motor->steps_per_turn / 4,
                            .take_up_steps = wiring_take_up_steps(motor),
                            .acceleration = motor->acceleration};
    for (int depth = 1; depth < DEPTH_COUNT && motor->layers; depth++)
        profile.stops[depth] = abs(motor->depth[depth] - motor->depth[0]);
    return profile;
}

bool motor_times_apply(Kinematics *kinematics, const Wiring *wiring, const MarginLines *lines,
                       Error *error)
{
    EACH_JOINT (joint, kinematics)
        kinematics->profiles[joint] = profile_of(&wiring->motors[joint]);
    if (!shared_direction_apply(kinematics, wiring, error))
        return false;
    if (!raise_times(kinematics, wiring, error))
        return false;
    const Margins least = least_margins(kinematics, wiring);
    const int pwm_ms = wiring_pwm_delay_ms(wiring, kinematics, false);
    const int wrist_pwm_ms = wiring_pwm_delay_ms(wiring, kinematics, true);
    if (!set_margin(&kinematics->handover_margin_ms, least.handover, pwm_ms, "handover_margin_ms",
                    lines->handover, error))
        return false;
    if (!set_margin(&kinematics->slide_settle_ms, least.slide_settle, pwm_ms, "settle_ms",
                    lines->slide_settle, error))
        return false;
    if (!set_margin(&kinematics->turn_settle_ms, least.turn_settle, wrist_pwm_ms, "settle_ms",
                    lines->turn_settle, error))
        return false;
    EACH_JOINT (joint, kinematics)
        if (kinematics->profiles[joint].dir_line)
            raise_to(joint_is_slide(joint) ? &kinematics->slide_settle_ms
                                           : &kinematics->turn_settle_ms,
                     DIRECTION_GAP_MS / 1000.0);
    kinematics->turn_settle_ms += kinematics->take_up_ms[0] + kinematics->take_up_ms[1];
    return true;
}
