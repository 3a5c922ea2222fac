// A tray that turns, a cover that keeps the top layers from following it, and a flipper that tips
// its own side of the cube to the top on its way out.
#include "motion/mechanisms/rules.h"

static bool holds(const Kinematics *kinematics, unsigned in)
{
    (void)kinematics, (void)in;
    return true; // the cube lies in the tray
}

static bool turn(const Motion *motion, Arm tray)
{
    EACH_ARM (other, motion->kinematics)
        if (motion->kinematics->arms[other].part == PART_FLIPPER && motion_depth(motion, other))
            return motion_refuse_for(motion, tray, other, "is not clear");
    if (!motion_check_no_slides(motion, tray))
        return false;
    const int held = motion_depth(motion, ARM_U);
    if (held && motion->kinematics->size - held > motion->kinematics->arms[tray].tray_layers)
        return motion_refuse_for(motion, tray, ARM_U, "leaves a layer loose");
    motion_carry(motion, tray, motion->kinematics->size - held);
    return true;
}

static int slides_out(const Motion *motion)
{
    int out = 0;
    EACH_ARM (arm, motion->kinematics)
        out += motion_depth(motion, arm) > 0;
    return out;
}

static bool slide(const Motion *motion, Arm arm)
{
    if (motion->kinematics->flipper_on_cover && slides_out(motion) > 1)
        return REFUSE(motion->error,
                      "the cover and the flipper share a servo, and only one can be out");
    if (arm == ARM_U || pose_depth(motion->to, arm) == 0)
        return true;
    if (motion_depth(motion, ARM_U))
        return REFUSE(motion->error, "the flipper would tip the cube into the cover");
    const Axis axis = face_axis(arm_face(arm)) == AXIS_X ? AXIS_Z : AXIS_X;
    const bool clockwise =
        symmetry_move_face(symmetry_about(face_on(axis, 1), 1), arm_face(arm)) == FACE_U;
    motion->effect->axis = axis;
    for (int layer = 0; layer < motion->kinematics->size; layer++)
        motion->effect->quarters[layer] = clockwise ? 1 : 3;
    return true;
}

static bool allows_pose(const Kinematics *kinematics, const Pose *pose, Error *error)
{
    return slides_out(&(Motion){.kinematics = kinematics, .from = pose, .to = pose}) <= 1 ||
           REFUSE(error, "the cover and the flipper would both be out; pull one back first");
}

const Rules RULES_OF_TURNTABLE = {
    .holds = holds, .turn = turn, .slide = slide, .allows_pose = allows_pose};
