// The trial of one group of joint motions on the twin's mechanics.
#pragma once

#include "twin/physics/mechanics.h"

typedef struct {
    int at[JOINT_COUNT];
    int slip_hundredths;
} TwinPose;

typedef struct {
    TwinPose pose;
    int ms; // with its settling
    uint8_t source[STICKERS_MAX]; // where the sticker that ends in each place came from
} GroupTrialResult;

// Moves the joints from a pose to the positions `to`, and fills in the result. All start together,
// but for slides that must wait so as not to drop the cube. Returns false if nothing moves, or if
// the twin drops or jams the cube however long they wait.
bool group_trial_run(const Rig *rig, const TwinPose *from, const int to[JOINT_COUNT],
                     GroupTrialResult *result);
