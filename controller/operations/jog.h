// Jogging: the motions that a person asks for one at a time. Each function that takes a Robot is a
// whole operation, which needs a homed robot and latches how it is left.
#pragma once

#include "controller/robot/motion.h"

typedef struct {
    int joint;
    int32_t steps;
    bool is_absolute; // the steps are a position, not a distance
    int speed_percent;
    bool forced; // past the interlock
    bool held; // again and again, for as long as robot_hold keeps being called
} Jog;

typedef struct {
    const Turn *turns;
    int count;
    int speed_percent;
    // If it is set, each group is announced through it and waits for an answer.
    void (*before_step)(void *context, const Group *group, size_t index, size_t count);
    void *context;
} JogMoves;

// Moves one joint. Fails if the interlock refuses that.
bool jog_joint(Robot *robot, Jog jog, Error *error);
// Squares the wrists and closes the arms on the cube.
bool jog_grip(Robot *robot, Error *error);
// Opens the arms. The cube falls unless someone holds it.
bool jog_release(Robot *robot, Error *error);
// Guides a swap of cubes: asks before it lets go of the old one, and before it grips the new one.
bool jog_load(Robot *robot, Error *error);
// Makes the moves. The cube ends up lying exactly as they say, with the arms in the starting pose.
bool jog_moves(Robot *robot, JogMoves moves, Error *error);

// The first half of jog_load, as one part of a longer procedure: asks, and then opens the arms.
// It does nothing if they are open.
bool jog_unload_in_motion(RobotMotion *motion, Error *error);
// The second half of jog_load: asks for a cube, and then grips it.
bool jog_take_cube_in_motion(RobotMotion *motion, Error *error);
// Makes moves as jog_moves does, as one part of a longer procedure.
bool jog_moves_in_motion(RobotMotion *motion, const JogMoves *moves, Error *error);
