// One group, tried on the twin.
#pragma once

#include "twin/physics/mechanics.h"

typedef struct {
    int at[JOINT_COUNT];
    int slip_hundredths;
} TwinPose;

typedef struct {
    TwinPose pose;
    int ms; // with its settling
    uint8_t source[STICKERS_MAX]; // of each sticker afterwards
} TrialResult;

// All joints start together, but for slides that must wait so as not to drop the cube. False if the
// twin drops or jams it however long they wait.
bool trial_run(const Rig *rig, const TwinPose *from, const int to[JOINT_COUNT],
               TrialResult *result);
