// The interface that each kind of mechanism in kinds/ implements, and helpers for doing so.
// Wherever an error is NULL, no reason is written: the planner asks very often, and wants none.
#pragma once

#include "common/rig/kinds/table.h"
#include "motion/action.h"
#include "motion/mechanisms/effect.h"

// Is false, and records the reason if there is an error to record it in.
#define REFUSE(error, ...) ((error) ? FAIL(error, ERROR_FAILED, __VA_ARGS__) : false)

enum { DETOUR_GROUPS_MAX = 8 };

// A motion of the joints straight from one pose to another, while the rules judge it.
typedef struct {
    const Kinematics *kinematics;
    const Pose *from, *to;
    Effect *effect; // starts zeroed; the rules add what the motion does to the cube
    Error *error; // may be NULL
} Transition;

// The rules of one kind of mechanism. All but `holds` and `turn` may be NULL.
typedef struct {
    // Returns whether the cube is held. `arms_in` has a bit for each arm that is deep enough.
    bool (*holds)(const Kinematics *kinematics, unsigned arms_in);
    // Adds what this arm's turning wrist does to the cube, or refuses. Its own slide is still.
    bool (*turn)(const Transition *transition, Arm arm);
    // Adds what this arm's moving slide does to the cube, or refuses. NULL if slides do nothing.
    bool (*slide)(const Transition *transition, Arm arm);
    // Refuses a pose that is unsafe however it is reached. NULL if only clashing forks are.
    bool (*allows_pose)(const Kinematics *kinematics, const Pose *pose, Error *error);
    // Implements mechanism_is_useful. NULL if every pose is useful.
    bool (*is_useful)(const Kinematics *kinematics, const Pose *pose);
    // Implements mechanism_detour. NULL if the mechanism has no detours.
    int (*detour)(const Kinematics *kinematics, Face face, int quarters,
                  int turns[DETOUR_GROUPS_MAX][ARM_COUNT]);
} Rules;

#define RULES_DECLARE(word, NAME) extern const Rules RULES_OF_##NAME;
// Declares the Rules of each kind.
MECHANISM_TABLE(RULES_DECLARE)

// Returns whether both arms of some opposite pair are among `arms`, which are bits.
bool rules_have_pair(unsigned arms);

// Returns by how many quarters the arm's wrist turns, with a sign.
int transition_quarters(const Transition *transition, Arm arm);
// Returns the greatest depth that the arm has on the way.
int transition_depth(const Transition *transition, Arm arm);
// Records in the effect that the arm's wrist turns so many layers, counted from its own side.
void transition_turn_layers(const Transition *transition, Arm arm, int layers);
// Returns false, with the reason "arm ARM would turn WHY".
bool transition_refuse(const Transition *transition, Arm arm, const char *why);
// Returns false, with the reason "arm ARM would turn while arm OTHER WHY".
bool transition_refuse_for(const Transition *transition, Arm arm, Arm other, const char *why);
// Refuses the arm's turn if any slide moves at the same time.
bool transition_check_no_slides(const Transition *transition, Arm arm);
// Implements Rules.turn for an arm that has only its opposite arm to hold the other layers.
bool transition_turn_in_pair(const Transition *transition, Arm arm);
