// The commands of a robot that keeps its own sketch: what each does to the cube, and how long it
// takes. A command is known by its number, which counts from 1. protocol.h has their texts.
#pragma once

#include "common/puzzle/moves.h"
#include "common/rig/joints.h"

enum {
    SKETCH_COMMANDS_MAX = 192,
    SKETCH_POSES_MAX = 24,
    SKETCH_MESSAGE_MOVES_MAX = 250,
    SKETCH_NAME_MAX = 20,
};

typedef struct {
    char name[SKETCH_NAME_MAX]; // in plans and records: a move's notation, or the command's key
    Turn turn; // by the robot's fixed sides; of 0 quarters if the cube stays as it is
    int ms;
} SketchCommand;

// Commands that are sent one after another. There are none if the rig file names none.
typedef struct {
    int first, count;
} SketchRoutine;

typedef enum {
    ROUTINE_SETUP,
    ROUTINE_HOME,
    ROUTINE_HOME_EMPTY,
    ROUTINE_GRIP,
    ROUTINE_RELEASE,
    ROUTINE_BEFORE_SCAN,
    ROUTINE_AFTER_SCAN,
    ROUTINE_COUNT
} RoutineKind;

// One way of holding the cube for the cameras.
typedef struct {
    SketchRoutine routine; // leads to it from the pose before
    bool takes_picture;
    bool hides[STICKERS_MAX]; // numbered as in the rig's frame
} SketchPose;

typedef struct {
    int move_count; // the listed moves are the first commands; 0 on a rig without a sketch
    int count;
    SketchCommand at[SKETCH_COMMANDS_MAX + 1];
    SketchRoutine routines[ROUTINE_COUNT];
    int pose_count;
    SketchPose poses[SKETCH_POSES_MAX];
    int message_moves; // the most moves that go in one message
    bool resets_on_open; // and so forgets where its motors are
} SketchCommands;

// Loops over the numbers of the listed moves.
#define EACH_LISTED_MOVE(move, sketch) for (int(move) = 1; (move) <= (sketch)->move_count; (move)++)

// Returns whether the command is one of the listed moves.
static inline bool sketch_is_move(const SketchCommands *sketch, int command)
{
    return command >= 1 && command <= sketch->move_count;
}

// Returns the number of the command with this name, or 0.
int sketch_command_named(const SketchCommands *sketch, const char *name);
// Returns the joint that stands for the command in plans: the wrist at the side that it turns. One
// that turns nothing has the first move's.
int sketch_command_joint(const SketchCommands *sketch, int command);
// Returns by how many quarters the command turns that joint, from -1 to 2.
int sketch_command_quarters(const SketchCommands *sketch, int command);
