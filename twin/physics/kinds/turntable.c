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

// A flipper and a cover that share a servo cannot both be away from rest, by however little.
static bool check_shared_servo(PhysicsStep *step)
{
    if (!step->mechanics->kinematics->flipper_on_cover)
        return true;
    if (step->actual[joint_of_slide(COVER)] <= MECHANICS_EPSILON)
        return true;
    for (Arm flipper = ARM_R; flipper < ARM_U; flipper++)
        if (step->actual[joint_of_slide(flipper)] > MECHANICS_EPSILON)
            return physics_jam_with(step, flipper, "fought over its servo with", COVER);
    return true;
}

static bool move_flipper(PhysicsStep *step, Arm arm)
{
    const Mechanics *mechanics = step->mechanics;
    const double pushed = step->joint[joint_of_slide(arm)];
    if (mechanics->has_flipped) { // the flipper is on its way back, clear of the cube
        step->has_flipped = pushed > 0;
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
    step->has_flipped = pushed > 1 - MECHANICS_EPSILON / 2;
    return true;
}

static bool slide(PhysicsStep *step, Arm arm)
{
    if (arm == COVER)
        return physics_slide_fingers(step, arm);
    return move_flipper(step, arm);
}

static int layers_carried(const Mechanics *mechanics, Arm tray)
{
    (void)tray;
    return mechanics->cubelets.size - physics_layers_reached(mechanics, COVER);
}

const MechanismPhysics PHYSICS_OF_TURNTABLE = {.is_held = is_held,
                                               .turn = turn,
                                               .slide = slide,
                                               .check = check_shared_servo,
                                               .layers_carried = layers_carried};
