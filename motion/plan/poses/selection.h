// The choice of the poses that a rig's plans may pass through. Most rigs get every useful pose. Six
// wrists with ranges can have millions, so a rig with too many gets only its simplest.
#pragma once

#include "motion/mechanisms/mechanism.h"

// The planner's work grows with the cube of the number of poses.
enum {
    EXACT_POSES_MAX = 100, // its searches are narrowed for a rig with more
    QUICK_POSES_MAX = 256, // it takes more only if it needs them to make every move
    // The size of its arrays, which refuses no rig: the simplest poses of six claws with the widest
    // ranges are fewer than 450.
    POSES_MAX = 640,
};

// A wrist that turns without limit is always at 0 in these poses, or at 0 or 1 if it matters
// whether its fork is upright or sideways.
typedef struct {
    int count;
    Pose at[POSES_MAX]; // sorted, for selection_find
    bool is_partial; // some useful poses are left out
    // The rig squares its cube, but the poses do not count the turns: `unsquared` is 0 in all.
    bool omits_squaring;
} PoseSelection;

// Chooses the rig's simplest poses, and as many more as keep the count within `most`, which is at
// most POSES_MAX. Fails if the rig cannot start. There is nothing to free.
bool selection_make(PoseSelection *selection, const Kinematics *kinematics, int most, Error *error);
// Returns the index of this pose in the selection, or -1 if it is not there.
int selection_find(const PoseSelection *selection, const Kinematics *kinematics, const Pose *pose);
// Returns whether it matters if this arm's wrist is at an even or an odd number of quarters.
bool selection_parity_matters(const RigArm *arm);
// Returns the quarters, with a sign, that bring a wrist from this pose to its neutral position.
// That is where it is in the simplest poses.
int selection_quarters_to_neutral(const Kinematics *kinematics, const Pose *pose, Arm arm);
