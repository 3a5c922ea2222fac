// The rules for motors that are fixed to the centres of a 3x3x3. Opposite faces may turn at once.
#include "motion/mechanisms/rules.h"

#include <string.h>

static bool holds(const Kinematics *kinematics, unsigned arms_in)
{
    (void)kinematics, (void)arms_in;
    return true;
}

static bool turn(const Transition *transition, Arm arm)
{
    for (Arm other = ARM_R; other < ARM_COUNT; other++)
        if (arms_are_neighbours(arm, other) && transition_quarters(transition, other))
            return transition_refuse_for(transition, arm, other, "turns");
    transition_turn_layers(transition, arm, 1);
    return true;
}

// Turns a face that has no motor by way of the opposite face. R L F2 B2 R' L' swaps the pieces of
// the U and D layers and leaves the centres, so that swap, a turn of D and the swap again turn U.
static int detour(const Kinematics *kinematics, Face face, int quarters,
                  int turns[DETOUR_GROUPS_MAX][ARM_COUNT])
{
    enum { SWAP_GROUPS = 3, GROUPS = 2 * SWAP_GROUPS + 1 };
    static const int amounts[SWAP_GROUPS] = {1, 2, -1};
    const Arm missing = arm_at(face);
    if (kinematics->arms[missing].turns)
        return 0;
    memset(turns, 0, GROUPS * sizeof *turns);
    for (int i = 0; i < SWAP_GROUPS; i++) {
        // The two other axes take turns. Arms `arm` and `arm ^ 1` are opposite.
        const unsigned arm = (missing + 2 + 2 * ((unsigned)i % 2)) % ARM_COUNT;
        for (int swap = 0; swap < GROUPS; swap += SWAP_GROUPS + 1)
            turns[swap + i][arm] = turns[swap + i][arm ^ 1] = amounts[i];
    }
    turns[SWAP_GROUPS][arm_opposite(missing)] = quarters == 3 ? -1 : quarters;
    return GROUPS;
}

const Rules RULES_OF_DIRECT = {.holds = holds, .turn = turn, .detour = detour};
