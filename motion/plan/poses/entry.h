// The way into a pose graph. Jogging and calibration can leave a rig in a pose that the graph does
// not have, above all if it has only the rig's simplest poses.
#pragma once

#include "motion/plan/poses/graph.h"

// Appends the groups that bring `pose` to one of the graph's, if it is not one already, and moves
// it there. They leave the cube as it is. Fails if the rig may not rest at `pose`, or has no way.
bool entry_plan(const PoseGraph *graph, Pose *pose, Plan *plan, Error *error);
