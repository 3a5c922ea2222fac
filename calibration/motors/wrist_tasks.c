// Measures a wrist by its sensor, or by a person's eye.
#include "calibration/motors/wrist_tasks.h"

#include <math.h>
#include <stdlib.h>

enum { TURNS_SOUGHT = 4 };

// Has a person nudge `target` until the wrist is right there. It always comes from the same side,
// so that the slack is taken up the same way.
static bool nudge_wrist(MotorStep *step, int joint, QuestionKind what, int side, int32_t *target)
{
    const bool is_limited = motor_task_is_limited(step, joint);
    const int turn = step->motors[joint].steps_per_turn;
    const int most = is_limited ? turn / 32 : turn;
    const char *from =
        side > 0 ? ", now that it has come clockwise" : ", now that it has come anticlockwise";
    const Question question = {
        .kind = what, .joint = joint, .detail = what == ASK_SQUARE ? from : NULL};
    for (int nudges = 0; nudges < NUDGES_MAX; nudges++) {
        const int32_t start = *target - side * turn / (is_limited ? 24 : 8);
        Answer answer;
        if (!mover_move(&step->mover, joint, start - step->mover.steps[joint]))
            return false;
        if (!mover_move(&step->mover, joint, *target - start))
            return false;
        if (!motor_task_ask(step, question, &answer))
            return false;
        if (motor_task_is_right(&answer))
            return true;
        *target += motor_task_clamp(answer.value, -most, most);
    }
    return motor_task_give_up(step, joint);
}

// Gives the steps at which a wrist passes its sensor, and those at which it does so a turn later.
static bool mark_turn_by_sensor(MotorStep *step, int joint, int32_t *first, int32_t *second)
{
    Mover *mover = &step->mover;
    const int turn = step->motors[joint].steps_per_turn;
    const int reach = motor_task_clamp(TURNS_SOUGHT * turn, 0, MOTOR_TRAVEL_MAX) + turn / 8;
    if (!mover_find_sensor(mover, joint, reach, first))
        return false;
    if (!mover_move(mover, joint, turn / 16))
        return false;
    return mover_find_sensor(mover, joint, reach, second);
}

// Gives the steps at which a person finds a wrist square, and those at which it is so a turn later.
static bool mark_turn_by_eye(MotorStep *step, int joint, int32_t *first, int32_t *second)
{
    if (!nudge_wrist(step, joint, ASK_SQUARE, 1, first))
        return false;
    *second = *first + step->motors[joint].steps_per_turn;
    return nudge_wrist(step, joint, ASK_FULL_TURN, 1, second);
}

// A motor and its gears have a round number of steps, which a measurement only comes close to.
static int round_steps_per_turn(int measured, int expected)
{
    const int tolerance = 1 + measured / 200;
    const int round_number = measured >= 200 ? 200 * (int)lround(measured / 200.0) : 0;
    if (abs(measured - expected) <= tolerance)
        return expected;
    if (abs(measured - round_number) <= tolerance)
        return round_number;
    return 4 * (int)lround(measured / 4.0);
}

// Sets a wrist's steps per turn. Gives the steps at which it last passed its sensor, or was square.
static bool count_steps(MotorStep *step, int joint, int32_t *mark)
{
    RigMotor *motor = &step->motors[joint];
    int32_t first = step->mover.steps[joint];
    const bool is_marked = mover_has_sensor(&step->mover, joint)
                               ? mark_turn_by_sensor(step, joint, &first, mark)
                               : mark_turn_by_eye(step, joint, &first, mark);
    if (!is_marked)
        return false;
    const int steps = *mark - first;
    motor->steps_per_turn = round_steps_per_turn(steps, motor->steps_per_turn);
    if (motor->steps_per_turn < 16 || motor->steps_per_turn > MOTOR_TRAVEL_MAX)
        return FAIL(step->mover.error, ERROR_FAILED, "%s cannot have %d steps in a turn",
                    joint_name(joint).text, steps);
    return true;
}

