// The table of the kinds of mechanism. Each kind's rules are a file in kinds/.
#pragma once

#include "motion/mechanisms/rules.h"

// Returns the rules of the rig's kind of mechanism. They are static.
const Rules *kinds_rules(const Kinematics *kinematics);
// Returns whether, by those rules, the cube is held at this pose.
bool kinds_pose_holds(const Kinematics *kinematics, const Pose *pose);
