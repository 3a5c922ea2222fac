// A claw's two fingers lie across the middle of the cube. Upright, they leave a neighbour's layers
// free and keep the others still.
#include "twin/physics/physics_step.h"

// In quarter turns: how far two claws may be out of step before the layers between them twist.
static const double MOST_OUT_OF_STEP = 0.15;

static bool is_held(const Kinematics *kinematics, const double *joint)
{
    bool alone = false;
    for (Arm arm = ARM_R; arm < ARM_COUNT; arm++)
        alone |= kinematics->holds_alone && joint[joint_of_slide(arm)] > 1 - PLAY;
    return alone || physics_pair_holds(kinematics, joint);
}

// The layers that neither of two claws grips go along with both.
static bool carry_between(Shift *shift, Arm arm)
{
    const Mechanics *mechanics = shift->mechanics;
    const int size = mechanics->cubelets.size;
    const Arm positive = (Arm)(arm & ~1U);
    const int high = size - (int)lround(shift_reach(shift, positive));
    const int low = (int)lround(shift_reach(shift, arm_opposite(positive)));
    shift_carry(shift, positive, size - high);
    shift_carry(shift, arm_opposite(positive), low);
    for (int layer = low; layer < high; layer++)
        shift->turned[layer] = (shift->turned[0] + shift->turned[size - 1]) / 2;
    const double apart = mechanics->off_square[0] + shift->turned[0] -
                         mechanics->off_square[size - 1] - shift->turned[size - 1];
    return low == high || fabs(remainder(apart, 1)) <= MOST_OUT_OF_STEP ||
           shift_jam(shift, arm, "dragged a loose layer", ARM_COUNT, "");
}

static bool turn(Shift *shift, Arm arm)
{
    const int size = shift->mechanics->cubelets.size;
    const Arm opposite = arm_opposite(arm);
    if (shift_reach(shift, arm) <= PLAY)
        return true;
    if (!shift_check_depths(shift, arm))
        return false;
    bool is_steadied = false;
    for (Arm other = ARM_R; other < ARM_COUNT; other++) {
        if (!arms_are_neighbours(arm, other) || shift_reach(shift, other) <= PLAY)
            continue;
        if (!is_whole(shift->joint[joint_of_wrist(other)] / 2) ||
            fabs(shift_of_wrist(shift, other)) > 0 || shift_reach(shift, other) > 1 + PLAY)
            return shift_jam(shift, arm, "turned into", other, "");
        is_steadied = true;
    }
    if (!is_steadied && shift_reach(shift, opposite) > PLAY)
        return carry_between(shift, arm);
    if (is_steadied && fabs(shift_of_wrist(shift, opposite)) > 0 &&
        shift_reach(shift, arm) + shift_reach(shift, opposite) > size - PLAY)
        return shift_jam(shift, arm, "left no layer still, with", opposite, "");
    shift_carry(shift, arm, is_steadied ? (int)lround(shift_reach(shift, arm)) : size);
    return true;
}

const Physics PHYSICS_OF_CLAWS = {is_held, turn, shift_slide_finger};
