// The interlock's check of steppers that share a direction pin. Nothing may override it, since one
// of the motors would turn the wrong way.
#pragma once

#include "motion/interlock/joint_move.h"
#include "motion/timeline/batch_list.h"

// Fails if a segment of the list needs one level on such a pin while another needs the other. That
// may be a segment of the list, or one of the joints' `earlier` moves.
bool direction_check(const Rig *rig, const JointMove earlier[JOINT_COUNT], const BatchList *list,
                     Error *error);
