// Motors that are fixed to the centres of a 3x3x3. Opposite faces may turn at once.
#include "motion/mechanisms/rules.h"

#include <string.h>

static bool holds(const Kinematics *kinematics, unsigned in)
{
    (void)kinematics, (void)in;
    return true;
}

static bool turn(const Motion *motion, Arm arm)
{
    for (Arm other = ARM_R; other < ARM_COUNT; other++)
        if (arms_are_neighbours(arm, other) && motion_quarters(motion, other))
            return motion_refuse_for(motion, arm, other, "turns");
    motion_carry(motion, arm, 1);
    return true;
}

// R L F2 B2 R' L' swaps the pieces of the U and D layers, and leaves the centres.
int mechanism_detour(const Kinematics *kinematics, Face face, int quarters,
                     int turns[DETOUR_GROUPS_MAX][ARM_COUNT])
{
    enum { SWAP = 3, GROUPS = 2 * SWAP + 1 };
    static const int amounts[SWAP] = {1, 2, -1};
    const Arm missing = arm_at(face);
    if (kinematics->mechanism != MECHANISM_DIRECT || kinematics->arms[missing].turns)
        return 0;
    memset(turns, 0, GROUPS * sizeof *turns);
    for (int i = 0; i < SWAP; i++) {
        const unsigned arm = (missing + 2 + 2 * ((unsigned)i % 2)) % ARM_COUNT;
        for (int again = 0; again < GROUPS; again += SWAP + 1)
            turns[again + i][arm] = turns[again + i][arm ^ 1] = amounts[i];
    }
    turns[SWAP][arm_opposite(missing)] = quarters == 3 ? -1 : quarters;
    return GROUPS;
}

const Rules RULES_OF_DIRECT = {.holds = holds, .turn = turn};
