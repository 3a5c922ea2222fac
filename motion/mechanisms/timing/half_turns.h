// The choice of each half turn's direction, on a rig that cuts corners further forwards than in
// reverse. Either direction does the same to the cube.
#pragma once

#include "motion/action.h"

// Returns whether the direction of a half turn can change a plan's time on this rig.
bool half_turns_matter(const Kinematics *kinematics);
// Gives the half turns in the plan's groups, from index `first` on, the directions that let the
// groups overlap most. That changes where the wrists end, by whole turns. Fails only if memory is
// short, and then leaves the plan as it was.
bool half_turns_choose(const Kinematics *kinematics, Plan *plan, size_t first, Error *error);
