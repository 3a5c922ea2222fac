// The tray carries what the cover does not keep. The flipper tips the cube as far as it has pushed,
// and the cube falls back unless it has gone all the way.
#include "twin/physics/physics_step.h"

static bool is_held(const Kinematics *kinematics, const double *joint)
{
    (void)kinematics, (void)joint;
    return true;
}

static bool turn(Shift *shift, Arm tray)
{
    for (Arm other = ARM_R; other < ARM_U; other++)
        if (shift_reach(shift, other) > PLAY)
            return shift_jam(shift, tray, "turned into", other, "");
    if (!shift_check_depths(shift, tray))
        return false;
    const int size = shift->mechanics->cubelets.size;
    const int unheld = size - (int)lround(shift_reach(shift, ARM_U));
    if (unheld < size && unheld > shift->mechanics->kinematics->arms[tray].tray_layers)
        return shift_jam(shift, tray, "dragged a loose layer", ARM_COUNT, "");
    shift_carry(shift, tray, unheld);
    return true;
}

static bool slide(Shift *shift, Arm arm)
{
    Mechanics *mechanics = shift->mechanics;
    const double at = shift->joint[joint_of_slide(arm)];
    for (Arm other = ARM_R; mechanics->kinematics->flipper_on_cover && other < ARM_COUNT; other++)
        if (other != arm && fmin(shift_reach(shift, arm), shift_reach(shift, other)) > PLAY)
            return shift_jam(shift, arm, "fought over its servo with", other, "");
    if (arm == ARM_U)
        return shift_slide_finger(shift, arm);
    if (mechanics->has_flipped) {
        mechanics->has_flipped = at > PLAY;
        return true;
    }
    if (shift_reach(shift, ARM_U) > PLAY)
        return shift_jam(shift, arm, "tipped the cube into", ARM_U, "");
    if (!is_whole(shift->joint[joint_of_wrist(ARM_D)]))
        return shift_jam(shift, arm, "slid while out of square", ARM_COUNT, "");
    const bool is_x = face_axis(arm_face(arm)) == AXIS_X;
    shift->axis = is_x ? AXIS_Z : AXIS_X;
    for (int layer = 0; layer < mechanics->cubelets.size; layer++)
        shift->turned[layer] =
            (is_x ? 1 : -1) * face_side(arm_face(arm)) * shift_of_slide(shift, arm);
    mechanics->has_flipped = at > 1 - PLAY;
    return true;
}

const Physics PHYSICS_OF_TURNTABLE = {is_held, turn, slide};
