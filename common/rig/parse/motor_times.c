// The planner's times, from the speeds and accelerations that the drivers use.
#include "common/base/maths/ramp.h"
#include "common/rig/parse/sections.h"

#include <math.h>
#include <stdlib.h>

static void raise_to(int *ms, double seconds)
{
    const int needed = (int)fmin(1e8, ceil(1000 * seconds - 1e-9));
    *ms = needed > *ms ? needed : *ms; // UNSET is below any time
}

static double travel_seconds(const RigMotor *motor, double steps)
{
    return ramp_least_seconds(fabs(steps), motor->speed, motor->acceleration);
}

static bool has_own_time(const RigArm *arm)
{
    return arm->layer_ms || arm->part == PART_HOLDER || arm->part == PART_FLIPPER;
}

static void raise_slide(Kinematics *kinematics, RigArm *arm, const RigMotor *motor)
{
    const bool own = has_own_time(arm);
    for (int from = 0; from <= motor->layers; from++)
        for (int to = 0; to <= motor->layers; to++)
            if (from != to)
                raise_to(own ? &arm->layer_ms : &kinematics->slide_ms[from][to],
                         travel_seconds(motor, motor->depth[to] - motor->depth[from]) /
                             (own ? abs(to - from) : 1));
}

// The planner counts on a long slide passing the depth that holds no later than a slide to there
// would.
static void raise_to_hold(Kinematics *kinematics, Arm arm, const RigMotor *motor)
{
    const int hold = kinematics_hold_depth(kinematics, arm);
    int *own = has_own_time(&kinematics->arms[arm]) ? &kinematics->arms[arm].layer_ms : NULL;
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

bool motor_times_raise(Rig *rig, Error *error)
{
    const RigMotor *motors = rig->wiring.motors;
    EACH_JOINT (joint, &rig->kinematics) {
        const RigMotor *motor = &motors[joint];
        const double steps = joint_is_slide(joint) ? motor->depth[motor->layers] - motor->depth[0]
                                                   : motor->steps_per_turn / 2.0;
        if (1000 * travel_seconds(motor, steps) > TIME_MS_MAX)
            return FAIL(error, ERROR_INPUT,
                        "line %d: [%s] is so slow that a move would take over %d ms", motor->line,
                        joint_name(joint).text, TIME_MS_MAX);
        if (joint_is_slide(joint))
            raise_slide(&rig->kinematics, &rig->kinematics.arms[joint_arm(joint)], motor);
        else
            raise_turns(&rig->kinematics, motor);
    }
    EACH_ARM (arm, &rig->kinematics)
        raise_to_hold(&rig->kinematics, arm, &motors[joint_of_slide(arm)]);
    return true;
}

// A margin below `needed` is refused. One without `pwm_ms` on top is raised, since rig files of
// version 1 may have it.
static bool at_least(int *ms, int needed, int pwm_ms, const char *key, int line, Error *error)
{
    if (*ms != UNSET && *ms < needed)
        return FAIL(error, ERROR_INPUT,
                    "line %d: %s is %d, but these motors need %d or more; leave it out to get that",
                    line, key, *ms, needed + pwm_ms);
    *ms = *ms > needed + pwm_ms ? *ms : needed + pwm_ms;
    return true;
}

bool motor_margins_complete(Rig *rig, const MarginLines *lines, Error *error)
{
    const Wiring *wiring = &rig->wiring;
    bool servos = false;
    bool spread = false;
    int step_ms = 0; // a slide's last step may take this long to come
    bool servo_wrists = false;
    EACH_JOINT (joint, &rig->kinematics) {
        const RigMotor *motor = &wiring->motors[joint];
        if (!wiring->device_count)
            break;
        servos |= motor->is_servo;
        servo_wrists |= motor->is_servo && !joint_is_slide(joint);
        spread |=
            motor->device != wiring->motors[kinematics_next_joint(&rig->kinematics, -1)].device;
        if (joint_is_slide(joint) && 2 + 1000 / motor->speed > step_ms)
            step_ms = 2 + 1000 / motor->speed;
    }
    const int lag_ms = step_ms + (servos ? SERVO_PERIOD_MS + 3 : 0);
    const int skew_ms = spread ? DEVICE_SKEW_MS : 0;
    const int pwm_ms = wiring_pwm_delay_ms(wiring, false);
    const bool ok =
        at_least(&rig->kinematics.handover_margin_ms,
                 lag_ms + skew_ms + (spread ? STOP_RELAY_MS : 0), pwm_ms, "handover_margin_ms",
                 lines->handover, error) &&
        at_least(&rig->kinematics.slide_settle_ms, lag_ms + skew_ms, pwm_ms, "settle_ms",
                 lines->slide_settle, error) &&
        at_least(&rig->kinematics.turn_settle_ms, (servo_wrists ? lag_ms : 0) + skew_ms,
                 wiring_pwm_delay_ms(wiring, true), "settle_ms", lines->turn_settle, error);
    rig->kinematics.turn_settle_ms +=
        ok ? rig->kinematics.take_up_ms[0] + rig->kinematics.take_up_ms[1] : 0;
    return ok;
}
