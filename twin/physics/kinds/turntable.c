// The physics of a turntable: a tray below the cube, a cover above it, and a flipper at its side.
//
// The tray turns the layers that the cover does not hold. The flipper tips the cube as far as it
// has pushed, and the cube falls back unless it has gone all the way.
#include "twin/physics/kinds/kinds.h"

static const Arm COVER = ARM_U;
static const Arm TRAY = ARM_D;

// The cube always rests on the tray.
static bool is_held(const Kinematics *kinematics, const double *joint)
{
    (void)kinematics, (void)joint;
    return true;
}

static bool turn(PhysicsStep *step, Arm arm)
{
    for (Arm side_arm = ARM_R; side_arm < ARM_U; side_arm++)
        if (physics_is_engaged(step, side_arm))
            return physics_jam_with(step, arm, "turned into", side_arm);
    if (!physics_check_whole_depths(step, arm))
        return false;
    const int covered_layers = physics_layers_gripped(step, COVER);
    const int turning_layers = step->mechanics->cubelets.size - covered_layers;
    if (covered_layers > 0)
        if (turning_layers > step->mechanics->kinematics->arms[arm].tray_layers)
            return physics_jam(step, arm, "dragged a loose layer");
    physics_carry_layers(step, arm, turning_layers);
    return true;
}

// A flipper and a cover that share a servo cannot both be away from rest.
static bool check_shared_servo(const PhysicsStep *step, Arm arm)
{
    if (!step->mechanics->kinematics->flipper_on_cover)
        return true;
    if (!physics_is_engaged(step, arm))
        return true;
    for (Arm other = ARM_R; other < ARM_COUNT; other++) {
        if (other == arm)
            continue;
        if (physics_is_engaged(step, other))
            return physics_jam_with(step, arm, "fought over its servo with", other);
    }
    return true;
}

static bool move_flipper(PhysicsStep *step, Arm arm)
{
    Mechanics *mechanics = step->mechanics;
    const double pushed = step->joint[joint_of_slide(arm)];
    if (mechanics->has_flipped) { // the flipper is on its way back, clear of the cube
        mechanics->has_flipped = pushed > MECHANICS_EPSILON;
        return true;
    }
    if (physics_is_engaged(step, COVER))
        return physics_jam_with(step, arm, "tipped the cube into", COVER);
    if (!mechanics_is_whole(step->joint[joint_of_wrist(TRAY)]))
        return physics_jam(step, arm, "slid while out of square");
    const bool pushes_along_x = face_axis(arm_face(arm)) == AXIS_X;
    const int sign = (pushes_along_x ? 1 : -1) * face_side(arm_face(arm));
    step->axis = pushes_along_x ? AXIS_Z : AXIS_X;
    for (int layer = 0; layer < mechanics->cubelets.size; layer++)
        step->layer_quarters[layer] = sign * physics_slide_change(step, arm);
    mechanics->has_flipped = pushed > 1 - MECHANICS_EPSILON;
    return true;
}

static bool slide(PhysicsStep *step, Arm arm)
{
    if (!check_shared_servo(step, arm))
        return false;
    if (arm == COVER)
        return physics_slide_fingers(step, arm);
    return move_flipper(step, arm);
}

const MechanismPhysics PHYSICS_OF_TURNTABLE = {.is_held = is_held, .turn = turn, .slide = slide};
