// The data of timed motion. An action moves one joint. A group is actions that are timed from one
// start. A plan is a chain of groups, each of which may overlap the one before it.
#pragma once

#include "common/base/error.h"
#include "common/rig/kinematics.h"

#include <stddef.h>

// Where each joint is: a wrist in quarter turns, and a slide in layers of depth.
typedef struct {
    int at[JOINT_COUNT];
    int unsquared; // turns of layers since the cube was squared, on a rig that counts them
    int listed_pose; // at a stop of a scan: the number of the sketch's [pose N], or 0
} Pose;

// The state of a rig with its cube: where the joints are, and which way round the cube lies.
typedef struct {
    Pose pose;
    Symmetry orientation; // from the cube's own frame to the rig's
} RigState;

// One joint's motion within a group. `from` and `to` are in the units of a Pose.
typedef struct {
    int joint;
    int from, to;
    int delay_ms; // from the start of the group
    int duration_ms;
    int command; // the sketch's command that it stands for; 0 on a rig without a sketch
} Action;

// Actions that are timed from one start. A group starts `overlap_ms` before the one ahead of it
// has ended and settled.
typedef struct {
    int count;
    Action actions[JOINT_COUNT];
    int settle_ms; // with any wiggle, and any pause for squaring
    int overlap_ms; // 0 on a rig without tolerances; see overlap_join
    bool ends_at_rest; // no group may overlap its end, since it wiggles, squares or overshoots
} Group;

// Groups in the order in which they run. A plan starts zeroed; free it with plan_release.
typedef struct {
    Group *groups;
    size_t count, capacity;
} Plan;

// Returns how many layers deep the arm's slide is.
static inline int pose_depth(const Pose *pose, Arm arm)
{
    return pose->at[2 * arm + 1];
}

// Returns whether every slide is at the same depth in both poses.
bool pose_has_same_depths(const Pose *pose, const Pose *other);
// Returns the group's action for this joint, or NULL if the joint does not move.
const Action *group_action_of(const Group *group, int joint);
// Returns the time from the group's start to the end of its last action.
int group_motion_ms(const Group *group);
// Returns the group's whole time, settling included.
int group_ms(const Group *group);
// Returns the time from the start of the group `before` to the start of the one that follows it.
int group_start_after_ms(const Group *before, const Group *group);
// Moves the pose's joints to where the group leaves them. Use mechanism_apply to update
// `unsquared` too.
void group_apply(const Group *group, Pose *pose);

// Appends a copy of the group, unless it is empty. Fails only if memory is short.
bool plan_add(Plan *plan, const Group *group, Error *error);
// Returns the time to the end of the plan's last motion. The last group's settling is left out.
int plan_ms(const Plan *plan);
// Frees the plan's groups, and leaves it empty.
void plan_release(Plan *plan);
