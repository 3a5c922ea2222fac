// The interlock: the safety check that all motion passes on its way to a driver. It sees the
// segments exactly as they will be sent, and refuses whatever would drop or jam the cube, make
// parts collide, or overdrive a motor.
//
// What it admits stays safe if a driver puts later batches off, and if a stop drops the segments
// that have not begun.
#pragma once

#include "motion/interlock/joint_move.h"
#include "motion/timeline/batch_list.h"

// What the interlock knows of the motion that it has admitted. Copy it to try more motion out.
typedef struct {
    const Rig *rig;
    JointMove moves[JOINT_COUNT]; // each joint's last
    unsigned moving; // as bits: the joints whose last move went from one position to another
    int64_t begun_ns; // when every move will have begun, and every wiggle ended
    int64_t settled_ns; // when every batch will have ended and settled
} Interlock;

// Starts an interlock whose joints rest at these steps at that time. The rig must outlive it.
void interlock_init(Interlock *interlock, const Rig *rig, const int32_t steps[JOINT_COUNT],
                    int64_t time_ns);
// Checks a list against the motion admitted so far, and adds it to that. If it refuses, the error
// says why, and nothing changes. A forced list must only be well formed, and keep to
// interlock_allow_shared_servo and direction_check.
bool interlock_admit(Interlock *interlock, const BatchList *list, Error *error);
// Marks the error's message as a refusal of the interlock. Returns false.
bool interlock_refuse(Error *error);
// Returns whether a batch that starts with the joints at `steps` asks only one position of a servo
// that drives two joints. This is the rule that nothing may override.
bool interlock_allow_shared_servo(const Wiring *wiring, const int32_t steps[JOINT_COUNT],
                                  const Batch *batch, Error *error);
