// Sliding grippers in opposite pairs. A pair turns with every layer in its grip, and all else
// clear.
#include "motion/mechanisms/rules.h"

static bool holds(const Kinematics *kinematics, unsigned in)
{
    (void)kinematics;
    return rules_have_pair(in);
}

static bool turn(const Motion *motion, Arm arm)
{
    if (!motion_depth(motion, arm))
        return true;
    if (!motion_check_no_slides(motion, arm))
        return false;
    for (Arm other = ARM_R; other < ARM_COUNT; other++)
        if (arms_are_neighbours(arm, other) && motion_depth(motion, other))
            return motion_refuse_for(motion, arm, other, "is not clear");
    return motion_turn_in_pair(motion, arm);
}

// Real wrists are never exactly in step, so they must not hold the same layer while they turn.
// Where wrists have a range, such grips would make too many poses for what little they gain.
static bool grips_to_turn(const Kinematics *kinematics, const Pose *pose, Arm arm)
{
    const int gripped = pose_depth(pose, arm) + pose_depth(pose, arm_opposite(arm));
    const bool may_share = !kinematics->has_motors && !kinematics->arms[arm].is_limited;
    return gripped == kinematics->size || (gripped > kinematics->size && may_share);
}

// One pair in a grip that can turn, or none; and any holders in or out together. To square the
// cube without holders, every pair is in, some of them only just. So is one pair that keeps
// its fingers off a 3x3x3's centres for the camera.
static bool is_useful(const Kinematics *kinematics, const Pose *pose)
{
    int turning = 0;
    int waiting = 0;
    int pairs = 0;
    for (Arm arm = ARM_R; arm < ARM_COUNT; arm += 2) {
        const int depth = pose_depth(pose, arm);
        const int opposite = pose_depth(pose, arm_opposite(arm));
        if (!depth != !opposite)
            return false;
        pairs += kinematics->arms[arm].turns;
        if (!depth || !kinematics->arms[arm].turns)
            continue;
        if (depth == kinematics->hold_depth && opposite == depth && 2 * depth != kinematics->size)
            waiting++;
        else if (grips_to_turn(kinematics, pose, arm))
            turning++;
        else
            return false;
    }
    const bool squares = kinematics->square_every &&
                         kinematics_arm_squares(kinematics, kinematics_next_arm(kinematics, -1));
    const bool shows_centres = kinematics->size == 3 && !turning && waiting == 1;
    return (turning + waiting == pairs && squares) || shows_centres || (turning <= 1 && !waiting);
}

const Rules RULES_OF_GRIPPERS = {.holds = holds, .turn = turn, .is_useful = is_useful};
