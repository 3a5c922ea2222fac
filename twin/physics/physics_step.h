// One step of the twin's physics, a small motion of the joints, and the rules about fingers that
// several kinds of mechanism share.
#pragma once

#include "twin/physics/mechanics_state.h"

typedef struct {
    Mechanics *mechanics; // with the joints where they were before the step
    const double *actual; // where they are after it
    const double *joint; // the same without the dead bands; the rules judge these
    // What the step does to the cube: how far it turns each layer about the axis, in right-handed
    // quarter turns. The layers count from the axis's negative end.
    Axis axis;
    double layer_quarters[SIZE_LARGEST];
    // As in Mechanics, after the step:
    bool has_flipped;
    unsigned clockwise_arms;
    Error *error; // takes the reason for a jam
} PhysicsStep;

// Returns how far an arm's wrist turns in the step, in quarter turns.
static inline double physics_wrist_change(const PhysicsStep *step, Arm arm)
{
    return step->joint[joint_of_wrist(arm)] - step->mechanics->effective[joint_of_wrist(arm)];
}

// Returns how far an arm's slide goes in during the step, in layers.
static inline double physics_slide_change(const PhysicsStep *step, Arm arm)
{
    return step->joint[joint_of_slide(arm)] - step->mechanics->effective[joint_of_slide(arm)];
}

// Returns whether an arm's wrist turns at all in the step.
static inline bool physics_wrist_moves(const PhysicsStep *step, Arm arm)
{
    return fabs(physics_wrist_change(step, arm)) > 0;
}

// Returns whether an arm's slide moves at all in the step.
static inline bool physics_slide_moves(const PhysicsStep *step, Arm arm)
{
    return fabs(physics_slide_change(step, arm)) > 0;
}

// Returns how many layers an arm's fingers reach, to the nearest whole one.
static inline int physics_layers_reached(const Mechanics *mechanics, Arm arm)
{
    return (int)lround(mechanics->effective[joint_of_slide(arm)]);
}

// Returns the greatest depth that an arm has at any time in the step, in layers.
double physics_depth(const PhysicsStep *step, Arm arm);
// Returns physics_depth, rounded to whole layers.
int physics_layers_gripped(const PhysicsStep *step, Arm arm);
// Returns whether an arm's fingers are on the cube at any time in the step.
bool physics_is_engaged(const PhysicsStep *step, Arm arm);
// Makes so many layers, counted from an arm's own side, turn with its wrist.
void physics_carry_layers(PhysicsStep *step, Arm arm, int layers);

// Records the error "jammed: arm ARM WHAT", and returns false.
bool physics_jam(const PhysicsStep *step, Arm arm, const char *what);
// Records the error "jammed: arm ARM WHAT arm OTHER", and returns false.
bool physics_jam_with(const PhysicsStep *step, Arm arm, const char *what, Arm other);

// Returns true if every slide rests at a whole depth, as it must for a turn. Otherwise records that
// the turning arm jammed, and returns false.
bool physics_check_whole_depths(const PhysicsStep *step, Arm turning_arm);
// The rule for an arm's fingers going in or out: returns true if the cube and its wrist are square.
// Otherwise records a jam, and returns false.
bool physics_slide_fingers(PhysicsStep *step, Arm arm);
// Returns whether two opposite arms are both deep enough to hold the cube, with the joints at these
// positions.
bool physics_is_held_by_pair(const Kinematics *kinematics, const double *joint);
