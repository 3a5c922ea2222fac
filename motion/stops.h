// A joint's stops, in motor steps. A wrist has a stop at every quarter turn, and a slide has one at
// each depth. A stop's position is its number, as in a Pose. The rig must have the joint.
#pragma once

#include "common/rig/rig.h"
#include "motion/action.h"

// Returns the steps of the stop at this position, which the joint must have.
int32_t stops_steps(const Rig *rig, int joint, int position);
// Fills `steps` with where the pose has every joint. A joint that the rig lacks gets 0.
void stops_of_pose(const Rig *rig, const Pose *pose, int32_t steps[JOINT_COUNT]);
// Returns the position of the stop that is nearest to these steps.
int stops_nearest(const Rig *rig, int joint, int32_t steps);
// Returns how many steps it is to the nearest stop.
int32_t stops_distance(const Rig *rig, int joint, int32_t steps);

// Returns how far a wiggle turns the wrist's motor, with its backlash.
int32_t stops_wiggle_steps(const Rig *rig, int joint);
// Returns the joint's play. From so many steps away it may go straight to a stop, wherever the
// other joints are. A stop command can leave several joints within their play at once.
int32_t stops_play_steps(const Rig *rig, int joint);
