// What each kind of mechanism has to say. The rest is the same for all.
#pragma once

#include "motion/mechanisms/mechanism.h"

// The planner asks very often, and wants no reasons.
#define REFUSE(error, ...) ((error) ? FAIL(error, ERROR_FAILED, __VA_ARGS__) : false)

// The joints' way from one pose to another.
typedef struct {
    const Kinematics *kinematics;
    const Pose *from, *to;
    Effect *effect; // starts zeroed
    Error *error;
} Motion;

typedef struct {
    // `in` has a bit for each arm that is deep enough to hold.
    bool (*holds)(const Kinematics *kinematics, unsigned in);
    // Adds what a turning wrist does to the cube, or refuses. Its own slide is still.
    bool (*turn)(const Motion *motion, Arm arm);
    // The same for a slide; NULL if slides do nothing to the cube.
    bool (*slide)(const Motion *motion, Arm arm);
    // Refuses a pose that is unsafe however it is reached. NULL if only clashing forks are.
    bool (*allows_pose)(const Kinematics *kinematics, const Pose *pose, Error *error);
    bool (*is_useful)(const Kinematics *kinematics, const Pose *pose); // NULL if all are
} Rules;

extern const Rules RULES_OF_GRIPPERS, RULES_OF_CLAWS, RULES_OF_TURNTABLE, RULES_OF_DIRECT;

const Rules *rules_of(const Kinematics *kinematics);
// Whether both arms of some opposite pair are among these.
bool rules_have_pair(unsigned arms);

// For the rules themselves.
int motion_quarters(const Motion *motion, Arm arm);
// The deepest that the arm is on the way.
int motion_depth(const Motion *motion, Arm arm);
// The arm's wrist takes so many layers round, counted from its own side.
void motion_carry(const Motion *motion, Arm arm, int layers);
// Each says that the arm would turn, and then what stands against that.
bool motion_refuse(const Motion *motion, Arm arm, const char *why);
bool motion_refuse_for(const Motion *motion, Arm arm, Arm other, const char *why);
bool motion_check_no_slides(const Motion *motion, Arm arm);
// The rules for an arm that turns with only its opposite to help.
bool motion_turn_in_pair(const Motion *motion, Arm arm);

// Sets the delays of slides that must wait for others. False if no timing is safe.
bool handover_schedule(const Kinematics *kinematics, const Pose *from, Group *group);
bool handover_allow(const Kinematics *kinematics, const Pose *from, const Group *group,
                    Error *error);
