// What each kind of mechanism does to the cube. It shares no rule with the planner or the
// interlock.
#pragma once

#include "twin/physics/mechanics.h"

#include <math.h>

static const double PLAY = 1e-6;

// A little motion of the joints.
typedef struct {
    Mechanics *mechanics; // as they were
    const double *joint;
    Axis axis;
    double turned[SIZE_LARGEST]; // each layer from the axis's negative end, right-handed
    Error *error;
} Shift;

typedef struct {
    bool (*is_held)(const Kinematics *kinematics, const double *joint);
    // Adds what a wrist that moves does to the layers, or says how it jams.
    bool (*turn)(Shift *shift, Arm arm);
    bool (*slide)(Shift *shift, Arm arm);
} Physics;

extern const Physics PHYSICS_OF_GRIPPERS, PHYSICS_OF_CLAWS, PHYSICS_OF_TURNTABLE, PHYSICS_OF_DIRECT;

static inline bool is_whole(double value)
{
    return fabs(value - round(value)) < PLAY;
}

double shift_of_wrist(const Shift *shift, Arm arm);
double shift_of_slide(const Shift *shift, Arm arm);
// The farthest that a finger is in meanwhile.
double shift_reach(const Shift *shift, Arm arm);
// The arm's wrist takes so many layers with it, counted from its own side.
void shift_carry(Shift *shift, Arm arm, int layers);
bool shift_jam(const Shift *shift, Arm arm, const char *how, Arm other, const char *more);
// Each fails unless the arm may turn: with every finger at rest between two layers; with only its
// opposite to hold the rest.
bool shift_check_depths(const Shift *shift, Arm arm);
bool shift_turn_in_pair(Shift *shift, Arm arm);
// A finger goes in or out only where cube and wrist are square.
bool shift_slide_finger(Shift *shift, Arm arm);
bool physics_pair_holds(const Kinematics *kinematics, const double *joint);
