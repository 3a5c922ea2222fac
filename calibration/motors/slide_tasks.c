// Measures a slide by a person's eye.
#include "calibration/motors/slide_tasks.h"

#include "common/rig/devices/shared_servo.h"

#include <stdlib.h>

// A shared servo's rest is the border between its two joints. The one on whose side the target is
// goes there, and then the border follows.
static bool move_rest(MotorStep *step, int joint, int32_t target)
{
    Mover *mover = &step->mover;
    const int partner = shared_servo_partner(&mover->rig->wiring, joint);
    const int owner = shared_servo_is_past_rest(&step->motors[joint], target) ? partner : joint;
    if (wiring_depth_at(&step->motors[owner], target) >= 1)
        return FAIL(mover->error, ERROR_FAILED,
                    "depth 0 has reached depth 1 of %s; correct the pulses in the rig file",
                    joint_name(owner).text);
    if (!mover_move(mover, owner, target - mover->steps[owner]))
        return false;
    step->motors[joint].depth[0] = step->motors[partner].depth[0] = mover->steps[partner] = target;
    return mover_declare(mover, joint, target);
}

static bool move_slide(MotorStep *step, int joint, int depth, int32_t target)
{
    if (step->motors[joint].is_shared && depth == 0)
        return move_rest(step, joint, target);
    return mover_move(&step->mover, joint, target - step->mover.steps[joint]);
}

// Takes the slide a little way towards a neighbouring stop, so that it can be seen to return.
static bool step_aside(MotorStep *step, int joint, int depth, const int32_t stops[DEPTH_COUNT])
{
    return mover_move(&step->mover, joint, (stops[depth ? depth - 1 : 1] - stops[depth]) / 3);
}

static bool nudge_slide(MotorStep *step, int joint, int depth, int32_t stops[DEPTH_COUNT])
{
    const RigMotor *motor = &step->motors[joint];
    const int layer = motor->depth[1] - motor->depth[0];
    const Question question = {
        .kind = ASK_DEPTH, .joint = joint, .depth = depth, .can_go_back = depth > 0};
    for (int nudges = 0; nudges < NUDGES_MAX; nudges++) {
        Answer answer;
        if (motor->is_servo)
            stops[depth] =
                motor_task_clamp(stops[depth], SERVO_PULSE_US_LEAST, SERVO_PULSE_US_MOST);
        if (!move_slide(step, joint, depth, stops[depth]))
            return false;
        if (!motor_task_ask(step, question, &answer))
            return false;
        if (motor_task_is_right(&answer))
            return true;
        if (answer.wish == WISH_REPEAT && !step_aside(step, joint, depth, stops))
            return false;
        stops[depth] +=
            motor_task_clamp(answer.value, -abs(layer), abs(layer)) * (layer > 0 ? 1 : -1);
    }
    return motor_task_give_up(step, joint);
}

// Going back returns to the depth before. From depth 0 it leaves the task, with the slide at rest.
static bool find_stops(MotorStep *step, int joint, int32_t stops[DEPTH_COUNT])
{
    const RigMotor *motor = &step->motors[joint];
    for (int depth = 0; depth >= 0;) {
        if (depth > motor->layers)
            return true;
        step->goes_back = false;
        if (!nudge_slide(step, joint, depth, stops) && !step->goes_back)
            return false;
        depth += step->goes_back ? -1 : 1;
    }
    step->goes_back = mover_move(&step->mover, joint, motor->depth[0] - step->mover.steps[joint]);
    return false;
}

bool slide_task_measure(MotorStep *step, int joint)
{
    RigMotor *motor = &step->motors[joint];
    int32_t stops[DEPTH_COUNT];
    for (int depth = 0; depth < DEPTH_COUNT; depth++)
        stops[depth] = motor->depth[depth];
    if (!find_stops(step, joint, stops))
        return false;
    for (int depth = motor->layers + 1; depth < DEPTH_COUNT; depth++)
        stops[depth] = stops[motor->layers];
    if (!mover_move(&step->mover, joint, stops[0] - step->mover.steps[joint]))
        return false;
    // A stepper counts from depth 0, wherever that is.
    const int32_t shift = motor->is_servo ? 0 : stops[0] - motor->depth[0];
    motor->home_offset += mover_has_sensor(&step->mover, joint) ? shift : 0;
    for (int depth = 0; depth < DEPTH_COUNT; depth++)
        motor->depth[depth] = stops[depth] - shift;
    if (!motor_task_check_values(step, joint))
        return false;
    return mover_declare(&step->mover, joint, motor->depth[0]);
}

bool slide_task_find_home(MotorStep *step, int joint)
{
    if (!motor_task_set_direction(step, joint))
        return false;
    if (!mover_has_sensor(&step->mover, joint))
        return true;
    return mover_home(&step->mover, joint, &(int32_t){0});
}
