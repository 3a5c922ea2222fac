// Tests of one motor, before the robot is homed or even finished.
//
// A test is one small, slow move on the timeline. No other motor moves, and no other servo gets a
// pulse. Stop and the emergency stop end it. The interlock cannot know where the arms are, so a
// test is refused while it could drop or jam a cube. The robot then needs homing.
#pragma once

#include "controller/robot/robot.h"

typedef struct {
    int joint;
    int amount; // a stepper's steps, clockwise or inwards; or a servo's new pulse, in microseconds
    bool is_empty; // a person says that there is no cube in the robot
} MotorTest;

// The least and the greatest amount that a test of a motor may have, and one that is safe to try.
typedef struct {
    int least, most, usual;
} MotorTestRange;

// Returns the amounts that a test of this joint may have.
MotorTestRange motor_test_range(const Rig *rig, int joint);
// Moves the motor, and waits until it is at rest. Fails if the test is refused or stopped.
bool motor_test_run(Robot *robot, MotorTest test, Error *error);
