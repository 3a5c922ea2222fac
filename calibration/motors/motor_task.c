// The questions of a task, and the test of a motor's direction.
#include "calibration/motors/motor_task.h"

bool motor_task_ask(MotorStep *step, Question question, Answer *answer)
{
    question.index = step->index;
    question.count = step->count;
    question.can_repeat = question.joint >= 0;
    question.can_go_back |= step->can_leave || step->answered > 0;
    if (!calibrator_ask_fully(step->calibrator, &question, answer, step->mover.error))
        return false;
    step->goes_back = answer->wish == WISH_BACK;
    return !step->goes_back;
}

bool motor_task_is_right(const Answer *answer)
{
    return answer->wish == WISH_NONE && answer->value == 0;
}

bool motor_task_give_up(MotorStep *step, int joint)
{
    return FAIL(step->mover.error, ERROR_FAILED,
                "%s is not right after %d nudges; check that it is not loose",
                joint_name(joint).text, NUDGES_MAX);
}

bool motor_task_check_values(MotorStep *step, int joint)
{
    const RigArm *arm = &step->mover.rig->kinematics.arms[joint_arm(joint)];
    if (!wiring_check_motor(&step->motors[joint], arm, step->mover.error))
        return FAIL_IN(step->mover.error, "%s", joint_name(joint).text);
    return true;
}

// The joint ends where it began, also if the person goes back.
static bool show_direction(MotorStep *step, int joint, Answer *answer)
{
    const RigMotor *motor = &step->motors[joint];
    const int by = (joint_is_slide(joint) ? motor->depth[DEPTH_COUNT - 1] - motor->depth[0]
                                          : motor->steps_per_turn) /
                   (motor_task_is_limited(step, joint) ? 24 : 8);
    calibrator_tell(step->calibrator, "Moving %s a little", joint_name(joint).text);
    if (!step->mover.driver->pause(step->mover.driver, 1000, step->mover.error))
        return false;
    if (!mover_move(&step->mover, joint, by))
        return false;
    const bool is_answered =
        motor_task_ask(step, (Question){.kind = ASK_FORWARD, .joint = joint}, answer);
    if (!is_answered && !step->goes_back)
        return false;
    if (mover_move(&step->mover, joint, -by))
        return is_answered;
    step->goes_back = false;
    return false;
}

bool motor_task_set_direction(MotorStep *step, int joint)
{
    RigMotor *motor = &step->motors[joint];
    Answer answer;
    do {
        if (!show_direction(step, joint, &answer))
            return false;
    } while (answer.wish == WISH_REPEAT);
    step->answered++;
    if (answer.value)
        return true;
    motor->pins[PIN_DIR].inverted = !motor->pins[PIN_DIR].inverted;
    if (!motion_reopen_motors(step->calibrator->motion, step->mover.error))
        return false;
    return mover_declare(&step->mover, joint, step->mover.steps[joint]);
}
