// A sketch's commands as groups of a plan. Each is one action of the wrist that stands for it, and
// takes the time that the rig file lists.
#pragma once

#include "motion/action.h"
#include "motion/mechanisms/effect.h"

// Returns the group that makes the command from this pose.
Group commands_group(const Kinematics *kinematics, const Pose *pose, int command);
// Fails unless the group is exactly what commands_group gives for one of the rig's commands.
bool commands_check_group(const Kinematics *kinematics, const Pose *pose, const Group *group,
                          Error *error);
// Returns what the command does to the cube.
Effect commands_effect(const Kinematics *kinematics, int command);

// Appends the command to a plan, and moves the pose along. Fails only if memory is short.
bool commands_add(const Kinematics *kinematics, int command, Pose *pose, Plan *plan, Error *error);
// Appends the quickest listed moves about one axis that make the turn, which must be possible, and
// moves the pose along. Fails only if memory is short.
bool commands_add_axial(const Kinematics *kinematics, Turn turn, Pose *pose, Plan *plan,
                        Error *error);
// Appends a routine, which may be empty, and moves the state along. Fails only if memory is short.
bool commands_add_routine(const Kinematics *kinematics, SketchRoutine routine, RigState *state,
                          Plan *plan, Error *error);
