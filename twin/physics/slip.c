// Recognises turns, wiggles and squarings in motion that may never come to rest.
#include "twin/physics/slip.h"

// A wrist wiggles when it goes this share of the rig's wiggle from its stop, and comes back.
static const double WIGGLE_SHARE = 0.8;

// Layers that are out of line catch when they are this far apart. Two wrists that rotate the whole
// cube may differ by less.
static const double CATCH_QUARTERS = 0.1;

static void end_turn(Mechanics *mechanics)
{
    if (mechanics->turn.twist_quarters > 0.5)
        mechanics->slip_hundredths += mechanics->settings->slip_hundredths;
    mechanics->turn = (LayerTurn){0};
}

// Returns the most that two neighbouring layers turn against each other, if each turns so far.
static double twist_quarters_of(const Mechanics *mechanics, const double *layer_quarters)
{
    double twist = 0;
    for (int layer = 1; layer < mechanics->cubelets.size; layer++)
        twist = fmax(twist, fabs(layer_quarters[layer] - layer_quarters[layer - 1]));
    return twist;
}

static bool would_catch(const PhysicsStep *step)
{
    const double *off_square = step->mechanics->off_square;
    for (int layer = 1; layer < step->mechanics->cubelets.size; layer++) {
        const double apart = off_square[layer] + step->layer_quarters[layer] -
                             off_square[layer - 1] - step->layer_quarters[layer - 1];
        if (fabs(remainder(apart, 1)) > CATCH_QUARTERS)
            return true;
    }
    return false;
}

static int8_t direction_of(const PhysicsStep *step, int layer)
{
    return (int8_t)((step->layer_quarters[layer] > 0) - (step->layer_quarters[layer] < 0));
}

// A half turn passes through square, but then its layers go on the same way.
static bool continues_turn(const PhysicsStep *step)
{
    const Mechanics *mechanics = step->mechanics;
    if (!mechanics_is_square(mechanics))
        return true;
    if (step->axis != mechanics->turn.axis)
        return false;
    for (int layer = 0; layer < mechanics->cubelets.size; layer++)
        if (direction_of(step, layer) * mechanics->turn.direction[layer] > 0)
            return true;
    return false;
}

static bool follow_twist(const PhysicsStep *step)
{
    Mechanics *mechanics = step->mechanics;
    if (twist_quarters_of(mechanics, step->layer_quarters) <= MECHANICS_EPSILON) {
        if (step->layer_quarters[0] != 0 && mechanics_is_square(mechanics))
            end_turn(mechanics); // the whole cube starts to rotate
        return true;
    }
    if (!continues_turn(step))
        end_turn(mechanics);
    if (mechanics->slip_hundredths > mechanics->settings->jam_hundredths && would_catch(step))
        return FAIL(step->error, ERROR_FAILED, "jammed: the layers were %.1f degrees out of line",
                    mechanics->slip_hundredths / 100.0);
    // Two wrists that rotate the cube take their steps in turn, and that adds up to no twist.
    LayerTurn *turn = &mechanics->turn;
    for (int layer = 0; layer < mechanics->cubelets.size; layer++)
        turn->layer_quarters[layer] += step->layer_quarters[layer];
    turn->twist_quarters =
        fmax(turn->twist_quarters, twist_quarters_of(mechanics, turn->layer_quarters));
    mechanics->turn.axis = step->axis;
    for (int layer = 0; layer < mechanics->cubelets.size; layer++)
        if (direction_of(step, layer))
            mechanics->turn.direction[layer] = direction_of(step, layer);
    return true;
}

// Arms that wiggle at the same time count once, when the last is back. A wrist that leaves its dead
// band was starting a turn, and not a wiggle.
static void follow_wiggles(const PhysicsStep *step)
{
    Mechanics *mechanics = step->mechanics;
    const int wiggle_degrees = mechanics->kinematics->wiggle_degrees;
    bool has_come_back = false;
    for (Arm arm = ARM_R; arm < ARM_COUNT; arm++) {
        const unsigned bit = 1U << arm;
        const int wrist = joint_of_wrist(arm);
        const double off_degrees =
            90 * fabs(step->actual[wrist] + mechanics->finger_lead[arm] - step->joint[wrist]);
        if (physics_wrist_moves(step, arm)) {
            mechanics->centred_arms &= ~bit;
            mechanics->wiggling_arms &= ~bit;
        } else if (off_degrees <= WIGGLE_SHARE * wiggle_degrees) {
            has_come_back |= (mechanics->wiggling_arms & bit) != 0;
            mechanics->centred_arms |= bit;
            mechanics->wiggling_arms &= ~bit;
        } else if (physics_is_engaged(step, arm)) {
            mechanics->wiggling_arms |= mechanics->centred_arms & bit;
        }
    }
    if (!has_come_back || mechanics->wiggling_arms)
        return;
    const int left = mechanics->slip_hundredths - 100 * wiggle_degrees;
    mechanics->slip_hundredths = left > 0 ? left : 0;
}

static bool slides(const PhysicsStep *step)
{
    for (Arm arm = ARM_R; arm < ARM_COUNT; arm++)
        if (physics_slide_moves(step, arm))
            return true;
    return false;
}

bool slip_follow_step(const PhysicsStep *step)
{
    Mechanics *mechanics = step->mechanics;
    if (!mechanics->settings || !mechanics->settings->slip_hundredths)
        return true;
    if (!follow_twist(step))
        return false;
    if (slides(step)) {
        end_turn(mechanics);
        mechanics->has_slid = true;
    }
    if (mechanics->kinematics->wiggle_degrees)
        follow_wiggles(step);
    return true;
}

void slip_note_wrists_rest(Mechanics *mechanics)
{
    end_turn(mechanics);
}

void slip_note_slides_rest(Mechanics *mechanics)
{
    if (!mechanics->has_slid)
        return;
    mechanics->has_slid = false;
    EACH_ARM (arm, mechanics->kinematics) {
        if (!kinematics_arm_squares(mechanics->kinematics, arm))
            continue;
        if (mechanics->effective[joint_of_slide(arm)] <= 1 - MECHANICS_EPSILON)
            return;
    }
    mechanics->slip_hundredths = 0;
}
