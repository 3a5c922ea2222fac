// What a rig's joints mean, how long they take, and what they must never do. Pure functions.
// Where the error is NULL, no reason is worked out.
#pragma once

#include "common/puzzle/moves.h"
#include "common/rig/cameras/camera_settings.h"
#include "motion/action.h"

// What motion does to the cube.
typedef struct {
    Axis axis;
    uint8_t quarters[SIZE_LARGEST]; // of each layer from the R, U or F side, clockwise from there
} Effect;

enum { DETOUR_GROUPS_MAX = 8 };

// Whether some layers turn against others.
bool effect_twists(const Effect *effect, int size);

Pose mechanism_start_pose(const Kinematics *kinematics);
bool mechanism_holds(const Kinematics *kinematics, const Pose *pose);
// Whether the cube is held, and no parts are in each other's way.
bool mechanism_may_rest(const Kinematics *kinematics, const Pose *pose, Error *error);
// Whether a plan could gain by having the slides so.
bool mechanism_is_useful(const Kinematics *kinematics, const Pose *pose);
// Whether the joints may go straight from one pose to another, whatever their timing. It does not
// look at what holds the cube on the way.
bool mechanism_may_move(const Kinematics *kinematics, const Pose *from, const Pose *to,
                        Effect *effect, Error *error);

// The quickest safe timing of that motion. False if there is none.
bool mechanism_time(const Kinematics *kinematics, const Pose *from, const Pose *to, Group *group,
                    Effect *effect);
// Says why a group would drop, jam or overdrive the cube.
bool mechanism_allow(const Kinematics *kinematics, const Pose *pose, const Group *group,
                     Error *error);
// Moves the joints along, and counts the turns since the last squaring.
void mechanism_apply(const Kinematics *kinematics, const Group *group, Pose *pose);
// As bits: the arms whose fingers enter in this group, and then wiggle.
unsigned mechanism_wiggling_arms(const Kinematics *kinematics, const Group *group);
// The joints, as bits, of the slides that let go in this group while slides on another device take
// the cube over. They must not start until that device has reported its grip. 0 if there are none.
unsigned handover_slides_awaiting_grip(const Kinematics *kinematics, const Pose *pose,
                                        const Group *group);
// Whether the camera cannot see this sticker, numbered as in the rig's frame.
bool mechanism_hides(const Kinematics *kinematics, const RigCamera *camera, const Pose *pose,
                     int sticker);

// For a face that has no motor: the quarters of each arm, group by group, that turn it all the
// same. Returns how many groups, or 0 if the mechanism has no such way.
int mechanism_detour(const Kinematics *kinematics, Face face, int quarters,
                     int turns[DETOUR_GROUPS_MAX][ARM_COUNT]);
