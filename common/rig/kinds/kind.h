// The interface by which a kind of mechanism tells the rig file's reader how it is built.
#pragma once

#include "common/base/error.h"
#include "common/rig/keys/key.h"
#include "common/rig/kinds/table.h"
#include "common/rig/kinematics.h"

enum { SIDE_ARMS = 1 << ARM_R | 1 << ARM_L | 1 << ARM_F | 1 << ARM_B };
// Bits for the keys of [rig] that only some kinds take.
enum { TAKES_FLIPPER = 1, TAKES_HOLDERS = 2, TAKES_HOLDS_ALONE = 4 };
// The bit of a kind that takes [sketch] and [move_ms] in place of the sections about joints.
enum { TAKES_COMMANDS = 8 };

// The keys of [rig] that list sides. Each has one bit for each Arm, or is UNSET.
typedef struct {
    int arms, holders, flipper;
} GivenSides;

typedef struct {
    int usual_size; // of its cube, if the rig file names none
    unsigned takes;
    // Gives each side its part. Fails if the rig file's sides do not suit the mechanism.
    bool (*place_parts)(Kinematics *kinematics, GivenSides given, Error *error);
    // Fails, with a reason that a builder can act on, if the arms cannot make every turn.
    bool (*check_reach)(const Kinematics *kinematics, Error *error);
} Mechanism;

#define MECHANISM_DECLARE(word, NAME) extern const Mechanism MECHANISM_##NAME;
// Declares the Mechanism of each kind.
MECHANISM_TABLE(MECHANISM_DECLARE)

// Puts the part on the given sides, which are bits, or on the usual ones if they are UNSET.
static inline void kind_place_part(Kinematics *kinematics, const Part *part, int given, int usual)
{
    const int sides = given == UNSET ? usual : given;
    for (Arm arm = ARM_R; arm < ARM_COUNT; arm++)
        if (sides >> arm & 1)
            kinematics->arms[arm].part = *part;
}
