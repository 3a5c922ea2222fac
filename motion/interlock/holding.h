// The interlock's check that the cube stays held.
#pragma once

#include "motion/interlock/joint_move.h"
#include "motion/timeline/batch_list.h"

// Fails if a batch of the list lets go of a cube that is held, unless a person holds it. `earlier`
// has each joint's last move before the list.
bool holding_check(const Rig *rig, const JointMove earlier[JOINT_COUNT], const BatchList *list,
                   Error *error);
