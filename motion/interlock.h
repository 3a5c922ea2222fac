// The one gate that every action passes on its way to a motor.
#pragma once

#include "motion/action.h"

// Says why the group must not run from this pose.
bool interlock_allow(const Rig *rig, const Pose *pose, const Group *group, Error *error);
