// Whether a rig's arms reach far enough to solve its cube.
#pragma once

#include "common/base/error.h"
#include "common/rig/kinematics.h"

// Fails, with the reason, if the arms plainly cannot turn every layer. A rig that passes may still
// be refused by the planner.
bool reach_check(const Kinematics *kinematics, Error *error);
