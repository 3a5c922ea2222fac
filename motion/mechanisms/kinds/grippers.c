// The rules for sliding grippers in opposite pairs. A pair may turn while it has every layer in its
// grip, and all other arms are clear of the cube.
#include "motion/mechanisms/rules.h"

static bool holds(const Kinematics *kinematics, unsigned arms_in)
{
    (void)kinematics;
    return rules_have_pair(arms_in);
}

static bool turn(const Transition *transition, Arm arm)
{
    if (!transition_depth(transition, arm))
        return true;
    if (!transition_check_no_slides(transition, arm))
        return false;
    for (Arm other = ARM_R; other < ARM_COUNT; other++)
        if (arms_are_neighbours(arm, other) && transition_depth(transition, other))
            return transition_refuse_for(transition, arm, other, "is not clear");
    return transition_turn_in_pair(transition, arm);
}

// Returns whether the arm and its opposite are in a grip that plans may turn from.
static bool grips_to_turn(const Kinematics *kinematics, const Pose *pose, Arm arm)
{
    const int gripped = pose_depth(pose, arm) + pose_depth(pose, arm_opposite(arm));
    if (gripped <= kinematics->size)
        return gripped == kinematics->size;
    // The two share a layer. Real wrists are never exactly in step, so they must not.
    if (kinematics->has_motors)
        return false;
    // Where wrists have a range, such grips would make too many poses for what little they gain.
    return !kinematics->arms[arm].is_limited;
}

// Returns whether the arm and its opposite are only just in: enough to hold, but not to turn.
static bool only_holds(const Kinematics *kinematics, const Pose *pose, Arm arm)
{
    const int depth = kinematics->hold_depth;
    if (pose_depth(pose, arm) != depth)
        return false;
    if (pose_depth(pose, arm_opposite(arm)) != depth)
        return false;
    return 2 * depth != kinematics->size;
}

static bool squares_with_grippers(const Kinematics *kinematics)
{
    if (!kinematics->square_every)
        return false;
    return kinematics_arm_squares(kinematics, kinematics_next_arm(kinematics, -1));
}

// In a useful pose the two arms of each pair, holders too, are in or out together.
static bool is_useful(const Kinematics *kinematics, const Pose *pose)
{
    int pairs = 0; // of arms with wrists
    int turning = 0;
    int holding = 0;
    for (Arm arm = ARM_R; arm < ARM_COUNT; arm += 2) {
        const bool is_in = pose_depth(pose, arm) != 0;
        if (is_in != (pose_depth(pose, arm_opposite(arm)) != 0))
            return false;
        if (!kinematics->arms[arm].turns)
            continue;
        pairs++;
        if (!is_in)
            continue;
        if (only_holds(kinematics, pose, arm))
            holding++;
        else if (grips_to_turn(kinematics, pose, arm))
            turning++;
        else
            return false;
    }
    // To square the cube without holders, every pair is in, some of them only just.
    if (turning + holding == pairs && squares_with_grippers(kinematics))
        return true;
    // One pair that is only just in keeps its fingers off a 3x3x3's centres, for the camera.
    if (holding == 1 && turning == 0)
        return kinematics->size == 3;
    return holding == 0 && turning <= 1;
}

const Rules RULES_OF_GRIPPERS = {.holds = holds, .turn = turn, .is_useful = is_useful};
