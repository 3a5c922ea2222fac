// The pose mirror: a model that follows the commands sent to a driver, real or simulated, so that
// displays can show the robot.
#pragma once

#include "motion/drivers/driver.h"
#include "twin/observers/keyframe.h"

typedef struct {
    const Rig *rig;
    bool knows_cube;
    Mechanics mechanics; // after all that has been submitted
    int64_t settled_ns; // when all of that is scheduled to have settled
    int unfinished; // batches
    Mechanics before[DRIVER_QUEUE]; // each batch that has not ended, the oldest first
} PoseMirror;

// Starts a mirror at the rig's starting pose, with a cube that is not known. The rig must outlive
// it.
void pose_mirror_init(PoseMirror *mirror, const Rig *rig);
// Follows a batch that the driver has taken, and returns its keyframe.
Keyframe pose_mirror_submit(PoseMirror *mirror, const Batch *batch);
// Notes that the oldest batch has ended.
void pose_mirror_end_group(PoseMirror *mirror);
// Puts the joints at these steps, without moving the cube.
void pose_mirror_set_positions(PoseMirror *mirror, const int32_t steps[JOINT_COUNT]);
// Sets the cube as it lies in the rig at rest, or NULL if that is not known. Returns a still.
Keyframe pose_mirror_set_cube(PoseMirror *mirror, const Cube *cube);
// Follows a robot that has come to rest, or been stopped, at these steps. Returns a still.
Keyframe pose_mirror_come_to_rest(PoseMirror *mirror, const int32_t steps[JOINT_COUNT]);
