// Sliding grippers: what their joints mean, how long they take, and what they must never do.
#pragma once

#include "motion/action.h"

// One pair of arms holds every layer, and the other is clear: the only poses that can turn.
typedef struct {
    Arm arm; // R or F
    int depth, opposite_depth;
} Grip;

enum { GRIPS_MAX = 2 * DEPTH_COUNT * (DEPTH_COUNT - 1) / 2 };

Pose grippers_start_pose(const Rig *rig);
int grippers_depth(const Pose *pose, Arm arm);
bool grippers_hold_cube(const Pose *pose);
// Returns how many.
int grippers_list_grips(const Rig *rig, Grip grips[GRIPS_MAX]);
Pose grippers_pose_of(Grip grip);

// The quickest safe slides from any pose that holds the cube.
Group grippers_regrip(const Rig *rig, const Pose *pose, Grip grip);
// From any pose that holds the cube, every slide goes to the starting depth.
Group grippers_close(const Rig *rig, const Pose *pose);
// An arm and its opposite turn at once, each by -2 to 2 quarters clockwise from its own side.
Group grippers_turn(const Rig *rig, const Pose *pose, Arm arm, int quarters, int opposite_quarters);

// Says why a group would drop, jam or overdrive the cube.
bool grippers_allow(const Rig *rig, const Pose *pose, const Group *group, Error *error);
// Whether the camera cannot see this sticker, numbered as in the rig's frame.
bool grippers_hide(const Rig *rig, const RigCamera *camera, const Pose *pose, int sticker);
