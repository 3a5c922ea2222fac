// The twin's keeper: a simulated builder, who answers calibration's questions by eye.
#pragma once

#include "calibration/calibration.h"
#include "common/base/maths/random.h"
#include "twin/twin.h"

// Starts zeroed but for the first two.
typedef struct {
    Twin *twin;
    const Rig *rig;
    Random random;
    double before[JOINT_COUNT]; // where each joint was at the last look
    double square; // where the wrist in hand was last square
    double missed; // by how much it was off at the last nudge
    int overshoots; // since it was last right, which make the keeper more careful
} Keeper;

// Notes where the joints are, as a person would who is told to watch.
void keeper_look(Keeper *keeper);
// Does what the question asks for, and gives the answer.
int keeper_answer(Keeper *keeper, const Question *question);
