// The model of a rig's mechanism: what its joints do to the cube, how long they take, and what they
// must never do. The planner and the interlock both ask it, so they agree.
//
// These functions keep no state. Unless one says otherwise, its error may be NULL if the caller
// wants no reason.
#pragma once

#include "common/rig/cameras/camera_settings.h"
#include "motion/mechanisms/rules.h"

// Returns the pose in which a cube is loaded: wrists at 0, and slides at their start_depth.
Pose mechanism_start_pose(const Kinematics *kinematics);
// Returns whether the cube is held at this pose.
bool mechanism_holds(const Kinematics *kinematics, const Pose *pose);
// Returns whether the arm's wrist would take any layer with it if it turned at this pose.
bool mechanism_wrist_is_loaded(const Kinematics *kinematics, const Pose *pose, Arm arm);
// Returns whether the rig may stay at this pose: the cube is held, and no parts collide.
bool mechanism_may_rest(const Kinematics *kinematics, const Pose *pose, Error *error);
// Returns whether a plan could gain by having the slides as they are in this pose.
bool mechanism_is_useful(const Kinematics *kinematics, const Pose *pose);
// Returns whether the joints may go straight from one pose to another, whatever their timing, and
// sets `effect` to what that does to the cube. It does not check what holds the cube on the way.
bool mechanism_may_move(const Kinematics *kinematics, const Pose *from, const Pose *to,
                        Effect *effect, Error *error);

// Sets `group` to the quickest safe timing of the motion from one pose to another, and `effect` to
// what it does to the cube. Returns false if no timing is safe.
bool mechanism_time(const Kinematics *kinematics, const Pose *from, const Pose *to, Group *group,
                    Effect *effect);
// Returns the least time for an action of a motion that starts at `from`, and has that effect.
int mechanism_least_ms(const Kinematics *kinematics, const Pose *from, const Effect *effect,
                       const Action *action);
// Moves the pose to where the group leaves it, and counts the turns since the last squaring.
void mechanism_apply(const Kinematics *kinematics, const Group *group, Pose *pose);
// Returns, as bits, the arms whose fingers enter in this group, and then wiggle.
unsigned mechanism_wiggling_arms(const Kinematics *kinematics, const Group *group);
// Returns whether the camera cannot see this sticker, numbered as in the rig's frame.
bool mechanism_hides(const Kinematics *kinematics, const RigCamera *camera, const Pose *pose,
                     int sticker);

// Finds a detour: turns of other faces that together turn a face that has no motor. Fills `turns`
// with each arm's quarters, group by group, and returns how many groups there are. Returns 0 if the
// face has a motor, or the mechanism has no detours.
int mechanism_detour(const Kinematics *kinematics, Face face, int quarters,
                     int turns[DETOUR_GROUPS_MAX][ARM_COUNT]);
