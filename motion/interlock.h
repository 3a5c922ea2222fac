// The one gate that every action passes on its way to a motor.
#pragma once

#include "motion/action.h"
#include "motion/drivers/driver.h"

// Says why the group must not run from this pose.
bool interlock_allow(const Kinematics *kinematics, const Pose *pose, const Group *group,
                     Error *error);
// The same for homing and jogging, which go between whole positions and so work in steps.
bool interlock_allow_steps(const Rig *rig, const int32_t steps[JOINT_COUNT],
                           const DriverGroup *group, Error *error);
// The part of that which nothing may override: a shared servo cannot be in two places.
bool interlock_allow_shared_servo(const Wiring *wiring, const int32_t steps[JOINT_COUNT],
                                  const DriverGroup *group, Error *error);
