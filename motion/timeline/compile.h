// The compilation of a plan's groups to segments: from quarter turns and depths to motor steps,
// with the extra moves that real motors need.
#pragma once

#include "motion/action.h"
#include "motion/interlock/interlock.h"

// Returns how long a motion that was planned to take `ms` takes at this speed.
int64_t compile_stretch_ns(int ms, int speed_percent);
// Fails, as a refusal of the interlock, unless the group's actions start from this pose and go to
// stops that the rig has.
bool compile_check_group(const Kinematics *kinematics, const Pose *pose, const Group *group,
                         Error *error);
// Fills `list` with the batches of a group that starts at this pose. Their times count from 0.
// Every move and delay is stretched to the speed, and no margin shrinks. Fails as
// compile_check_group does, or if the group leaves no time for its take-up and its wiggle.
bool compile_group(const Rig *rig, const Pose *pose, const Group *group, int speed_percent,
                   BatchList *list, Error *error);
// Returns an interlock whose joints rest at this pose at time 0. The rig must outlive it.
Interlock compile_interlock_at(const Rig *rig, const Pose *pose);
// Compiles a group, and has the interlock admit it after the motion that it knows, less the
// group's overlap. It sends nothing, and is for trying a plan out.
bool compile_and_admit(Interlock *interlock, const Pose *pose, const Group *group,
                       int speed_percent, Error *error);

enum { TAKE_UP_BATCHES = 2 };

// Compensates for backlash. The batch's wrists go past their targets, and come back in the batches
// `returns`, so that fingers and layers end up square while the motors rest on their targets.
// `steps` is where the joints start. Returns how many `returns` there are; they have no times yet.
int compile_take_up(const Rig *rig, const int32_t steps[JOINT_COUNT], Batch *batch,
                    Batch returns[TAKE_UP_BATCHES]);
