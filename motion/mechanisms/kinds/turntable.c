// The rules for a turntable: a tray that turns, a cover (arm U) that keeps the top layers from
// following it, and a flipper that tips its own side of the cube to the top as it extends.
#include "motion/mechanisms/rules.h"

static bool holds(const Kinematics *kinematics, unsigned arms_in)
{
    (void)kinematics, (void)arms_in;
    return true; // the cube lies in the tray
}

static bool turn(const Transition *transition, Arm tray)
{
    const Kinematics *kinematics = transition->kinematics;
    EACH_ARM (other, kinematics) {
        if (!kinematics->arms[other].part.tips_cube)
            continue;
        if (transition_depth(transition, other))
            return transition_refuse_for(transition, tray, other, "is not clear");
    }
    if (!transition_check_no_slides(transition, tray))
        return false;
    const int covered = transition_depth(transition, ARM_U);
    const int turning = kinematics->size - covered;
    if (covered && turning > kinematics->arms[tray].tray_layers)
        return transition_refuse_for(transition, tray, ARM_U, "leaves a layer loose");
    transition_turn_layers(transition, tray, turning);
    return true;
}

// Returns how many slides are away from depth 0 at some time on the way.
static int slides_out(const Transition *transition)
{
    int out = 0;
    EACH_ARM (arm, transition->kinematics)
        out += transition_depth(transition, arm) > 0;
    return out;
}

static bool slide(const Transition *transition, Arm arm)
{
    if (transition->kinematics->flipper_on_cover && slides_out(transition) > 1)
        return REFUSE(transition->error,
                      "the cover and the flipper share a servo, and only one can be out");
    if (arm == ARM_U) // the cover turns nothing
        return true;
    if (pose_depth(transition->to, arm) == 0) // nor does the flipper on its way back
        return true;
    if (transition_depth(transition, ARM_U))
        return REFUSE(transition->error, "the flipper would tip the cube into the cover");
    const Axis axis = face_axis(arm_face(arm)) == AXIS_X ? AXIS_Z : AXIS_X;
    const bool clockwise =
        symmetry_move_face(symmetry_about(face_on(axis, 1), 1), arm_face(arm)) == FACE_U;
    transition->effect->axis = axis;
    for (int layer = 0; layer < transition->kinematics->size; layer++)
        transition->effect->quarters[layer] = clockwise ? 1 : 3;
    return true;
}

static bool allows_pose(const Kinematics *kinematics, const Pose *pose, Error *error)
{
    if (slides_out(&(Transition){.kinematics = kinematics, .from = pose, .to = pose}) > 1)
        return REFUSE(error, "the cover and the flipper would both be out; pull one back first");
    return true;
}

const Rules RULES_OF_TURNTABLE = {
    .holds = holds, .turn = turn, .slide = slide, .allows_pose = allows_pose};
