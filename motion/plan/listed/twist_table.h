// The quickest way to make each twist with a sketch's listed moves, from any orientation of the
// cube to any other. A way may rotate the cube before, between and after its turns.
#pragma once

#include "common/rig/sketch/repertoire.h"
#include "motion/action.h"

enum {
    TWIST_CODES = 1 << 2 * (SIZE_LARGEST - 1), // a twist's code has two bits for each cut
    // The listed moves, the nine rotations, and three turns of a face that has no motor.
    LISTED_STEPS_MAX = SKETCH_COMMANDS_MAX + 12,
};

// One step of a way: a listed move, a rotation made of several, or a detour.
typedef struct {
    Turn turn; // by the robot's sides
    int ms;
    int command; // 0 unless it is one listed move
} ListedStep;

// How a way came to a twist's code and an orientation.
typedef struct {
    uint8_t step, code, orientation;
} ListedTrail;

// The ways are found for twists about the cube's x axis. Those about y and z follow by renaming the
// axes.
typedef struct {
    const Kinematics *kinematics;
    Repertoire repertoire;
    int step_count;
    ListedStep steps[LISTED_STEPS_MAX];
    Symmetry renamed[AXIS_COUNT][ROTATION_COUNT]; // the orientation, if that axis were called x
    // By the axis, the code, and the orientations before and after. AXIAL_NONE if there is no way.
    int ms[AXIS_COUNT][TWIST_CODES][ROTATION_COUNT][ROTATION_COUNT];
    ListedTrail trails[TWIST_CODES][ROTATION_COUNT][ROTATION_COUNT]; // as ms[AXIS_X]
} TwistTable;

// Returns the table for a rig that has a sketch, which the caller frees, or NULL if memory is
// short. The kinematics must outlive it.
TwistTable *twist_table_new(const Kinematics *kinematics, Error *error);
// Returns the twist's code.
int twist_table_code(Twist twist);
// Appends the quickest way to a plan, and moves the state to its end, which is in orientation `to`.
// There must be such a way. Fails only if memory is short.
bool twist_table_write(const TwistTable *table, Twist twist, Symmetry to, RigState *state,
                       Plan *plan, Error *error);
