// What the tasks of the motor step share. A task measures one thing, mostly one motor, with a
// person's help. It can be run again from wherever it was left.
#pragma once

#include "calibration/calibrator.h"
#include "controller/robot/homing/mover.h"

enum { NUDGES_MAX = 200 };

typedef struct {
    const Calibrator *calibrator;
    RigMotor *motors;
    Mover mover;
    int index, count; // of the running task, from 1, and of all tasks
    int answered; // how many questions of that task have been settled
    bool can_leave; // the task may be left for the one before it
    bool goes_back; // a function has failed only because the person wants to go back
} MotorStep;

// Asks a question of the running task, and offers to go back. Fails if the person wants that, and
// then sets `goes_back`.
bool motor_task_ask(MotorStep *step, Question question, Answer *answer);
// Returns whether an answer to a nudge says that the joint is right.
bool motor_task_is_right(const Answer *answer);
// Fails for a joint that has been nudged NUDGES_MAX times.
bool motor_task_give_up(MotorStep *step, int joint);
// Fails unless the values of the joint's motor fit together.
bool motor_task_check_values(MotorStep *step, int joint);
// Moves a joint a little and back, asks which way it went, and reverses its motor if need be.
bool motor_task_set_direction(MotorStep *step, int joint);

// Returns the value, brought within the limits.
static inline int motor_task_clamp(int value, int least, int most)
{
    if (value < least)
        return least;
    return value > most ? most : value;
}

// Returns whether the joint is a wrist that cannot turn round.
static inline bool motor_task_is_limited(const MotorStep *step, int joint)
{
    return !joint_is_slide(joint) && step->mover.rig->kinematics.arms[joint_arm(joint)].is_limited;
}
