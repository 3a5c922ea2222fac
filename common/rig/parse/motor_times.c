// The planner's times, from the speeds and accelerations that the drivers use.
#include "common/base/ramp.h"
#include "common/rig/parse/sections.h"

#include <math.h>
#include <stdlib.h>

static void raise_to(int *ms, double seconds)
{
    const int needed = (int)fmin(1e8, ceil(1000 * seconds - 1e-9));
    *ms = needed > *ms ? needed : *ms; // UNSET is below any time
}

static void raise_slide(Rig *rig, const RigMotor *motor)
{
    for (int from = 0; from < DEPTH_COUNT; from++)
        for (int to = 0; to < DEPTH_COUNT; to++)
            raise_to(&rig->slide_ms[from][to],
                     ramp_least_seconds(abs(motor->depth[to] - motor->depth[from]), motor->speed,
                                        motor->acceleration));
}

// The planner counts on a long slide passing depth 1 no later than a slide to there would.
static void raise_first_layer(Rig *rig, const RigMotor *motor)
{
    const int first = abs(motor->depth[1] - motor->depth[0]);
    for (int depth = 2; depth < DEPTH_COUNT; depth++) {
        const int steps = abs(motor->depth[depth] - motor->depth[0]);
        raise_to(&rig->slide_ms[0][1],
                 ramp_time_at(steps, rig->slide_ms[0][depth] / 1000.0, motor->acceleration, first));
        raise_to(&rig->slide_ms[1][0],
                 ramp_time_at(steps, rig->slide_ms[depth][0] / 1000.0, motor->acceleration, first));
    }
}

bool motor_times_raise(Rig *rig, Error *error)
{
    const RigMotor *motors = rig->wiring.motors;
    for (Arm arm = ARM_R; arm < ARM_COUNT; arm++) {
        const RigMotor *wrist = &motors[joint_of_wrist(arm)];
        raise_slide(rig, &motors[joint_of_slide(arm)]);
        const int back = wrist->overshoot ? wrist->backlash / 2 : 0;
        raise_to(&rig->take_up_ms[0], ramp_least_seconds(wiring_steps_beyond(wrist) + back,
                                                         wrist->speed, wrist->acceleration));
        raise_to(&rig->take_up_ms[1], ramp_least_seconds(back, wrist->speed, wrist->acceleration));
        for (int layers = 1; layers <= rig->size; layers++)
            for (int quarters = 1; quarters <= 2; quarters++)
                raise_to(&rig->turn_ms[layers][quarters],
                         ramp_least_seconds(quarters * wrist->steps_per_turn / 4.0 +
                                                wiring_steps_beyond(wrist),
                                            wrist->speed, wrist->acceleration));
    }
    for (Arm arm = ARM_R; arm < ARM_COUNT; arm++)
        raise_first_layer(rig, &motors[joint_of_slide(arm)]);
    for (int joint = 0; joint < JOINT_COUNT; joint++) {
        const RigMotor *motor = &motors[joint];
        const double steps = joint_is_slide(joint)
                                 ? abs(motor->depth[DEPTH_COUNT - 1] - motor->depth[0])
                                 : motor->steps_per_turn / 2.0;
        if (1000 * ramp_least_seconds(steps, motor->speed, motor->acceleration) > TIME_MS_MAX)
            return FAIL(error, ERROR_INPUT,
                        "line %d: [%s] is so slow that a move would take over %d ms", motor->line,
                        joint_name(joint).text, TIME_MS_MAX);
    }
    return true;
}

static bool at_least(int *ms, int needed, const char *key, int line, Error *error)
{
    *ms = *ms == UNSET ? needed : *ms;
    return *ms >= needed ||
           FAIL(error, ERROR_INPUT,
                "line %d: %s is %d, but these motors need %d or more; leave it out to get that",
                line, key, *ms, needed);
}

bool motor_margins_complete(Rig *rig, const MarginLines *lines, Error *error)
{
    const Wiring *wiring = &rig->wiring;
    bool servos = false;
    bool spread = false;
    int step_ms = 0; // a slide's last step may take this long to come
    for (int joint = 0; joint < JOINT_COUNT && wiring->device_count; joint++) {
        const RigMotor *motor = &wiring->motors[joint];
        servos |= motor->is_servo;
        spread |= motor->device != wiring->motors[0].device;
        if (joint_is_slide(joint) && 2 + 1000 / motor->speed > step_ms)
            step_ms = 2 + 1000 / motor->speed;
    }
    const int lag_ms = step_ms + (servos ? SERVO_PERIOD_MS + 3 : 0);
    const int skew_ms = spread ? DEVICE_SKEW_MS : 0;
    const bool ok =
        at_least(&rig->handover_margin_ms, lag_ms + skew_ms + (spread ? STOP_RELAY_MS : 0),
                 "handover_margin_ms", lines->handover, error) &&
        at_least(&rig->slide_settle_ms, lag_ms + skew_ms, "settle_ms", lines->slide_settle,
                 error) &&
        at_least(&rig->turn_settle_ms, skew_ms, "settle_ms", lines->turn_settle, error);
    rig->turn_settle_ms += ok ? rig->take_up_ms[0] + rig->take_up_ms[1] : 0;
    return ok;
}
