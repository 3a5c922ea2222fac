// Makes ideal motors from the keys of [slide] and [turn].
#include "common/rig/parse/wiring/ideal_motors.h"

#include "common/base/maths/ramp.h"

#include <math.h>
#include <stdlib.h>

enum { USUAL_QUARTER_STEPS = 800, USUAL_LAYER_STEPS = 400, NO_TOP_SPEED = 1000000000 };

static bool gives_stops(const IdealMotorsDraft *keys)
{
    for (int depth = 1; depth < DEPTH_COUNT; depth++)
        if (keys->stops[depth])
            return true;
    return false;
}

static bool complete_slide(RigMotor *motor, const IdealMotorsDraft *keys, Error *error)
{
    motor->acceleration = keys->slide_acceleration;
    for (int depth = 1; depth < DEPTH_COUNT; depth++) {
        if (depth > motor->layers) {
            motor->depth[depth] = motor->depth[depth - 1];
            continue;
        }
        const bool is_usual = !gives_stops(keys) && !keys->slide_acceleration;
        motor->depth[depth] = is_usual ? depth * USUAL_LAYER_STEPS : keys->stops[depth];
        if (!motor->depth[depth])
            return FAIL(error, ERROR_INPUT, "[slide] needs depth_%d_steps too", depth);
        if (motor->depth[depth] <= motor->depth[depth - 1])
            return FAIL(error, ERROR_INPUT,
                        "[slide] depth_%d_steps must be more than depth_%d_steps", depth,
                        depth - 1);
    }
    return true;
}

static bool complete_wrist(RigMotor *motor, const IdealMotorsDraft *keys, Error *error)
{
    if (keys->turn_acceleration && !keys->quarter_steps)
        return FAIL(error, ERROR_INPUT, "[turn] needs quarter_steps too");
    motor->acceleration = keys->turn_acceleration;
    motor->steps_per_turn = 4 * (keys->quarter_steps ? keys->quarter_steps : USUAL_QUARTER_STEPS);
    return true;
}

bool ideal_motors_complete(RigDraft *draft, Error *error)
{
    Kinematics *kinematics = &draft->rig.kinematics;
    const IdealMotorsDraft *keys = &draft->ideal_motors;
    if (kinematics->has_motors && keys->line)
        return FAIL(error, ERROR_INPUT,
                    "line %d: that key is for a rig without motors; remove it, since the motors' "
                    "own sections give their steps and their acceleration",
                    keys->line);
    if (kinematics->has_motors)
        return true;
    kinematics->describes_moves = gives_stops(keys);
    EACH_JOINT (joint, kinematics) {
        RigMotor *motor = &draft->rig.wiring.motors[joint];
        const bool is_slide = joint_is_slide(joint);
        *motor = (RigMotor){.is_shared = kinematics->flipper_on_cover && is_slide,
                            .layers = is_slide ? kinematics->arms[joint_arm(joint)].layers : 0,
                            .speed = NO_TOP_SPEED};
        if (!(is_slide ? complete_slide : complete_wrist)(motor, keys, error))
            return false;
    }
    return true;
}

// Raises the motor's speed to the one at which it cruises to make so many steps in that time.
static void raise_speed(RigMotor *motor, int steps, int ms)
{
    const double seconds = ms / 1000.0;
    const double speed = steps / (seconds - ramp_seconds(steps, seconds, motor->acceleration));
    motor->speed = (int)fmax(motor->speed, ceil(speed - 1e-9));
}

// Without ramps, the speed is that of the shortest move. With them, it is the greatest in any plan.
static void set_speed(const Kinematics *kinematics, int joint, RigMotor *motor)
{
    const Arm arm = joint_arm(joint);
    const int quarter = motor->steps_per_turn / 4;
    motor->speed = 0;
    if (joint_is_slide(joint))
        raise_speed(motor, motor->depth[1], kinematics_slide_ms(kinematics, arm, 0, 1));
    else
        raise_speed(motor, quarter, kinematics->turn_ms[1][1]);
    if (!motor->acceleration)
        return;
    for (int from = 0; from <= motor->layers; from++)
        for (int to = 0; to <= motor->layers; to++)
            if (from != to)
                raise_speed(motor, abs(motor->depth[to] - motor->depth[from]),
                            kinematics_slide_ms(kinematics, arm, from, to));
    for (int layers = 1; layers <= kinematics->size && !joint_is_slide(joint); layers++)
        for (int quarters = 1; quarters <= 2; quarters++)
            raise_speed(motor, quarters * quarter, kinematics->turn_ms[layers][quarters]);
}

void ideal_motors_set_speeds(Rig *rig)
{
    if (rig->kinematics.has_motors)
        return;
    EACH_JOINT (joint, &rig->kinematics) {
        RigMotor *motor = &rig->wiring.motors[joint];
        set_speed(&rig->kinematics, joint, motor);
        motor->homing_speed = (motor->speed + 3) / 4;
    }
}
