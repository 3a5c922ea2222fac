// The interlock: the safety check that every motion passes before it reaches a motor. It refuses
// whatever would drop or jam the cube, or make parts collide. It keeps no state.
#pragma once

#include "motion/action.h"
#include "motion/drivers/driver.h"

// Returns whether a plan's group may run from this pose. If not, the error says why.
bool interlock_allow(const Kinematics *kinematics, const Pose *pose, const Group *group,
                     Error *error);
// Returns whether a group in motor steps may run while the joints are at `steps`. If not, the error
// says why. This is for homing and jogging, which stop between a plan's whole positions.
bool interlock_allow_steps(const Rig *rig, const int32_t steps[JOINT_COUNT], const Batch *group,
                           Error *error);
// Returns whether the group asks only one position of a servo that drives two joints. This is the
// part of interlock_allow_steps that nothing may override.
bool interlock_allow_shared_servo(const Wiring *wiring, const int32_t steps[JOINT_COUNT],
                                  const Batch *group, Error *error);
