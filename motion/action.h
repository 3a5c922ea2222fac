// Timed motion: actions, the groups that start on one clock, and plans.
#pragma once

#include "common/base/error.h"
#include "common/rig/kinematics.h"

#include <stddef.h>

// Where each joint is, in the mechanism's units.
typedef struct {
    int at[JOINT_COUNT];
    int unsquared; // turns of layers since the cube was squared, on a rig that counts them
} Pose;

// The robot with its cube.
typedef struct {
    Pose pose;
    Symmetry orientation; // from the cube's own frame to the rig's
} RigState;

typedef struct {
    int joint;
    int from, to;
    int delay_ms; // from the start of the group
    int duration_ms;
} Action;

// A group starts when the one before it has really ended, settling included.
typedef struct {
    int count;
    Action actions[JOINT_COUNT];
    int settle_ms; // with any wiggle, and any pause for squaring
} Group;

// Starts zeroed; end it with plan_release.
typedef struct {
    Group *groups;
    size_t count, capacity;
} Plan;

static inline int pose_depth(const Pose *pose, Arm arm)
{
    return pose->at[2 * arm + 1];
}

bool pose_has_same_depths(const Pose *pose, const Pose *other);
// NULL if the joint does not move.
const Action *group_action_of(const Group *group, int joint);
// Without and with the settling.
int group_motion_ms(const Group *group);
int group_ms(const Group *group);
// It moves only the joints; see mechanism_apply.
void group_apply(const Group *group, Pose *pose);

// An empty group is left out.
bool plan_add(Plan *plan, const Group *group, Error *error);
// To the end of the last motion.
int plan_ms(const Plan *plan);
void plan_release(Plan *plan);
