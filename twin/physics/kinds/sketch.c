// The physics of a robot that keeps its own sketch. Nothing is known of its arms, so a wrist takes
// along the layers that its command names. It jams if it has no command, or if the layers of
// another axis are not square.
#include "twin/physics/kinds/kinds.h"

static bool is_held(const Kinematics *kinematics, const double *joint)
{
    (void)kinematics, (void)joint;
    return true;
}

static Turn commanded_turn(const Mechanics *mechanics)
{
    return mechanics->kinematics->sketch.at[mechanics->command].turn;
}

static bool turn(PhysicsStep *step, Arm arm)
{
    const Mechanics *mechanics = step->mechanics;
    const Turn commanded = commanded_turn(mechanics);
    const Face face = arm_face(arm);
    if (!commanded.quarters || commanded.face != face)
        return physics_jam(step, arm, "turned without a command");
    if (mechanics->axis != face_axis(face) && !mechanics_is_square(mechanics))
        return physics_jam(step, arm, "turned before the last move had ended");
    physics_carry_layers(step, arm, commanded.last);
    for (int outer = 0; outer < commanded.first - 1; outer++)
        step->layer_quarters[face_side(face) > 0 ? mechanics->cubelets.size - 1 - outer : outer] =
            0;
    return true;
}

static int layers_carried(const Mechanics *mechanics, Arm arm)
{
    const Turn commanded = commanded_turn(mechanics);
    return commanded.face == arm_face(arm) ? commanded.last : 0;
}

const MechanismPhysics PHYSICS_OF_SKETCH = {
    .is_held = is_held, .turn = turn, .layers_carried = layers_carried};
