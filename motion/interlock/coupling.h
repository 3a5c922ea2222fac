// Coupled wrists: two opposite wrists that can only turn together, since they grip the same layer
// or carry a loose one between them. At every instant both must have turned by the same angle.
#pragma once

#include "common/rig/rig.h"
#include "motion/timeline/segment.h"

// Returns whether the arm's wrist is coupled to the opposite one, with the joints near these steps.
bool coupling_holds(const Rig *rig, const int32_t steps[JOINT_COUNT], Arm arm);
// Returns by how many steps the arm's wrist must turn to be in line with the opposite one, or 0 if
// the two are not coupled. That is at most half of a quarter turn.
int32_t coupling_steps_into_line(const Rig *rig, const int32_t steps[JOINT_COUNT], Arm arm);
// Returns whether two segments with the same times have ramps that differ, and could be matched. A
// motor without an acceleration follows no ramp.
bool coupling_ramps_differ(const Rig *rig, const Segment *one, const Segment *other);
// Gives the batch's coupled wrists the same ramps, those of the weaker motor. If the other motor
// would then be too fast, both take longer. `steps` is where the joints start.
void coupling_match_ramps(const Rig *rig, const int32_t steps[JOINT_COUNT], Batch *batch);
