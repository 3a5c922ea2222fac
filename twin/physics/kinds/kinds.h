// What the twin's physics needs to know about each kind of mechanism. Each kind has a file here.
#pragma once

#include "common/rig/kinds/table.h"
#include "twin/physics/physics_step.h"

typedef struct {
    // Returns whether the cube is held, with the joints at these positions.
    bool (*is_held)(const Kinematics *kinematics, const double *joint);
    // Adds to the step what an arm's turning wrist does to the layers. Returns false if it jams.
    bool (*turn)(PhysicsStep *step, Arm arm);
    // Adds to the step what an arm's moving slide does to the layers. Returns false if it jams.
    // NULL for a mechanism that has no slides.
    bool (*slide)(PhysicsStep *step, Arm arm);
    // Returns false if the step jams in a way that a dead band hides. NULL if none can.
    bool (*check)(PhysicsStep *step);
    // Returns how many layers, counted from an arm's own side, its wrist would now take along.
    int (*layers_carried)(const Mechanics *mechanics, Arm arm);
} MechanismPhysics;

#define PHYSICS_DECLARE(word, NAME) extern const MechanismPhysics PHYSICS_OF_##NAME;
// Declares the physics of each kind.
MECHANISM_TABLE(PHYSICS_DECLARE)