static bool calibrate_wrist(MotorStep *step, int joint)
{
    RigMotor *motor = &step->motors[joint];
    const bool has_sensor = mover_has_sensor(&step->mover, joint);
    motor->backlash = motor->overshoot = 0;
    int32_t mark = 0;
    if (!motor_task_set_direction(step, joint))
        return false;
    if (!count_steps(step, joint, &mark))
        return false;
    int32_t clockwise = mark + (has_sensor ? motor->home_offset : 0);
    if (!nudge_wrist(step, joint, ASK_SQUARE, 1, &clockwise))
        return false;
    int32_t anticlockwise = clockwise;
    if (!nudge_wrist(step, joint, ASK_SQUARE, -1, &anticlockwise))
        return false;
    motor->home_offset = has_sensor ? clockwise - mark : motor->home_offset;
    motor->backlash = motor_task_clamp(clockwise - anticlockwise, 0, MOTOR_TRAVEL_MAX);
    if (!motor_task_check_values(step, joint))
        return false;
    if (!mover_move(&step->mover, joint, motor->backlash / 2))
        return false;
    return mover_declare(&step->mover, joint, 0);
}

static bool call_it_zero(MotorStep *step, int joint)
{
    RigMotor *motor = &step->motors[joint];
    if (motor->is_servo)
        motor->home_offset = wiring_to_device(motor, step->mover.steps[joint]);
    return mover_declare(&step->mover, joint, 0);
}

// A wrist with a range cannot turn round, so it is set square at 0 from either side, and at the
// next quarter.
static bool calibrate_limited_wrist(MotorStep *step, int joint)
{
    RigMotor *motor = &step->motors[joint];
    Mover *mover = &step->mover;
    const int way = mover->rig->kinematics.arms[joint_arm(joint)].most_quarters ? 1 : -1;
    motor->backlash = motor->overshoot = 0;
    int32_t forth = 0;
    if (!mover_move(mover, joint, -mover->steps[joint]))
        return false;
    if (!motor_task_set_direction(step, joint))
        return false;
    if (!nudge_wrist(step, joint, ASK_SQUARE, -way, &(int32_t){0}))
        return false;
    if (!call_it_zero(step, joint))
        return false;
    if (!nudge_wrist(step, joint, ASK_SQUARE, way, &forth))
        return false;
    int32_t quarter = forth + way * motor->steps_per_turn / 4;
    if (!nudge_wrist(step, joint, ASK_SQUARE, way, &quarter))
        return false;
    if (!mover_move(mover, joint, -quarter))
        return false;
    motor->backlash = motor_task_clamp(way * forth, 0, MOTOR_TRAVEL_MAX);
    motor->steps_per_turn = 4 * abs(quarter - forth);
    if (!mover_move(mover, joint, way * motor->backlash / 2))
        return false;
    if (!call_it_zero(step, joint))
        return false;
    return motor_task_check_values(step, joint);
}

bool wrist_task_measure(MotorStep *step, int joint)
{
    if (motor_task_is_limited(step, joint))
        return calibrate_limited_wrist(step, joint);
    const int steps_per_turn = step->motors[joint].steps_per_turn;
    if (calibrate_wrist(step, joint))
        return true;
    step->motors[joint].steps_per_turn = steps_per_turn;
    return false;
}

// Each try turns the layer a little way off, and brings it back as a plan would end a turn. The
// tries count as one turn, since the cube cannot be squared until the layer ends nearly square.
bool wrist_task_set_overshoot(MotorStep *step, int joint)
{
    RigMotor *motor = &step->motors[joint];
    Mover *mover = &step->mover;
    const RigArm *arm = &mover->rig->kinematics.arms[joint_arm(joint)];
    const int way = arm->is_limited && !arm->least_quarters ? -1 : 1;
    const int quarter = motor->steps_per_turn / 4;
    const int most = quarter / 4 - motor->backlash / 2;
    const int32_t square = mover->steps[joint];
    for (int nudges = 0; nudges < NUDGES_MAX; nudges++) {
        // Going back forgets the nudges. The arms cannot leave a layer that is not square.
        const Question question = {
            .kind = ASK_LAYER, .joint = joint, .can_go_back = motor->overshoot > 0};
        Answer answer;
        if (!mover_turn_to(mover, joint, square - way * quarter / 3))
            return false;
        if (!mover_turn_to(mover, joint, square))
            return false;
        if (!motor_task_ask(step, question, &answer) && !step->goes_back)
            return false;
        if (motor_task_is_right(&answer))
            return motor_task_check_values(step, joint);
        const int by = way * motor_task_clamp(answer.value, -quarter, quarter);
        motor->overshoot = step->goes_back ? 0 : motor_task_clamp(motor->overshoot + by, 0, most);
        step->goes_back = false;
    }
    return motor_task_give_up(step, joint);
}
